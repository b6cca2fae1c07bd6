//! Gathers what was told into a `Cast`: lives, relationships, threads and evidence.

use std::collections::{BTreeMap, BTreeSet};

use super::cast::{Cast, Character, Date, Evidence, Relationship, Secret, Sentence, Thing, Thread, Tone, Wording};
use super::compose::{Composer, Usage};
use super::history::History;
use super::piece::{Form, Piece, Said};
use super::portrait::Portrait;
use super::render::{Stage, View};
use super::value::{Scope, Value, number};
use super::{Label, ties};
use crate::chronicle::{CharacterId, EventId, HouseId, ItemId, PlaceId, Pronouns};
use crate::output::FORMAT_VERSION;
use crate::random;
use crate::sift::Bound;
use crate::words::capitalised;

const MOST_TIES: usize = 8;
const MOST_KIN: usize = 10;
const TIMELINE_WEIGHT: f64 = 7.0;
const THREAD_WEIGHT: f64 = 3.0;

/// Says a phrase of the theme on its own, the same way whatever else has been said.
pub(crate) fn phrase(history: &History<'_>, name: &str, it: Value<'static>, variety: usize) -> Option<Said> {
    let (usage, roles) = (Usage::default(), Vec::new());
    Composer::new(&usage, random::stream(0, name, variety as u64)).say_phrase(
        name,
        it,
        Scope::new(history, None, &roles),
    )
}

