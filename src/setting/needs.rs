//! Rejects, before any search, archetypes and relations that the world's rules can never produce.

use crate::chronicle::Vocabulary;
use crate::error::Faults;
use crate::input::unknown;
use crate::sift::Archetype;
use crate::world::Rules;

/// Checks the words of `archetype` against those of `world` and, if it `is_needed`, that it can occur there.
pub(super) fn check_needs(archetype: &Archetype, world: Option<&Rules>, is_needed: bool, faults: &mut Faults) {
    let (name, before, standard) = (&archetype.name, faults.found.len(), Rules::default());
    let vocabulary = world.unwrap_or(&standard).vocabulary();
    let details = archetype.details().into_iter().filter(|detail| vocabulary.find_detail(detail).is_none());
    let details = details.map(|detail| unknown("detail", detail, vocabulary.detail_names()));
    for fault in unknown_actions(archetype, vocabulary).chain(details) {
        faults.add("archetype", format!("`{name}` names an {fault}"));
    }
    if let Some(world) = world.filter(|_| is_needed && faults.found.len() == before)
        && let Some(action) = archetype.lacking(&|action| world.emits_called(action))
    {
        faults.add("archetype", never_happens(&format!("`{name}`"), &action, world));
    }
}

/// A message for each action that `archetype` names and that `vocabulary` lacks.
pub(crate) fn unknown_actions(archetype: &Archetype, vocabulary: &Vocabulary) -> impl Iterator<Item = String> {
    let actions = archetype.actions().into_iter().filter(|action| vocabulary.find_action(action).is_none());
    actions.map(|action| unknown("action", action, vocabulary.action_names()))
}

pub(super) fn never_happens(what: &str, action: &str, world: &Rules) -> String {
    let fix = match world {
        Rules::Classic(_) => "remove it, or set \"rules\": \"society\" in `world`",
        Rules::Society(_)
            if Rules::default().emits_called(action) && !Rules::Society(Box::default()).emits_called(action) =>
        {
            "only the classic rules' rats do that; `bygones list archetypes` shows others, such as `blood-avenger`"
        }
        Rules::Society(_) => "remove it, or change what `world` rules out or switches off",
    };
    format!("{what} needs `{action}`, which never happens in this world; {fix}")
}
