//! Refuses, before any search, what a world can never give.

use crate::chronicle::{Action, Detail};
use crate::error::Faults;
use crate::input::{find_name, unknown};
use crate::sift::{Archetype, standard_action};
use crate::world::Rules;

/// Checks the words of `archetype` and, given a `world`, that it can occur there.
pub(super) fn check_needs(archetype: &Archetype, world: Option<&Rules>, faults: &mut Faults) {
    let (name, before) = (&archetype.name, faults.found.len());
    for (what, words, known) in [
        ("action", archetype.actions(), Action::STANDARD_NAMES),
        ("detail", archetype.details(), Detail::STANDARD_NAMES),
    ] {
        for word in words.into_iter().filter(|word| find_name(word, known).is_none()) {
            faults.add("archetype", format!("`{name}` names an {}", unknown(what, word, known)));
        }
    }
    if let Some(world) = world.filter(|_| faults.found.len() == before)
        && let Some(action) = archetype.lacking(&|action| world.emits(action))
    {
        faults.add("archetype", never_happens(&format!("`{name}`"), &action, world));
    }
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
