//! The writer's own characters: who they must be, and what they must be to one another.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::ArchetypeLibrary;
use super::needs::{check_needs, never_happens};
use crate::chronicle::Relation;
use crate::chronicle::{Action, Detail, Pronouns, Vocabulary};
use crate::error::Faults;
use crate::input::{find_name, same_name, unknown};
use crate::sift::Archetype;
use crate::world::Rules;

const MAX_CHARACTERS: usize = 200;

/// The neutral words for kin, then pairs of a female and a male one.
const KIN: [(&str, Option<Relation>); 13] = [
    ("parent", Some(Relation::Parent)),
    ("child", Some(Relation::Child)),
    ("sibling", Some(Relation::Sibling)),
    ("spouse", Some(Relation::Spouse)),
    ("kin", None),
    ("mother", Some(Relation::Parent)),
    ("father", Some(Relation::Parent)),
    ("daughter", Some(Relation::Child)),
    ("son", Some(Relation::Child)),
    ("sister", Some(Relation::Sibling)),
    ("brother", Some(Relation::Sibling)),
    ("wife", Some(Relation::Spouse)),
    ("husband", Some(Relation::Spouse)),
];
const NEUTRAL_WORDS: usize = 5;

/// A character of your own, who is cast on a simulated life that fits. What you leave out is left open.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Character")]
pub(super) struct WrittenCharacter {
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
    /// What they are to other listed characters (`parent`, `child`, `sibling`, `spouse` or `kin`), or an action
    /// that they did to them: `{ "Tam": "sibling", "Corin": "kill" }`. Join several that must all hold with commas.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    relations: IndexMap<String, String>,
}

/// What one character is to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tie {
    /// This kind of kin, or with `None`, any.
    Kin(Option<Relation>),
    Did(Action),
}

impl Tie {
    pub fn word(self, vocabulary: &Vocabulary) -> &str {
        match self {
            Self::Kin(relation) => relation.map_or("kin", Relation::name),
            Self::Did(action) => vocabulary.action_name(action),
        }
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
    written: WrittenCharacter,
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
            if let Tie::Kin(Some(kin)) = tie {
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
    let words = written.relations.values().flat_map(|words| words.split(','));
    let sex = match written.pronouns {
        Some(Pronouns::She) => Some(Detail::FEMALE),
        Some(Pronouns::He) => Some(Detail::MALE),
        Some(_) => None,
        None => words
            .filter_map(|word| find_name(word, KIN.map(|(word, _)| word))?.checked_sub(NEUTRAL_WORDS))
            .next()
            .map(|index| [Detail::FEMALE, Detail::MALE][index % 2]),
    };
    if written.short.as_ref().is_some_and(|short| short.trim().is_empty()) {
        faults.add("short", "is empty; give the name that they go by, or leave this out");
    }
    let [short, family] = [&written.short, &written.family]
        .map(|part| Some(part.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" ")));
    Character {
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
    let kin_words = KIN.map(|(word, _)| word);
    let (tie, action) = match (find_name(word, kin_words), vocabulary.find_action(word)) {
        (Some(index), _) => (Tie::Kin(KIN[index].1), KIN[index].1.map_or(Action::BIRTH, Relation::action)),
        (None, Some(action)) => (Tie::Did(action), action),
        (None, None) => {
            return Err(unknown(
                "relation or action",
                word,
                kin_words[..NEUTRAL_WORDS].iter().copied().chain(vocabulary.action_names()),
            ));
        }
    };
    match world.filter(|world| !world.emits(action)) {
        Some(world) => Err(never_happens("this relation", vocabulary.action_name(action), world)),
        None => Ok(tie),
    }
}
