//! Rejects, before any search, archetypes and relations that the world's rules can never produce.

use crate::chronicle::{Action, Detail};
use crate::error::Faults;
use crate::input::{find_name, unknown};
use crate::sift::{Archetype, standard_action};
use crate::world::Rules;

/// Checks the words of `archetype` and, given a `world`, that it can occur there.
pub(super) fn check_needs(archetype: &Archetype, world: Option<&Rules>, faults: &mut Faults) {
    let (name, before) = (&archetype.name, faults.found.len());
    for fault in unknown_actions(archetype).chain(unknown_words("detail", archetype.details(), Detail::STANDARD_NAMES))
    {
        faults.add("archetype", format!("`{name}` names an {fault}"));
    }
    if let Some(world) = world.filter(|_| faults.found.len() == before)
        && let Some(action) = archetype.lacking(&|action| world.emits(action))
    {
        faults.add("archetype", never_happens(&format!("`{name}`"), &action, world));
    }
}

/// A message for each action that `archetype` names and that no world emits.
pub(crate) fn unknown_actions(archetype: &Archetype) -> impl Iterator<Item = String> {
    unknown_words("action", archetype.actions(), Action::STANDARD_NAMES)
}

fn unknown_words<'a>(
    what: &str,
    words: impl IntoIterator<Item = &'a str>,
    known: &[&str],
) -> impl Iterator<Item = String> {
    words.into_iter().filter(move |word| find_name(word, known).is_none()).map(move |word| unknown(what, word, known))
}

pub(super) fn never_happens(what: &str, action: &str, world: &Rules) -> String {
    let usual = Rules::Society(Default::default());
    let fix = match world {
        Rules::Classic(_) => "remove it, or set \"rules\": \"society\" in `world`",
        Rules::Society(_) if !standard_action(action).is_some_and(|action| usual.emits(action)) => {
            "only the classic rules' rats do that; `bygones list archetypes` shows others, such as `blood-avenger`"
        }
        Rules::Society(_) => "remove it, or change what `world` rules out or switches off",
    };
    format!("{what} needs `{action}`, which never happens in this world; {fix}")
}
