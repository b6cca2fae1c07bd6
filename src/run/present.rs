//! A run's world on its last day, ready to go on: from its stored state, or else rebuilt from its log.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::telling_file::fingerprint;
use super::{Run, Time};
use crate::chronicle::{CharacterId, Chronicle, Detail, EventId, GroupId, ItemId, PlaceId};
use crate::deed::{Deed, PLAYER};
use crate::error::{Error, Fault, Result};
use crate::input::{find_name, same_name, sealed, unknown};
use crate::random;
use crate::script::{actions_to_choose, details_to_choose, motives_to_choose};
use crate::setting::Setting;
use crate::world::society::{self, Refusal};
use crate::world::{MAX_RECORDED, Recorder, Rules, Simulator};

pub(crate) const WORLD_FILE: &str = "world.json";

pub(crate) struct Present {
    pub simulator: Simulator,
    pub chronicle: Chronicle,
    pub player: Option<CharacterId>,
}

/// A world's state, and what it is the state of.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredWorld {
    /// The fingerprint of its events.
    history: String,
    /// See `Rules::layout`.
    layout: String,
    state: Box<RawValue>,
}

impl StoredWorld {
    pub fn new(simulator: &Simulator, chronicle: &Chronicle, rules: &Rules) -> Self {
        let history = fingerprint(chronicle, chronicle.events.len());
        Self { history, layout: rules.layout(), state: sealed::raw(&simulator.snapshot()) }
    }

    /// `None` if it is of another history, or another release numbers the rules differently.
    fn restore(&self, chronicle: &Chronicle, rules: &Rules) -> Option<Simulator> {
        let fits = self.layout == rules.layout() && self.history == fingerprint(chronicle, chronicle.events.len());
        Simulator::restore(rules, serde_json::from_str(self.state.get()).ok().filter(|_| fits)?)
    }
}

/// What deeds may call people and things, besides their ids. Each list is in order of id.
pub(crate) struct Directory<'a> {
    pub people: Vec<&'a str>,
    pub places: Vec<&'a str>,
    pub items: Vec<&'a str>,
    pub groups: Vec<&'a str>,
}

impl Run {
    pub(crate) fn own_setting(&self) -> Result<&Setting> {
        self.setting.as_ref().ok_or_else(|| Error::input("another simulator's log has no world that could go on"))
    }

    pub(crate) fn present(&self, warnings: &mut Vec<Fault>) -> Result<Present> {
        let stored = self.world_file.as_ref().map(|source| {
            let fix = "restore it, or delete it to have the world rebuilt from the log";
            sealed::unseal(source)?
                .ok_or_else(|| Error::in_file(&source.name, format!("changed since it was stored; {fix}")))
        });
        self.present_after(self.chronicle.clone(), self.cast().today.day, stored.transpose()?, warnings)
    }

    /// The world on the day `today` of `chronicle`, which goes on from this run's.
    pub(crate) fn present_after(
        &self,
        chronicle: Chronicle,
        today: i32,
        stored: Option<StoredWorld>,
        warnings: &mut Vec<Fault>,
    ) -> Result<Present> {
        let rules = &self.own_setting()?.world;
        let simulator = match stored.and_then(|stored| stored.restore(&chronicle, rules)) {
            Some(simulator) => simulator,
            None => {
                warnings.push(Fault::new(
                    "this world's state was not stored by this release, so it is rebuilt from its log: people, kin, homes, grudges, items and secrets are as they were, and hidden traits are drawn again",
                ));
                let seed = random::derive(self.seed(), "rebuilding", chronicle.events.len() as u64);
                Simulator::rebuild(rules, &self.profiles()?.for_rules(rules)?, &chronicle, today.max(0) as u32, seed)
            }
        };
        let player = chronicle.events.iter().find(|event| event.detail == Some(Detail::PLAYER) && event.age > 0);
        Ok(Present { simulator, player: player.and_then(|arrival| arrival.subject), chronicle })
    }
}

impl Present {
    pub fn today(&self) -> i32 {
        self.simulator.day() as i32
    }

    /// Those who hate the player, in order.
    pub fn enemies(&self) -> Vec<CharacterId> {
        self.simulator.society().zip(self.player).map(|(world, player)| world.enemies_of(player)).unwrap_or_default()
    }

    pub fn pass(&mut self, time: Time) -> Result<()> {
        let (days, events) = (time.days(self.simulator.society().is_some())?, self.chronicle.events.len() as u64);
        if events + events * u64::from(days) / u64::from(self.simulator.day().max(1)) > MAX_RECORDED as u64 {
            return Err(Error::input(format!(
                "the history would pass the limit of {MAX_RECORDED} events; let less time pass"
            )));
        }
        let mut recorder = Recorder::from(Vec::new());
        self.simulator.live_on(days, &mut recorder);
        self.record(recorder)
    }

    fn record(&mut self, recorder: Recorder) -> Result<()> {
        self.chronicle.events.extend(recorder.events?);
        self.chronicle.characters = self.simulator.census().characters;
        Ok(())
    }

