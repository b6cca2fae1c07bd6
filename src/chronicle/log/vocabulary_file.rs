//! The file that says what another simulator's actions mean.

use serde::Deserialize;

use super::names::{MAX_ACTIONS, action_called};
use crate::chronicle::vocabulary::Birth;
use crate::chronicle::{Slot, Vocabulary};
use crate::error::{Faults, Result};
use crate::input::Document;

/// Which actions of a log make kin, end a life or go both ways. A list that is left out keeps the engine's own.
#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(rename = "Vocabulary")]
pub(crate) struct VocabularyFile {
    /// Actions in which a child is born.
    births: Option<Vec<WrittenBirth>>,
    /// Actions that end a life.
    deaths: Option<Vec<WrittenDeath>>,
    /// Actions that wed two characters. They are mutual too, if the two are the subject and the object.
    marriages: Option<Vec<WrittenMarriage>>,
    /// Actions whose subject and object can be read either way round.
    mutual: Option<Vec<String>>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Birth")]
struct WrittenBirth {
    /// The action, as the log spells it.
    action: String,
    /// Where the child stands in the event.
    child: Slot,
    /// Where the parents stand. By default, in the other two places.
    parents: Option<Vec<Slot>>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Death")]
struct WrittenDeath {
    /// The action, as the log spells it.
    action: String,
    /// Who dies. By default, the subject.
    who: Option<Slot>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Marriage")]
struct WrittenMarriage {
    /// The action, as the log spells it.
    action: String,
    /// Who is wed. By default, the subject and the object.
    spouses: Option<[Slot; 2]>,
}

impl VocabularyFile {
    /// The vocabulary that `document` describes, and the actions that it names.
    pub fn read(document: &Document) -> Result<(Vocabulary, Vec<String>)> {
        document.read_checked(|file: Self, faults| Some(file.check(faults)))
    }

    fn check(self, faults: &mut Faults) -> (Vocabulary, Vec<String>) {
        // An unreadable `Slot` has been replaced by a default, so clashes between slots would then be false alarms.
        let was_readable = faults.is_empty();
        let (mut vocabulary, mut named) = (Vocabulary::standard(), Vec::new());
        let mut action = |name: &str, list: &str, index: usize, faults: &mut Faults| {
            named.push(name.trim().to_owned());
            let action = action_called(name, &mut vocabulary).filter(|_| !name.trim().is_empty());
            if action.is_none() {
                faults
                    .add(&format!("{list}[{index}]"), format!("name an action, and no more than {MAX_ACTIONS} in all"));
            }
            action
        };
        let births = each(self.births, |index, birth| {
            let others = [Slot::Subject, Slot::Object, Slot::Indirect].into_iter().filter(|&slot| slot != birth.child);
            let parents = birth.parents.unwrap_or_else(|| others.collect());
            if was_readable && parents.contains(&birth.child) {
                faults.add(&format!("births[{index}].parents"), "includes the child's place; remove that one");
            }
            Some(Birth { action: action(&birth.action, "births", index, faults)?, child: birth.child, parents })
        });
        let deaths = each(self.deaths, |index, death| {
            Some((action(&death.action, "deaths", index, faults)?, death.who.unwrap_or(Slot::Subject)))
        });
        let marriages = each(self.marriages, |index, marriage| {
            let spouses = marriage.spouses.unwrap_or([Slot::Subject, Slot::Object]);
            if was_readable && spouses[0] == spouses[1] {
                faults.add(&format!("marriages[{index}].spouses"), "names one place twice; name two");
            }
            Some((action(&marriage.action, "marriages", index, faults)?, spouses))
        });
        let mutual = each(self.mutual, |index, name| action(&name, "mutual", index, faults));

        vocabulary.births = births.unwrap_or(vocabulary.births);
        vocabulary.deaths = deaths.unwrap_or(vocabulary.deaths);
        vocabulary.marriages = marriages.unwrap_or(vocabulary.marriages);
        vocabulary.mutual = mutual.unwrap_or(vocabulary.mutual);
        let weddings = vocabulary.marriages.iter().filter(|(_, spouses)| !spouses.contains(&Slot::Indirect));
        vocabulary.mutual.extend(weddings.map(|&(action, _)| action));
        (vocabulary, named)
    }
}

fn each<T, U>(list: Option<Vec<T>>, mut check: impl FnMut(usize, T) -> Option<U>) -> Option<Vec<U>> {
    Some(list?.into_iter().enumerate().filter_map(|(index, item)| check(index, item)).collect())
}
