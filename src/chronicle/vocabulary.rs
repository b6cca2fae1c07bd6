//! What a log's actions are called, and which of them make kin, end a life or go both ways.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Action, CharacterId, Detail, Event};
use crate::input::{find_name, unknown};

/// One of the three places that a character can have in an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Slot {
    Subject,
    Object,
    Indirect,
}

impl Slot {
    #[inline]
    pub fn of(self, event: &Event) -> Option<CharacterId> {
        match self {
            Self::Subject => event.subject,
            Self::Object => event.object,
            Self::Indirect => event.indirect,
        }
    }
}

/// An action that is a birth, and which of its event's slots hold the child and the parents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Birth {
    pub action: Action,
    pub child: Slot,
    pub parents: Vec<Slot>,
}

/// A log's action and detail names. The standard ones come first, so `Action`'s and `Detail`'s constants always hold.
#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    actions: Arc<IndexSet<String>>,
    details: Arc<IndexSet<String>>,
    /// The standard actions that `spell` has already given the log's own spelling.
    spelled: Vec<Action>,
    pub births: Vec<Birth>,
    /// Each action that ends a life, and whose.
    pub deaths: Vec<(Action, Slot)>,
    /// Each action that weds two characters, and which two.
    pub marriages: Vec<(Action, [Slot; 2])>,
    /// Actions whose subject and object can be read either way round.
    pub mutual: Vec<Action>,
}

impl Vocabulary {
    pub fn standard() -> Self {
        let names = |names: &[&str]| Arc::new(names.iter().map(|&name| name.to_owned()).collect());
        Self {
            actions: names(Action::STANDARD_NAMES),
            details: names(Detail::STANDARD_NAMES),
            spelled: Vec::new(),
            births: vec![Birth {
                action: Action::BIRTH,
                child: Slot::Object,
                parents: vec![Slot::Subject, Slot::Indirect],
            }],
            deaths: vec![(Action::DIE, Slot::Subject)],
            marriages: vec![(Action::MARRY, [Slot::Subject, Slot::Object])],
            mutual: vec![
                Action::MATE,
                Action::MARRY,
                Action::COURT,
                Action::QUARREL,
                Action::BEFRIEND,
                Action::RECONCILE,
            ],
        }
    }

    /// That of the engine's own society, in which adoption makes kin too.
    pub fn of_society() -> Self {
        let mut vocabulary = Self::standard();
        vocabulary.births.push(Birth { action: Action::ADOPT, ..vocabulary.births[0].clone() });
        vocabulary
    }

    /// The action of that name, in any spelling.
    pub fn find_action(&self, name: &str) -> Option<Action> {
        self.action(name).or_else(|| Some(Action(find_name(name, &*self.actions)? as u16)))
    }

    pub fn find_detail(&self, name: &str) -> Option<Detail> {
        Some(Detail(self.details.get_index_of(name).or_else(|| find_name(name, &*self.details))? as u16))
    }

    /// The one of `details` that `word` names. The error says that it is an unknown `what`.
    pub fn choose_detail(&self, what: &str, word: &str, details: &[Detail]) -> Result<Detail, String> {
        let names = || details.iter().map(|&detail| self.detail_name(detail));
        find_name(word, names()).map(|index| details[index]).ok_or_else(|| unknown(what, word, names()))
    }

    pub fn detail_names(&self) -> impl Iterator<Item = &str> {
        self.details.iter().map(String::as_str)
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> + use<> {
        (0..self.actions.len()).map(|index| Action(index as u16))
    }

    pub fn action(&self, name: &str) -> Option<Action> {
        self.actions.get_index_of(name).map(|index| Action(index as u16))
    }

    /// The action of that name, added if new. `None` once there are too many.
    pub fn add_action(&mut self, name: &str) -> Option<Action> {
        intern(&mut self.actions, name).map(Action)
    }

    /// Renames a standard action that was added after format 1 to the log's first spelling of it. Themes and stored
    /// tellings of other simulators' logs rely on their `Visit` or `run_away` staying as written.
    pub fn spell(&mut self, action: Action, name: &str) -> Action {
        if (Action::MATURE.index()..Action::STANDARD_NAMES.len()).contains(&action.index())
            && !self.spelled.contains(&action)
        {
            self.spelled.push(action);
            _ = Arc::make_mut(&mut self.actions).replace_index(action.index(), name.to_owned());
        }
        action
    }

    pub fn add_detail(&mut self, name: &str) -> Option<Detail> {
        intern(&mut self.details, name).map(Detail)
    }

    pub fn action_name(&self, action: Action) -> &str {
        &self.actions[action.index()]
    }

    pub fn detail_name(&self, detail: Detail) -> &str {
        &self.details[detail.index()]
    }

    pub fn action_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.actions.iter().map(String::as_str)
    }
}

fn intern(names: &mut Arc<IndexSet<String>>, name: &str) -> Option<u16> {
    if let Some(index) = names.get_index_of(name) {
        return Some(index as u16);
    }
    let index = u16::try_from(names.len()).ok()?;
    Arc::make_mut(names).insert(name.to_owned());
    Some(index)
}
