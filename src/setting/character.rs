//! The writer's own characters: who they must be, and what they must be to one another.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::ArchetypeLibrary;
use super::facts::WrittenDeed;
use super::needs::{check_needs, never_happens};
use crate::chronicle::Relation;
use crate::chronicle::{Action, Detail, Pronouns};
use crate::error::Faults;
use crate::input::{find_name, same_name, unknown};
use crate::script::{FEELINGS, Kin};
use crate::sift::Archetype;
use crate::world::Rules;

const MAX_CHARACTERS: usize = 200;
const MOST_DEEDS: usize = 20;

/// The words for what lasts between two people, besides the names of the feelings themselves.
const LASTING: [(&str, Tie); 12] = [
    ("hates", Tie::Feels(Detail::HATE)),
    ("grudge", Tie::Feels(Detail::HATE)),
    ("enemy", Tie::Feels(Detail::HATE)),
    ("loves", Tie::Feels(Detail::LOVE)),
    ("fears", Tie::Feels(Detail::FEAR)),
    ("envies", Tie::Feels(Detail::ENVY)),
    ("trusts", Tie::Feels(Detail::TRUST)),
    ("pities", Tie::Feels(Detail::PITY)),
    ("grateful", Tie::Feels(Detail::GRATITUDE)),
    ("friend", Tie::Friend),
    ("owes", Tie::Owes),
    ("debt", Tie::Owes),
];

/// A character of your own. What you state of them holds, and the rest of their life is simulated.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Character")]
pub(crate) struct WrittenCharacter {
    /// Their name, exactly as the stories should give it.
    name: String,
    /// What they are called once introduced. By default the first word, unless the name could be read another way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    short: Option<String>,
    /// The name that their kin share, or `""` for none. If `name` begins with it, so do their kin's names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    family: Option<String>,
    /// `she/her` and `he/him` are cast on a life of that sex, and `they/them` or five forms of your own on any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pronouns: Option<Pronouns>,
    /// The name of an archetype that they must be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    archetype: Option<String>,
    /// Whether they are alive when the history ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    alive: Option<bool>,
    /// In years, at the end or at death.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) age: Option<u32>,
    /// One of the world's trades, such as `milling`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) trade: Option<String>,
    /// The groups, ranks and states of a rulebook that they end in. `gang 2` is the second group of its kind.
    #[serde(default, rename = "in", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "crate::rulebook::OneOrMore<String>")]
    pub(super) standings: Vec<String>,
    /// For other listed characters: what this one is to them (`granddaughter`), feels for them (`hates`, `loves`,
    /// `friend`, `owes`), or did to them (`kill`). Join several with commas: `{ "Hugh": "wife, kill" }`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    relations: IndexMap<String, String>,
    /// What they did, with when, where and who knows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) deeds: Vec<WrittenDeed>,
    /// A thing that they have at the end, such as "the silver locket".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) item: Option<String>,
    /// How they look, in your own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks: Option<String>,
    /// Anything else, for their page. Players are not shown it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
}

/// What one character is to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tie {
    Kin(&'static Kin),
    Did(Action),
    Feels(Detail),
    Friend,
    Owes,
}

impl Tie {
    /// Whether it is a state of mind or of accounts, which must still hold at the end.
    pub(super) fn lasts(self) -> bool {
        !matches!(self, Self::Kin(_) | Self::Did(_))
    }
}

/// A checked `WrittenCharacter`: one of the writer's own characters.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Character {
    pub name: String,
    pub short: Option<String>,
    pub family: Option<String>,
    pub pronouns: Option<Pronouns>,
    pub archetype: Option<Arc<Archetype>>,
    pub alive: Option<bool>,
    /// What they are to others, each given by its index in the setting's list.
    pub relations: Vec<(Tie, usize)>,
    /// The sex that their pronouns or, without those, a word such as `mother` asks for.
    pub(super) sex: Option<Detail>,
    /// Their facts are staged. Otherwise they are cast on a life that happens to fit.
    pub is_staged: bool,
    pub written: WrittenCharacter,
    /// The other listed characters in their `deeds`.
    in_deeds: Vec<usize>,
}

impl Character {
    /// The first of their fields that no casting could be trusted to meet.
    pub(super) fn stated_field(&self) -> Option<&'static str> {
        let WrittenCharacter { age, trade, standings, deeds, item, .. } = &self.written;
        let is_stated =
            |(tie, _): &(Tie, usize)| tie.lasts() || matches!(tie, Tie::Kin(kin) if kin.relation().is_none());
        let fields = [
            ("age", age.is_some()),
            ("trade", trade.is_some()),
            ("in", !standings.is_empty()),
            ("deeds", !deeds.is_empty()),
            ("item", item.is_some()),
            ("relations", self.relations.iter().any(is_stated)),
        ];
        fields.into_iter().find(|(_, is_stated)| *is_stated).map(|(field, _)| field)
    }

    /// The listed characters that their facts name.
    pub(super) fn others(&self) -> impl Iterator<Item = usize> {
        self.relations.iter().map(|&(_, other)| other).chain(self.in_deeds.iter().copied())
    }
}

