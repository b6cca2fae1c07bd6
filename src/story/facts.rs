//! Adds single events to a story that leaves them out, a plain sentence each.

use crate::chronicle::{CharacterId, EventId};
use crate::random;
use crate::story::history::History;
use crate::story::plots::ground;
use crate::story::portrait::Portrait;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::piece::Composed;
use crate::story::wording::value::{Scope, Value};

/// Adds a paragraph of those `events` that the story of `who` does not tell, or that the writer has `own_words` for.
/// `kind` goes into the sentences' ids. The histories are the true one and the public one.
pub(super) fn append(
    portrait: &mut Portrait,
    who: CharacterId,
    (kind, events): (&str, &[EventId]),
    own_words: &dyn Fn(EventId) -> Option<Composed>,
    [truth, public]: [&History<'_>; 2],
) {
    let (label, is_secret_throughout) = (truth.chronicle.labels.character(who), !portrait.public_backstory.is_empty());
    let stories = [(&mut portrait.backstory, false), (&mut portrait.public_backstory, true)];
    for (story, is_public_story) in stories.into_iter().take(1 + usize::from(is_secret_throughout)) {
        let start = story.len();
        for &id in events.iter().filter(|&&id| !is_public_story || !truth.is_secret(id)) {
            let is_secret = truth.is_secret(id) || is_secret_throughout && !is_public_story;
            let (history, is_told) =
                (if is_secret { truth } else { public }, story[..start].iter().any(|line| line.tells(id)));
            let Some(mut line) = own_words(id).or_else(|| (!is_told).then(|| say(history, who, id))?) else { continue };
            line.events.push(id);
            line.id = format!("{label}.{kind}{}.{}", if is_secret { "-secret" } else { "" }, id.index());
            (line.anchor, line.news, line.paragraph) = (Some(id), Some(id), story.len() == start && start > 0);
            story.push(ground(history, line, who, &[id], is_secret));
        }
    }
}

/// Each is dated on its own, so that it reads the same when the secret ones are left out.
fn say(history: &History<'_>, who: CharacterId, id: EventId) -> Option<Composed> {
    let (usage, roles) = (Usage::default(), Vec::new());
    let mut composer = Composer::new(&usage, random::stream(0, "fact", id.index() as u64));
    let mut say = |phrase| composer.say_phrase(phrase, Value::Event(id), Scope::new(history, Some(who), &roles));
    say("fact").or_else(|| say("line"))
}