impl Stage<'_> {
    /// The cast, with `featured` in order. `cited` are further events to give evidence for.
    pub(super) fn assemble(&self, featured: &[(CharacterId, Portrait)], labels: &[Label], cited: &[EventId]) -> Cast {
        let (history, names) = (self.history, self.names);
        let ids = &history.chronicle.labels;
        let mut characters: Vec<_> =
            (0..history.lives.len()).map(|index| self.character(CharacterId::new(index))).collect();
        for Label { name, matches, .. } in labels {
            for (found, who) in matches.iter().filter_map(|found| Some((found, found.who?))) {
                characters[who.index()].archetypes.push(name.clone());
                if found.events.iter().any(|&id| history.is_secret(id)) {
                    characters[who.index()].secret_archetypes.push(name.clone());
                }
            }
        }
        featured.iter().for_each(|(who, portrait)| self.feature(&mut characters[who.index()], *who, portrait));
        // An attack that ends in a killing is one secret, not two.
        let is_lead_up = |id: EventId| {
            history
                .chronicle
                .events
                .get(id.index() + 1)
                .is_some_and(|next| next.secret && [next.cause, next.also].contains(&Some(id)))
        };
        for (&deed, knowers) in
            history.secrets.iter().filter(|&(&deed, _)| history.weight(deed) > 0.0 && !is_lead_up(deed))
        {
            let secret =
                Secret { event: deed.index(), known_by: knowers.iter().map(|&who| ids.character(who)).collect() };
            for who in knowers {
                let character = &mut characters[who.index()];
                character.secrets.extend(character.featured.then(|| secret.clone()));
            }
        }
        let things = |names: &[String], id: &dyn Fn(usize) -> String| {
            names.iter().enumerate().map(|(index, name)| Thing { id: id(index), name: name.clone() }).collect()
        };
        let events = (0..history.chronicle.events.len()).map(EventId::new);
        let mut cast = Cast {
            version: FORMAT_VERSION,
            title: names.settlement.clone(),
            today: self.date(history.today),
            characters,
            featured: featured.iter().map(|(who, _)| ids.character(*who)).collect(),
            places: things(&names.places, &|index| ids.place(PlaceId::new(index))),
            items: things(&names.items, &|index| ids.item(ItemId::new(index))),
            houses: things(&names.houses, &|index| ids.house(HouseId::new(index))),
            threads: self.threads(labels),
            timeline: events.filter(|&id| history.weight(id) >= TIMELINE_WEIGHT).map(EventId::index).collect(),
            evidence: BTreeMap::new(),
        };
        cast.evidence = self.evidence(&cast, cited);
        cast
    }

    fn date(&self, day: i32) -> Date {
        let calendar = &self.history.theme.calendar;
        let (year, season) = (self.history.span(0, day), calendar.season(day));
        let name = if year < 0 { "date-before" } else { "date" };
        let year = if year < 0 { -year } else { year + 1 };
        let said = phrase(self.history, name, number(year), 0);
        let year = said.map_or_else(|| format!("day {day}"), |said| self.fragment(View::Plain, &said).wording.text);
        Date { day, text: season.map_or(year.clone(), |season| format!("{season}, {year}")) }
    }

    fn character(&self, who: CharacterId) -> Character {
        let (history, name) = (self.history, &self.names.people[who.index()]);
        let (life, ids) = (&history[who], &history.chronicle.labels);
        let died = life.death.map(|death| history[death].day);
        let year = |day| self.date(day).text.rsplit(", ").next().unwrap_or_default().to_owned();
        let born = format!("{} {}", if life.entry.is_some() { "born" } else { "first seen" }, year(life.born));
        let pronouns = match name.pronouns {
            Pronouns::She => "she/her",
            Pronouns::He => "he/him",
            Pronouns::They => "they/them",
        };
        Character {
            id: ids.character(who),
            name: name.full.clone(),
            pronouns: pronouns.to_owned(),
            born: life.born,
            died,
            age: history.age(who).try_into().unwrap_or(i32::MAX),
            dates: died.map_or(born.clone(), |died| format!("{born}, died {}", year(died))),
            alive: died.is_none(),
            house: life.house.map(|house| ids.house(house)),
            trade: self.trades[who.index()].as_ref().map(|(trade, _)| trade.clone()),
            parents: life.parents.iter().map(|&parent| ids.character(parent)).collect(),
            spouses: life.spouses.iter().map(|&(spouse, _)| ids.character(spouse)).collect(),
            ..Character::default()
        }
    }

    fn feature(&self, character: &mut Character, who: CharacterId, portrait: &Portrait) {
        character.featured = true;
        character.backstory = self.passage(View::About(who), portrait.backstory.iter());
        let public = self.passage(View::About(who), portrait.backstory.iter().filter(|said| !said.secret));
        for (sentence, public) in character.backstory.iter_mut().filter(|sentence| !sentence.secret).zip(public) {
            sentence.public = (public.wording != sentence.wording).then_some(public.wording);
        }
        let beside = |said: &Option<Said>| said.as_ref().map(|said| self.sentence(View::Beside(who), said));
        character.summary = beside(&portrait.summary);
        character.public_summary = beside(&portrait.public_summary);
        character.want = beside(&portrait.want);
        character.epithet = portrait.epithet.as_ref().map(|said| self.fragment(View::Beside(who), said));
        character.voice = portrait.voice.iter().map(|said| self.sentence(View::Voice(who), said)).collect();
        character.relationships = self.relationships(who, portrait);
    }

    fn relationships(&self, who: CharacterId, portrait: &Portrait) -> Vec<Relationship> {
        let history = self.history;
        let relationship = |other, kind: &str, tone, events: Vec<EventId>| {
            let last = *events.last()?;
            let (with, events) =
                (history.chronicle.labels.character(other), events.into_iter().map(EventId::index).collect());
            Some(Relationship {
                with,
                kind: kind.to_owned(),
                tone,
                reason: self.line(last),
                events,
                secret: history.is_secret(last),
            })
        };
        let told: Vec<_> = portrait.backstory.iter().flat_map(Said::people).collect();
        let mut family = history.family(who);
        let close = family.clone();
        family.sort_by_key(|other| !told.contains(other));
        let kin = family.into_iter().take(MOST_KIN).filter_map(|other| {
            let (kind, events) = history.kinship(who, other, None)?;
            relationship(
                other,
                self.kin_word(kind, other).unwrap_or(kind),
                if kind == "spouse" { Tone::Love } else { Tone::Kin },
                events,
            )
        });
        let mut ties = ties::of(history, who);
        ties.retain(|tie| matches!(tie.tone, Tone::Hostile | Tone::Uneasy) || !close.contains(&tie.other));
        // Those in the story, and the living, matter most to a game.
        ties.sort_by_key(|tie| (!told.contains(&tie.other), !history.is_alive(tie.other)));
        kin.chain(
            ties.into_iter()
                .take(MOST_TIES)
                .filter_map(|tie| relationship(tie.other, tie.kind, tie.tone, vec![tie.event])),
        )
        .collect()
    }

    /// One event in plain words.
    fn line(&self, id: EventId) -> Wording {
        let said = phrase(self.history, "line", Value::Event(id), id.index()).unwrap_or_else(|| {
            let event = &self.history[id];
            let named = |who: Option<CharacterId>| who.map(|who| Piece::Person(who, Form::Full));
            let action = Piece::Text(format!(" {} ", self.history.action_name(id).replace(['_', '-'], " ")));
            let pieces = [named(event.subject), Some(action), named(event.object), Some(Piece::Text(".".to_owned()))];
            Said { pieces: pieces.into_iter().flatten().collect(), ..Said::default() }
        });
        self.sentence(View::Plain, &said).wording
    }

    /// A thread for each two houses that an archetype binds together, and for each item that changed hands.
    fn threads(&self, labels: &[Label]) -> Vec<Thread> {
        let (history, names) = (self.history, self.names);
        let mut between: BTreeMap<(HouseId, HouseId), (&str, Vec<usize>)> = BTreeMap::new();
        for label in labels.iter().filter(|label| label.counts_stories) {
            for found in &label.matches {
                let houses: Vec<_> = found
                    .roles
                    .iter()
                    .filter_map(|role| if let Bound::House(house) = role.1 { Some(house) } else { None })
                    .collect();
                if let [first, second] = houses[..] {
                    between.insert((first.min(second), first.max(second)), (&label.name, Vec::new()));
                }
            }
        }
        for (index, event) in history.chronicle.events.iter().enumerate() {
            if let Some((_, events)) = event
                .house
                .zip(event.against)
                .and_then(|(ours, theirs)| between.get_mut(&(ours.min(theirs), ours.max(theirs))))
                && history.weight(EventId::new(index)) >= THREAD_WEIGHT
            {
                events.push(index);
            }
        }
        let feuds = between.into_iter().map(|((first, second), (kind, events))| Thread {
            id: format!("h{}-h{}", first.index(), second.index()),
            kind: kind.to_owned(),
            title: format!("{} and {}", names.houses[first.index()], names.houses[second.index()]),
            events,
        });
        let heirlooms = history.items.iter().filter(|(_, events)| events.len() > 1).map(|(item, events)| Thread {
            id: history.chronicle.labels.item(*item),
            kind: "heirloom".to_owned(),
            title: capitalised(&names.items[item.index()]),
            events: events.iter().map(|id| id.index()).collect(),
        });
        feuds.chain(heirlooms).collect()
    }

    fn evidence(&self, cast: &Cast, cited: &[EventId]) -> BTreeMap<usize, Evidence> {
        let history = self.history;
        let mut wanted: BTreeSet<usize> =
            cast.threads.iter().flat_map(|thread| &thread.events).chain(&cast.timeline).copied().collect();
        wanted.extend(cited.iter().map(|id| id.index()));
        for character in &cast.characters {
            wanted.extend(character.sentences().flat_map(|sentence: &Sentence| &sentence.events));
            wanted.extend(character.relationships.iter().flat_map(|relationship| &relationship.events));
            wanted.extend(character.secrets.iter().map(|secret| secret.event));
        }
        let mut evidence = BTreeMap::new();
        while let Some(index) = wanted.pop_last() {
            let (id, event) = (EventId::new(index), &history.chronicle.events[index]);
            let mut causes: Vec<_> = [event.cause, event.also, event.about]
                .into_iter()
                .flatten()
                .map(EventId::index)
                .filter(|&cause| cause < index)
                .collect();
            causes.sort_unstable();
            causes.dedup();
            wanted.extend(&causes);
            let characters = event.characters().map(|who| history.chronicle.labels.character(who)).collect();
            let action = history.action_name(id).to_owned();
            evidence.insert(
                index,
                Evidence {
                    date: self.date(event.day),
                    action,
                    wording: self.line(id),
                    characters,
                    causes,
                    secret: history.is_secret(id),
                },
            );
        }
        evidence
    }
}