    /// Does `deed` today. The player arrives if it is the first that names them. A refusal changes nothing.
    pub fn enact(&mut self, deed: &Deed, rules: &Rules, directory: &Directory<'_>) -> Result<(), Refusal> {
        let player = self.player.unwrap_or(CharacterId::new(self.chronicle.characters));
        let given = self.resolve(deed, rules, directory, player)?;
        let name =
            |who: CharacterId| if who == player { "the player" } else { directory.people[who.index()] }.to_owned();
        let mut recorder = Recorder::from(Vec::new());
        let mut with_player =
            (self.player.is_none() && given.people.contains(&Some(player))).then(|| self.simulator.clone());
        let is_arriving = with_player.is_some();
        if let Some(world) = with_player.as_mut().unwrap_or(&mut self.simulator).society_mut() {
            if is_arriving {
                world.admit_player(&mut recorder);
            }
            world.enact(given, &name, &mut recorder)?;
        }
        if let Some(simulator) = with_player {
            (self.simulator, self.player) = (simulator, Some(player));
        }
        self.record(recorder).map_err(|error| ("", error.to_string()))
    }

    fn resolve(
        &self,
        deed: &Deed,
        rules: &Rules,
        directory: &Directory<'_>,
        player: CharacterId,
    ) -> Result<society::Deed, Refusal> {
        let Some((book, world)) = rules.rulebook().zip(self.simulator.society()) else {
            return Err(("action", "rats can be given no deeds; only let time pass, or use a society".to_owned()));
        };
        let vocabulary = &book.vocabulary;
        let action = vocabulary
            .find_action(&deed.action)
            .ok_or_else(|| ("action", unknown("action", &deed.action, actions_to_choose(book, 0))))?;
        let mut given = society::Deed::new(action, None, None);
        let people = [("subject", &deed.subject), ("object", &deed.object), ("indirect", &deed.indirect)];
        for (slot, (field, name)) in given.people.iter_mut().zip(people) {
            *slot = named(field, name, |name| directory.person(name, player))?;
        }
        let detail = |what, details: Vec<Detail>| {
            move |word: &str| match details.is_empty() {
                true => Err(format!("`{}` has no {what} to choose; remove this", deed.action)),
                false => vocabulary.choose_detail(what, word, &details),
            }
        };
        given.detail = named("detail", &deed.detail, |word| detail("detail", details_to_choose(action, book))(word))?;
        given.motive = named("motive", &deed.motive, |word| detail("motive", motives_to_choose(book))(word))?;
        given.place =
            named("place", &deed.place, |name| find("place", name, 'p', &directory.places))?.map(PlaceId::new);
        given.item = named("item", &deed.item, |name| find("item", name, 'i', &directory.items))?.map(ItemId::new);
        let group = named("group", &deed.group, |name| find("group", name, 'g', &directory.groups))?;
        given.group = group.and_then(|group| world.number_of(GroupId::new(group))).unwrap_or(0);
        [given.cause, given.about] = [deed.cause, deed.about].map(|id| Some(EventId::new(id? as usize)));
        Ok(society::Deed { secret: deed.secret, ..given })
    }
}

/// What a `field` of a deed names, unless it is absent or blank.
fn named<T>(
    field: &'static str,
    name: &Option<String>,
    find: impl FnOnce(&str) -> Result<T, String>,
) -> Result<Option<T>, Refusal> {
    name.as_deref().map(str::trim).filter(|name| !name.is_empty()).map(find).transpose().map_err(|fault| (field, fault))
}

/// The index of the thing with this name, with or without its article, or with an id that starts with `prefix`.
fn find(what: &str, name: &str, prefix: char, names: &[&str]) -> Result<usize, String> {
    let by_id = name.strip_prefix([prefix, prefix.to_ascii_uppercase()]).and_then(|number| number.parse().ok());
    let by_name = || find_name(name, names).or_else(|| find_name(&format!("the {name}"), names));
    by_id.filter(|&index| index < names.len()).or_else(by_name).ok_or_else(|| unknown(what, name, names))
}

impl Directory<'_> {
    /// Someone by id, by full name, or by a part of it that nobody else has.
    pub fn person(&self, name: &str, player: CharacterId) -> Result<CharacterId, String> {
        if [PLAYER, "the player"].iter().any(|word| same_name(name, word)) {
            return Ok(player);
        }
        find("character", name, 'c', &self.people).map(CharacterId::new).or_else(|fault| {
            let has_it = |&index: &usize| self.people[index].split(' ').any(|part| same_name(part, name));
            match (0..self.people.len()).filter(has_it).collect::<Vec<_>>()[..] {
                [] => Err(fault),
                [only] => Ok(CharacterId::new(only)),
                ref several => {
                    let names: Vec<_> = several.iter().rev().take(6).map(|&index| self.people[index]).collect();
                    Err(format!(
                        "`{name}` could be {} people; use a full name, such as {}",
                        several.len(),
                        names.join(", ")
                    ))
                }
            }
        })
    }

    pub fn place(&self, name: &str) -> Result<PlaceId, String> {
        find("place", name.trim(), 'p', &self.places).map(PlaceId::new)
    }
}
