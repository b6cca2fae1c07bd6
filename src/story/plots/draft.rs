//! Words one case of a plot within a word limit.

use super::case::Case;
use super::writer::compose;
use crate::cast::Sentence;
use crate::chronicle::{CharacterId, EventId};
use crate::random;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::piece::Composed;
use crate::story::wording::render::{Renderer, View};

/// From this word limit up, a story has room for `{?room>1}` and a second plot.
const AMPLE_WORDS: usize = 200;

/// How much of a plot is told, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Extent {
    /// As `Ample`, followed by a second plot about the same people.
    WithSequel,
    /// The whole plot, with `{room}` at 2.
    Ample,
    /// The whole plot, with `{room}` at 1.
    Roomy,
    /// The whole plot, without the asides that `{?room}` guards.
    Plain,
    /// Without the opening line.
    Unopened,
    /// Without the opening line or the ending.
    Unended,
    /// Only the plot's one-line summary.
    Summary,
}

/// Everything that decides a draft of a case.
#[derive(Clone, Copy)]
pub(super) struct Recipe<'a> {
    pub who: CharacterId,
    pub sequel: Option<&'a Case<'a>>,
    pub is_secret: bool,
    pub seed: u64,
    pub extent: Extent,
    /// The trace of an earlier telling to follow, if any.
    pub earlier: &'a [u32],
}

/// One wording of a case, before names and pronouns are written in.
pub(super) struct Draft {
    pub sentences: Vec<Composed>,
    /// The marks (`{+proud}`) that its templates set.
    pub marks: Vec<String>,
    /// Those whose death or exile is part of the story.
    pub fated: Vec<CharacterId>,
    /// The events that its guards took into account.
    pub checked: Vec<EventId>,
    /// Its owner is confined, which its plot does not explain.
    pub ends_abruptly: bool,
    /// The wording that it used.
    pub usage: Usage,
    pub trace: Vec<u32>,
}

impl<'a> Recipe<'a> {
    pub fn new(who: CharacterId, sequel: Option<&'a Case<'a>>, is_secret: bool, seed: u64, words: usize) -> Self {
        let extent = match sequel {
            Some(_) if words >= AMPLE_WORDS => Extent::WithSequel,
            None if words >= AMPLE_WORDS => Extent::Ample,
            // One draft in four skips the optional asides, which would otherwise repeat too often in a large cast.
            _ if seed.is_multiple_of(4) => Extent::Plain,
            _ => Extent::Roomy,
        };
        Self { who, sequel, is_secret, seed, extent, earlier: &[] }
    }
}

/// The fullest draft within `words`, or else the shortest. Returns its recipe and its rendered sentences too.
pub(super) fn within<'a>(
    renderer: &Renderer<'_>,
    case: &Case<'_>,
    recipe: Recipe<'a>,
    words: usize,
    usage: &Usage,
) -> Option<(Recipe<'a>, Draft, Vec<Sentence>)> {
    use Extent::{Ample, Plain, Roomy, Summary, Unended, Unopened, WithSequel};
    let mut shortest = None;
    for extent in [WithSequel, Ample, Roomy, Plain, Unopened, Unended, Summary] {
        if extent < recipe.extent {
            continue;
        }
        let recipe = Recipe { extent, ..recipe };
        let composer = Composer::new(usage, random::stream(recipe.seed, "wording", 0));
        let Some(draft) = compose(renderer.history, case, &recipe, composer) else {
            if extent == WithSequel { continue } else { break }
        };
        let sentences = renderer.passage(View::About(recipe.who), draft.sentences.iter());
        let fits = count_words(&sentences) <= words;
        shortest = Some((recipe, draft, sentences));
        if fits {
            break;
        }
    }
    shortest
}

pub(super) fn count_words(sentences: &[Sentence]) -> usize {
    sentences.iter().map(|sentence| sentence.wording.text.split_whitespace().count()).sum()
}
