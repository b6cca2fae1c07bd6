//! Gathers what was told into a `Cast`: lives, relationships, threads and evidence.

use std::collections::{BTreeMap, BTreeSet};

use super::Label;
use super::cast::{Cast, Character, Date, Evidence, Rumour, Secret, Sentence, Thing, Thread, Wording};
use super::compose::{Composer, Usage};
use super::history::History;
use super::piece::{Form, Piece, Said};
use super::portrait::Portrait;
use super::render::{Stage, View};
use super::value::{Scope, Value, number};
use crate::chronicle::{Action, CharacterId, EventId, HouseId, ItemId, PlaceId, Pronouns};
use crate::output::FORMAT_VERSION;
use crate::random;
use crate::sift::Bound;
use crate::words::capitalised;

const RECORD_WEIGHT: f64 = 3.0;
/// The most open events in a record, and the most secret ones.
const LONGEST_RECORD: usize = 10;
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
    /// The cast, with `featured` in order. `cited` are further events to give evidence for. Whatever is no secret is
    /// put into words on the `public` stage.
    pub(super) fn assemble(
        &self,
        public: &Self,
        featured: &[(CharacterId, Portrait)],
        labels: &[Label],
        cited: &[EventId],
    ) -> Cast {
        let (history, names) = (self.history, self.names);
        let ids = &history.chronicle.labels;
        let mut characters: Vec<_> =
            (0..history.lives.len()).map(|index| self.character(CharacterId::new(index))).collect();
        for Label { name, matches, public_matches, counts_stories } in labels {
            let known: BTreeSet<_> = public_matches.iter().filter_map(|found| found.who).collect();
            for (found, who) in matches.iter().filter_map(|found| Some((found, found.who?))) {
                characters[who.index()].archetypes.push(name.clone());
                characters[who.index()].part_of.extend(counts_stories.then(|| name.clone()));
                if !known.contains(&who)
                    || !history.theme.has_plots() && found.events.iter().any(|&id| history.is_secret(id))
                {
                    characters[who.index()].secret_archetypes.push(name.clone());
                }
            }
        }
        featured.iter().for_each(|(who, portrait)| self.feature(public, &mut characters[who.index()], *who, portrait));
        // An attack that ends in a killing is one secret, not two.
        let is_lead_up = |id: EventId| {
            history
                .chronicle
                .events
                .get(id.index() + 1)
                .is_some_and(|next| next.secret && [next.cause, next.also].contains(&Some(id)))
        };
        for (&deed, knowers) in history
            .secrets
            .iter()
            .filter(|&(&deed, _)| history.weight(deed) > 0.0 && history.is_secret(deed) && !is_lead_up(deed))
        {
            // A lover hardly needs to be told of the affair.
            let lover =
                history[deed].indirect.filter(|who| history[deed].action == Action::STRAY && !knowers.contains(who));
            let knowers: Vec<_> = knowers.iter().copied().chain(lover).collect();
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
        cast.evidence = self.evidence(public, &cast, cited);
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

    fn feature(&self, public: &Self, character: &mut Character, who: CharacterId, portrait: &Portrait) {
        let history = self.history;
        let stage = |is_secret| if is_secret { self } else { public };
        character.featured = true;
        character.backstory = stage(portrait.backstory.iter().any(|said| said.secret))
            .passage(View::About(who), portrait.backstory.iter());
        let open = public.passage(View::About(who), portrait.backstory.iter().filter(|said| !said.secret));
        for (sentence, open) in character.backstory.iter_mut().filter(|sentence| !sentence.secret).zip(open) {
            sentence.public = (open.wording != sentence.wording).then_some(open.wording);
        }
        character.public_backstory = public.passage(View::About(who), portrait.public_backstory.iter());
        let beside =
            |said: &Option<Said>| said.as_ref().map(|said| stage(said.secret).sentence(View::Beside(who), said));
        let spoken = |said: &Said| stage(said.secret).sentence(View::Voice(who), said);
        (character.summary, character.public_summary) = (beside(&portrait.summary), beside(&portrait.public_summary));
        (character.look, character.manner) = (beside(&portrait.look), beside(&portrait.manner));
        (character.want, character.public_want) = (beside(&portrait.want), beside(&portrait.public_want));
        (character.fear, character.public_fear) = (beside(&portrait.fear), beside(&portrait.public_fear));
        character.epithet = portrait.epithet.as_ref().map(|said| public.fragment(View::Beside(who), said));
        character.speech = history.voice(who).map(str::to_owned);
        character.voice = portrait.voice.iter().map(spoken).collect();
        let is_true = |id| {
            !history.alleges(id) || history[id].about.is_some_and(|deed| history[deed].subject == history[id].object)
        };
        character.rumours = portrait
            .rumours
            .iter()
            .map(|rumour| Rumour { sentence: spoken(&rumour.said), is_true: is_true(rumour.event) })
            .collect();
        character.relationships = self.relationships(public, who, portrait);
        if history.theme.has_plots() {
            character.record = self.record(who, portrait);
        }
    }

    /// The weightiest events of a life that its stories do not cite.
    fn record(&self, who: CharacterId, portrait: &Portrait) -> Vec<usize> {
        let history = self.history;
        let mut record = Vec::new();
        for (is_secret, story) in [(false, portrait.public_story()), (true, &portrait.backstory[..])] {
            let told: BTreeSet<_> =
                story.iter().filter(|said| is_secret || !said.secret).flat_map(|said| &said.events).collect();
            let mut events = history[who].events.clone();
            events.retain(|id| {
                history.weight(*id) >= RECORD_WEIGHT && history.is_secret(*id) == is_secret && !told.contains(id)
            });
            events.sort_by(|&first, &second| history.weight(second).total_cmp(&history.weight(first)));
            record.extend(events.into_iter().take(LONGEST_RECORD).map(EventId::index));
        }
        record.sort_unstable();
        record
    }

    /// One event in plain words.
    pub(super) fn line(&self, id: EventId) -> Wording {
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
        let mut between: BTreeMap<(HouseId, HouseId), (&str, bool, Vec<usize>)> = BTreeMap::new();
        for label in labels.iter().filter(|label| label.counts_stories) {
            let hidden = label.matches.iter().map(|found| (found, true));
            for (found, is_secret) in hidden.chain(label.public_matches.iter().map(|found| (found, false))) {
                let houses: Vec<_> = found
                    .roles
                    .iter()
                    .filter_map(|role| if let Bound::House(house) = role.1 { Some(house) } else { None })
                    .collect();
                if let [first, second] = houses[..] {
                    between.insert((first.min(second), first.max(second)), (&label.name, is_secret, Vec::new()));
                }
            }
        }
        for (index, event) in history.chronicle.events.iter().enumerate() {
            if let Some((.., events)) = event
                .house
                .zip(event.against)
                .and_then(|(ours, theirs)| between.get_mut(&(ours.min(theirs), ours.max(theirs))))
                && history.weight(EventId::new(index)) >= THREAD_WEIGHT
            {
                events.push(index);
            }
        }
        let feuds = between.into_iter().map(|((first, second), (kind, secret, events))| Thread {
            id: format!("h{}-h{}", first.index(), second.index()),
            kind: kind.to_owned(),
            title: format!("{} and {}", names.houses[first.index()], names.houses[second.index()]),
            events,
            secret,
        });
        let heirlooms = history.items.iter().filter(|(_, events)| events.len() > 1).map(|(item, events)| Thread {
            id: history.chronicle.labels.item(*item),
            kind: "heirloom".to_owned(),
            title: capitalised(&names.items[item.index()]),
            events: events.iter().map(|id| id.index()).collect(),
            secret: events.iter().filter(|&&id| !history.is_secret(id)).count() < 2,
        });
        feuds.chain(heirlooms).collect()
    }

    fn evidence(&self, public: &Self, cast: &Cast, cited: &[EventId]) -> BTreeMap<usize, Evidence> {
        let history = self.history;
        let mut wanted: BTreeSet<usize> =
            cast.threads.iter().flat_map(|thread| &thread.events).chain(&cast.timeline).copied().collect();
        wanted.extend(cited.iter().map(|id| id.index()));
        for character in &cast.characters {
            wanted.extend(character.sentences().flat_map(|sentence: &Sentence| &sentence.events));
            wanted.extend(character.relationships.iter().flat_map(|relationship| &relationship.events));
            wanted.extend(&character.record);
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
                    wording: if history.is_secret(id) { self } else { public }.line(id),
                    characters,
                    causes,
                    secret: history.is_secret(id),
                },
            );
        }
        evidence
    }
}
