//! Gathers what was told into a `Cast`: lives, relationships, threads and evidence.

mod evidence;
mod groups;
mod relationships;
mod threads;

use std::collections::{BTreeMap, BTreeSet};

use crate::cast::{Cast, Character, Date, Rumour, Secret, Thing};
use crate::chronicle::{CharacterId, EventId, HouseId, ItemId, PlaceId};
use crate::output::FORMAT_VERSION;
use crate::story::history::History;
use crate::story::portrait::Portrait;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::piece::Composed;
use crate::story::wording::render::{Renderer, View};
use crate::story::wording::value::{Scope, Value, number};
use crate::story::{Label, OwnPage};
use crate::{parallel, random};

/// The least weight of an event in a character's `record`.
const RECORD_WEIGHT: f64 = 3.0;
/// The most open events in a record, and the most secret ones.
const LONGEST_RECORD: usize = 10;
/// The least weight of an event on the cast's timeline.
const TIMELINE_WEIGHT: f64 = 7.0;

/// Says a phrase of the theme on its own, the same way whatever else has been said.
pub(crate) fn phrase(history: &History<'_>, name: &str, it: Value<'static>, variety: usize) -> Option<Composed> {
    say_alone(Scope::new(history, None, &Vec::new()), name, it, variety)
}

fn say_alone<'a>(scope: Scope<'a>, name: &str, it: Value<'a>, variety: usize) -> Option<Composed> {
    Composer::new(&Usage::default(), random::stream(0, name, variety as u64)).say_phrase(name, it, scope)
}

