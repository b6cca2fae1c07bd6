//! Gives everyone and everything a name, no two alike. Names have random streams of their own.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::chronicle::{CharacterId, Detail, EventId, HouseId, PlaceId, Pronouns};
use crate::customs::Lineage;
use crate::english;
use crate::english::capitalised;
use crate::random::{self, Stream};
use crate::story::AuthoredThings;
use crate::story::history::History;
use crate::theme::template::Template;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub full: String,
    /// What they are called once they have been introduced.
    pub given: String,
    pub pronouns: Pronouns,
}

impl Name {
    /// A name that a writer chose. Its first word serves as the short form only if it is a plain word, not a title.
    pub fn chosen(full: &str, pronouns: Pronouns) -> Self {
        Self { full: full.to_owned(), given: english::short_name(full).to_owned(), pronouns }
    }
}

/// One of the writer's own characters, and the simulated life (`who`) that they were matched to.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct AuthoredCharacter {
    pub who: CharacterId,
    pub name: String,
    pub pronouns: Option<Pronouns>,
    /// What they are called once introduced, and the name that their kin share, which is empty if they share none.
    /// Runs from before these could be stated have neither.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub short: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
}

impl AuthoredCharacter {
    /// Fills in whichever of `short` and `family` the writer left out. If the name could be read another way, says how
    /// it was read. `others` are the names of the writer's characters.
    pub fn settle_name(&mut self, others: &[&str]) -> Option<String> {
        let parts = english::NameParts::of(&self.name, others);
        // A name without its family part is the short one: "Kim Minjun" with the family "Kim".
        let rest = |part: &Option<String>| {
            let part = part.as_deref().filter(|part| !part.is_empty())?;
            self.name.strip_prefix(part).or(self.name.strip_suffix(part)).map(str::trim).filter(|rest| !rest.is_empty())
        };
        let short =
            self.short.as_deref().or(rest(&self.family).map(english::short_name)).unwrap_or(parts.short).to_owned();
        let family = self.family.as_deref().unwrap_or(if parts.family == short { "" } else { parts.family }).to_owned();
        let doubt = (parts.is_doubtful && self.family.is_none()).then(|| {
            format!(
                "{} can be read more than one way, so is called \"{short}\" for short and lends no family name to kin; give the character a `short` and a `family` (\"\" for none) to settle it",
                self.name
            )
        });
        (self.short, self.family) = (Some(short), Some(family));
        doubt
    }

    fn family(&self) -> &str {
        self.family.as_deref().unwrap_or_else(|| english::NameParts::last_word(&self.name))
    }
}

/// The name of everything in a history. The lists are indexed by id.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    pub settlement: String,
    pub people: Vec<Name>,
    pub houses: Vec<String>,
    pub groups: Vec<String>,
    pub items: Vec<String>,
    pub places: Vec<String>,
    pub landmarks: BTreeMap<EventId, String>,
}

/// Deals from a list, using every entry before any comes round again.
struct Deck<'a> {
    entries: Vec<&'a Template>,
    dealt: usize,
    random: Stream,
}

impl<'a> Deck<'a> {
    fn new(history: &History<'a>, list: &str, seed: u64) -> Self {
        let mut random = random::stream(seed, list, 0);
        let mut entries: Vec<_> = history.theme.name_list(list).into_iter().flatten().collect();
        entries.shuffle(&mut random);
        Self { entries, dealt: 0, random }
    }

    fn deal(&mut self) -> Option<String> {
        let entry = self.entries.get(self.dealt.checked_rem(self.entries.len())?)?;
        self.dealt += 1;
        Some(entry.spelling(self.random.random_range(0..entry.spellings().max(1))).trim().to_owned())
    }

    /// A name that is not yet taken, made by `shape`; or failing that, the last one tried.
    fn try_new(
        &mut self,
        taken: &mut Taken,
        fallback: &str,
        shape: impl Fn(String) -> String,
    ) -> Result<String, String> {
        let mut name = fallback.to_owned();
        for _ in 0..self.entries.len().min(24) * 2 {
            name = shape(self.deal().unwrap_or_default());
            if taken.names.insert(name.clone()) {
                return Ok(name);
            }
        }
        Err(name)
    }

    /// As `try_new`, but a name that is taken is numbered.
    fn deal_new(&mut self, taken: &mut Taken, fallback: &str, shape: impl Fn(String) -> String) -> String {
        self.try_new(taken, fallback, shape).unwrap_or_else(|name| taken.number(name))
    }