impl Serialize for Character {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

pub(super) fn check_characters(
    list: &[WrittenCharacter],
    world: Option<&Rules>,
    library: &mut ArchetypeLibrary,
    faults: &mut Faults,
) -> Vec<Character> {
    if list.len() > MAX_CHARACTERS {
        faults.add("characters", format!("more than the limit of {MAX_CHARACTERS}; list fewer"));
        return Vec::new();
    }
    let check =
        |index| faults.within(&format!("characters[{index}]"), |faults| check(list, index, world, library, faults));
    let characters: Vec<_> = (0..list.len()).map(check).collect();
    check_agreement(&characters, faults);
    characters
}

/// Refuses relations that no history could hold together.
fn check_agreement(characters: &[Character], faults: &mut Faults) {
    let mut kinships = BTreeMap::new();
    for (index, character) in characters.iter().enumerate() {
        for &(tie, other) in &character.relations {
            let (name, object) = (&character.name, &characters[other].name);
            let field = format!("characters[{index}].relations.{object}");
            if tie == Tie::Did(Action::KILL) && characters[other].alive == Some(true) {
                faults.add(&field, format!("{name} cannot have killed {object}, who is `alive`; change one"));
            }
            if let Tie::Kin(kin) = tie
                && let Some(Some(kin)) = kin.relation()
            {
                kinships.entry((other, index)).or_insert(kin.inverse());
                let earlier = *kinships.entry((index, other)).or_insert(kin);
                if earlier != kin {
                    faults.add(&field, format!("{name} is already the {} of {object}; keep one", earlier.name()));
                }
            }
        }
    }
}

fn check(
    list: &[WrittenCharacter],
    index: usize,
    world: Option<&Rules>,
    library: &mut ArchetypeLibrary,
    faults: &mut Faults,
) -> Character {
    let mut written = list[index].clone();
    let name = written.name.split_whitespace().collect::<Vec<_>>().join(" ");
    let names = || list.iter().map(|character| character.name.trim());
    if name.is_empty() {
        faults.add("name", "is empty; give the character a name");
    } else if names().take(index).any(|earlier| same_name(earlier, &name)) {
        faults.add("name", format!("two characters are called `{name}`; rename one"));
    }
    let archetype = written
        .archetype
        .as_ref()
        .and_then(|name| library.find(name).map_err(|message| faults.add("archetype", message)).ok());
    if let Some(archetype) = &archetype {
        check_needs(archetype, world, true, faults);
        written.archetype = Some(archetype.name.clone());
    }
    let mut relations = Vec::new();
    for (other, words) in &written.relations {
        let field = format!("relations.{other}");
        match find_name(other, names()) {
            None => faults.add(&field, unknown("character", other, names())),
            Some(other) if other == index => faults.add(&field, "names the character themself; name another"),
            Some(other) => {
                for word in words.split(',') {
                    relations.extend(
                        tie(word.trim(), world).map(|tie| (tie, other)).map_err(|message| faults.add(&field, message)),
                    );
                }
            }
        }
    }
    let mut words = written.relations.values().flat_map(|words| words.split(','));
    let sex = match written.pronouns {
        Some(Pronouns::She) => Some(Detail::FEMALE),
        Some(Pronouns::He) => Some(Detail::MALE),
        Some(_) => None,
        None => words
            .find_map(|word| Kin::named(word.trim())?.1)
            .map(|is_female| if is_female { Detail::FEMALE } else { Detail::MALE }),
    };
    if written.short.as_ref().is_some_and(|short| short.trim().is_empty()) {
        faults.add("short", "is empty; give the name that they go by, or leave this out");
    }
    let [short, family] = [&written.short, &written.family]
        .map(|part| Some(part.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" ")));
    if written.deeds.len() > MOST_DEEDS {
        faults.add("deeds", format!("more than the limit of {MOST_DEEDS}; list fewer"));
    }
    let in_deeds = written.deeds.iter().flat_map(|deed| deed.to.iter().chain(&deed.with).chain(&deed.known_by));
    Character {
        in_deeds: in_deeds.filter_map(|other| find_name(other, names())).collect(),
        is_staged: false,
        name,
        short,
        family,
        sex,
        pronouns: written.pronouns.clone(),
        archetype,
        alive: written.alive,
        relations,
        written,
    }
}

fn tie(word: &str, world: Option<&Rules>) -> Result<Tie, String> {
    let standard = Rules::default();
    let vocabulary = world.unwrap_or(&standard).vocabulary();
    let feelings = FEELINGS.map(|feeling| (vocabulary.detail_name(feeling), Tie::Feels(feeling)));
    let lasting = || LASTING.into_iter().chain(feelings);
    let action = vocabulary.find_action(word).filter(|&action| action != Action::FEEL);
    let (tie, action) = match (Kin::named(word), action, lasting().find(|(known, _)| same_name(known, word))) {
        (Some((kin, _)), ..) => (Tie::Kin(kin), kin.relation().flatten().map_or(Action::BIRTH, Relation::action)),
        (None, Some(action), _) => (Tie::Did(action), action),
        (None, None, Some((_, tie))) => return Ok(tie),
        (None, None, None) => {
            let words = Kin::words()
                .map(|word| -> &str { word })
                .chain(lasting().map(|(word, _)| word))
                .chain(vocabulary.action_names());
            return Err(unknown("relation or action", word, words.collect::<Vec<_>>()));
        }
    };
    match world.filter(|world| !world.emits(action)) {
        Some(world) => Err(never_happens("this relation", vocabulary.action_name(action), world)),
        None => Ok(tie),
    }
}