impl Renderer<'_> {
    /// The cast, with `featured` in order. `cited` are further events to give evidence for. Whatever is not secret is
    /// worded by the `public` renderer.
    pub(crate) fn assemble(
        &self,
        public: &Self,
        featured: Vec<(CharacterId, Portrait)>,
        (labels, own_pages): (&[Label], &[OwnPage]),
        cited: &[EventId],
    ) -> Cast {
        let (history, names) = (self.history, self.names);
        let ids = &history.chronicle.labels;
        let mut characters =
            parallel::map(&Vec::from_iter((0..history.lives.len()).map(CharacterId::new)), |&who| self.character(who));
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
        let order = featured.iter().map(|(who, _)| ids.character(*who)).collect();
        self.feature_all(public, &mut characters, featured);
        own_pages.iter().for_each(|page| page.fill_in(&mut characters[page.who.index()], public));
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
            let partner = history[deed].indirect.filter(|who| history.is_shared(deed) && !knowers.contains(who));
            let knowers: Vec<_> = knowers.iter().copied().chain(partner).collect();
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
            featured: order,
            places: things(&names.places, &|index| ids.place(PlaceId::new(index))),
            items: things(&names.items, &|index| ids.item(ItemId::new(index))),
            houses: things(&names.houses, &|index| ids.house(HouseId::new(index))),
            groups: self.groups(),
            threads: self.threads(labels),
            timeline: events
                .filter(|&id| {
                    history.weight(id) >= TIMELINE_WEIGHT || history[id].authored && history[id].subject.is_none()
                })
                .map(EventId::index)
                .collect(),
            evidence: BTreeMap::new(),
        };
        cast.evidence = self.evidence(public, &cast, cited);
        cast
    }

    pub(crate) fn date(&self, day: i32) -> Date {
        let history = self.history;
        if let Some(date) = history.chronicle.labels.date(day) {
            return Date { day, text: date.format("%-d %B %Y").to_string() };
        }
        let (year, season) = (self.year(day), history.theme.calendar.season(day));
        Date { day, text: season.map_or(year.clone(), |season| format!("{season}, {year}")) }
    }

    fn year(&self, day: i32) -> String {
        let year = self.history.year(day);
        if self.history.chronicle.labels.first_date.is_some() {
            return year.to_string();
        }
        self.history.theme.customs.date(year).unwrap_or_else(|| {
            let (name, year) = if year < 1 { ("date-before", 1 - year) } else { ("date", year) };
            let composed = phrase(self.history, name, number(year), 0);
            composed.map_or_else(|| format!("day {day}"), |composed| self.fragment(View::Plain, &composed).wording.text)
        })
    }

    fn character(&self, who: CharacterId) -> Character {
        let (history, name) = (self.history, &self.names.people[who.index()]);
        let (life, ids) = (&history[who], &history.chronicle.labels);
        let died = life.death.map(|death| history[death].day);
        let year = |day| self.year(day);
        let born = format!("{} {}", if life.entry.is_some() { "born" } else { "first seen" }, year(life.born));
        Character {
            id: ids.character(who),
            name: name.full.clone(),
            pronouns: name.pronouns.label(),
            born: life.born,
            died,
            age: history.age(who).try_into().unwrap_or(i32::MAX),
            dates: died.map_or(born.clone(), |died| format!("{born}, died {}", year(died))),
            alive: died.is_none(),
            player: history.is_player(who),
            house: life.house.map(|house| ids.house(house)),
            trade: self.trades[who.index()].as_ref().map(|(trade, _)| trade.clone()),
            standings: self.standings(who),
            parents: history.families.parents(who).iter().map(|&parent| ids.character(parent)).collect(),
            spouses: history.families.marriages(who).iter().map(|&(spouse, _)| ids.character(spouse)).collect(),
            ..Character::default()
        }
    }

    /// Each portrait is freed as soon as its page is made.
    fn feature_all(&self, public: &Self, characters: &mut [Character], mut featured: Vec<(CharacterId, Portrait)>) {
        featured.sort_unstable_by_key(|(who, _)| *who);
        let people: BTreeSet<_> = featured.iter().map(|(who, _)| who.index()).collect();
        let pages = characters.iter_mut().enumerate().filter(|(index, _)| people.contains(index));
        parallel::map_mut(&mut Vec::from_iter(pages.zip(&mut featured)), |((_, page), (who, portrait))| {
            self.feature(public, page, *who, &std::mem::take(portrait))
        });
    }

    fn feature(&self, public: &Self, character: &mut Character, who: CharacterId, portrait: &Portrait) {
        let history = self.history;
        let renderer = |is_secret| if is_secret { self } else { public };
        character.featured = true;
        character.backstory = renderer(portrait.backstory.iter().any(|composed| composed.secret))
            .passage(View::About(who), portrait.backstory.iter());
        let open = public.passage(View::About(who), portrait.backstory.iter().filter(|composed| !composed.secret));
        for (sentence, open) in character.backstory.iter_mut().filter(|sentence| !sentence.secret).zip(open) {
            sentence.public = (open.wording != sentence.wording).then_some(open.wording);
        }
        character.public_backstory = public.passage(View::About(who), portrait.public_backstory.iter());
        let beside = |composed: &Option<Composed>| {
            composed.as_ref().map(|composed| renderer(composed.secret).sentence(View::Beside(who), composed))
        };
        let spoken = |composed: &Composed| renderer(composed.secret).sentence(View::Voice(who), composed);
        (character.summary, character.public_summary) = (beside(&portrait.summary), beside(&portrait.public_summary));
        (character.look, character.manner) = (beside(&portrait.look), beside(&portrait.manner));
        (character.want, character.public_want) = (beside(&portrait.want), beside(&portrait.public_want));
        (character.fear, character.public_fear) = (beside(&portrait.fear), beside(&portrait.public_fear));
        character.epithet = portrait.epithet.as_ref().map(|composed| public.fragment(View::Beside(who), composed));
        character.speech = history.voice(who).map(str::to_owned);
        character.voice = portrait.voice.iter().map(spoken).collect();
        let is_true = |id| {
            !history.alleges(id) || history[id].about.is_some_and(|deed| history[deed].subject == history[id].object)
        };
        character.rumours = portrait
            .rumours
            .iter()
            .map(|rumour| Rumour { sentence: spoken(&rumour.composed), is_true: is_true(rumour.event) })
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
            let told: BTreeSet<_> = story
                .iter()
                .filter(|composed| is_secret || !composed.secret)
                .flat_map(|composed| &composed.events)
                .collect();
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
}