    /// A large world has more houses than a theme has surnames, so the later ones join two.
    fn deal_surname(&mut self, taken: &mut Taken, fallback: &str) -> String {
        self.try_new(taken, fallback, |name| name).unwrap_or_else(|last| {
            // Skip ahead at random, or the deck would stop at the same few entries every time.
            self.dealt += self.random.random_range(0..=self.entries.len());
            let first = self.deal().unwrap_or(last);
            self.deal_new(taken, &first, |second| if second == first { second } else { format!("{first}-{second}") })
        })
    }
}

/// The names in use, and the last ordinal given to each name that has been repeated.
#[derive(Default)]
struct Taken {
    names: FxHashSet<String>,
    repeats: FxHashMap<String, i64>,
}

impl Taken {
    /// Takes `name`, or if it is gone, "`name` the Second" and so on.
    fn number(&mut self, name: String) -> String {
        let repeats = self.repeats.entry(name.clone()).or_insert(1);
        let mut candidate = name.clone();
        while !self.names.insert(candidate.clone()) {
            *repeats += 1;
            candidate = format!("{name} the {}", capitalised(&english::ordinal(*repeats)));
        }
        candidate
    }
}

impl Names {
    pub fn new(history: &History<'_>, seed: u64, own: &[AuthoredCharacter], own_things: &AuthoredThings) -> Self {
        let (chronicle, labels) = (history.chronicle, &history.chronicle.labels);
        let counts = chronicle.things();
        let mut taken = Taken::default();
        taken.names.extend(own.iter().map(|own| own.name.clone()));
        taken.names.extend(
            own_things
                .items
                .iter()
                .map(|item| &item.1)
                .chain(own_things.landmarks.iter().map(|event| &event.1))
                .cloned(),
        );
        // The writer's characters lend their surnames to their houses, so that their kin share them.
        let mut lent: BTreeMap<HouseId, &str> = BTreeMap::new();
        let mut family_first = Vec::new();
        for lender in own {
            let surname = lender.family();
            if let Some(house) = history[lender.who].house
                && !surname.is_empty()
                && !lent.contains_key(&house)
                && taken.names.insert(surname.to_owned())
            {
                lent.insert(house, surname);
                family_first
                    .extend((lender.name.starts_with(surname) && !lender.name.ends_with(surname)).then_some(house));
            }
        }
        let mut things = |list: &str, count: usize, labels: &[String]| -> Vec<String> {
            let mut deck = Deck::new(history, list, seed);
            let name = |index| match (labels.get(index), format!("{list} {index}")) {
                (Some(label), _) => String::clone(label),
                (None, fallback) if list == "houses" => deck.deal_surname(&mut taken, &fallback),
                (None, fallback) => deck.deal_new(&mut taken, &fallback, |name| name),
            };
            (0..count).map(name).collect()
        };
        let mut houses = things("houses", counts.houses, &labels.houses);
        lent.iter().for_each(|(house, &surname)| houses[house.index()] = surname.to_owned());
        let mut items = things("items", counts.items, &labels.items);
        for (item, name) in &own_things.items {
            items.get_mut(item.index()).into_iter().for_each(|dealt| dealt.clone_from(name));
        }
        let place = |index: usize| {
            let themed = history.theme.whereabouts(PlaceId::new(index)).filter(|place| place.trim().contains(' '));
            let themed = themed.map(|place| english::without_preposition(place).to_owned());
            labels.places.get(index).cloned().or(themed).unwrap_or_else(|| format!("district {}", index + 1))
        };
        let places = (0..counts.places).map(place).collect();
        let mut decks: BTreeMap<&str, Deck<'_>> = BTreeMap::new();
        let mut landmarks = BTreeMap::new();
        for &id in history.landmarks.values() {
            let action = history.action_name(id);
            let deck = decks.entry(action).or_insert_with(|| Deck::new(history, action, seed));
            landmarks.insert(id, deck.deal_new(&mut taken, action, |name| name));
        }
        landmarks.extend(own_things.landmarks.iter().cloned());
        let mut groups = vec![String::new(); counts.groups];
        for (index, event) in chronicle.events.iter().enumerate() {
            let Some(group) = event.group.filter(|group| groups[group.index()].is_empty()) else { continue };
            // A group's first event is a joining, whose detail is its kind.
            let kind = history.standing_name(EventId::new(index));
            let deck = decks.entry(kind).or_insert_with(|| Deck::new(history, kind, seed));
            let label = labels.groups.get(group.index()).cloned();
            groups[group.index()] = label.unwrap_or_else(|| deck.deal_new(&mut taken, "the group", |name| name));
        }
        let settlement =
            Deck::new(history, "settlements", seed).deal().unwrap_or_else(|| history.theme.file.name.clone());
        let families = family_names(history, &houses, own, &|house| lent.contains_key(&house));
        let people = name_people(history, seed, &families, &family_first, own, &mut taken);
        Self { settlement, people, houses, groups, items, places, landmarks }
    }
}

/// Everyone's family name. It is their house's, unless that `is_lent` by nobody and a parent has one of the writer's.
fn family_names<'a>(
    history: &History<'_>,
    houses: &'a [String],
    own: &'a [AuthoredCharacter],
    is_lent: &dyn Fn(HouseId) -> bool,
) -> Vec<Option<&'a str>> {
    let mut names: Vec<Option<&str>> = Vec::with_capacity(history.lives.len());
    for (who, life) in (0..).map(CharacterId::new).zip(&history.lives) {
        let stated = |parent: &CharacterId| {
            own.iter().find(|own| own.who == *parent)?.family.as_deref().filter(|name| !name.is_empty())
        };
        let inherited =
            |parent: &CharacterId| *names.get(parent.index()).filter(|_| history[*parent].house == life.house)?;
        let parents = history.families.parents(who).iter().filter(|_| life.house.is_some_and(|house| !is_lent(house)));
        let of_parents = parents.clone().find_map(stated).or_else(|| parents.clone().find_map(inherited));
        names.push(of_parents.or(life.house.map(|house| houses[house.index()].as_str())));
    }
    names
}

fn name_people(
    history: &History<'_>,
    seed: u64,
    families: &[Option<&str>],
    family_first: &[HouseId],
    own: &[AuthoredCharacter],
    taken: &mut Taken,
) -> Vec<Name> {
    let mut decks = ["female", "male"].map(|list| Deck::new(history, list, seed));
    // The parents of those who came from elsewhere, for their patronymics.
    let mut elders =
        Deck::new(history, if history.theme.customs.child_takes == Lineage::Mother { "female" } else { "male" }, !seed);
    let mut bynames = Deck::new(history, "houses", seed);
    let customs = &history.theme.customs;
    let mut draws = random::stream(seed, "pronouns", 0);
    let mut people: Vec<Name> = Vec::with_capacity(history.lives.len());
    for (index, life) in history.lives.iter().enumerate() {
        let (pronouns, deck) = match life.sex {
            Some(Detail::FEMALE) => (Pronouns::She, 0),
            Some(Detail::MALE) => (Pronouns::He, 1),
            _ => (Pronouns::They, index % 2),
        };
        let (deck, label) = (&mut decks[deck], history.chronicle.labels.character(CharacterId::new(index)));
        let pronouns = customs.pronouns_by(draws.random()).unwrap_or(pronouns);
        let patronymic = customs.patronymics.as_ref().map(|forms| {
            let parents = history.families.parents(CharacterId::new(index)).iter();
            let sex = if customs.child_takes == Lineage::Mother { Detail::FEMALE } else { Detail::MALE };
            let of_house = parents.filter(|parent| history[**parent].house == life.house);
            let parent = of_house
                .max_by_key(|parent| history[**parent].sex == Some(sex))
                .and_then(|parent| people.get(parent.index()));
            let own = |parent: &Name| {
                own.iter().find(|own| people.get(own.who.index()) == Some(parent)).and_then(|own| own.short.clone())
            };
            let parent =
                parent.map(|parent| own(parent).unwrap_or_else(|| parent.given.clone())).or_else(|| elders.deal());
            forms[pronouns.gender()].replace("PARENT", &parent.unwrap_or_default())
        });
        let surname = patronymic.or_else(|| families[index].map(str::to_owned));
        let is_first = customs.family_name_first || life.house.is_some_and(|house| family_first.contains(&house));
        let first = surname.as_ref().filter(|_| is_first).map(|surname| format!("{surname} "));
        let full = if deck.entries.is_empty() || !history.chronicle.labels.characters.is_empty() {
            taken.number(label)
        } else {
            let surname = surname.or_else(|| bynames.deal());
            deck.deal_new(taken, &label, |given| match (&first, &surname) {
                (Some(family), _) => format!("{family}{given}"),
                (None, Some(surname)) => format!("{given} {surname}"),
                (None, None) => given,
            })
        };
        let given =
            english::short_name(first.and_then(|family| full.strip_prefix(&family)).unwrap_or(&full)).to_owned();
        people.push(Name { full, given, pronouns });
    }
    for AuthoredCharacter { who, name, pronouns, short, .. } in own {
        let chosen = Name::chosen(name, pronouns.as_ref().unwrap_or(&people[who.index()].pronouns).clone());
        people[who.index()] = Name { given: short.clone().unwrap_or(chosen.given), ..chosen };
    }
    people
}
