//! Tells a cast by plots: tells more lives than are needed, and then features the best.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Memory, Portraits, Teller};
use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;
use crate::parallel;
use crate::sift::Index;
use crate::story::beats::writer::BeatWriter;
use crate::story::plots::{Account, Life, Matter, Planner, Precedence};
use crate::story::wording::compose::Usage;
use crate::story::wording::render::Renderer;
use crate::story::{beats, ensemble};

/// Beyond the cast's size, at least and at most this many more lives are told, so that the best can be featured.
const SPARE_LIVES: (usize, usize) = (40, 200);
/// The bonus, in units of plot weight, for a life that one of the theme's beats also fits.
const BEAT_MERIT: f64 = 6.0;
/// The penalty for a character who is in exile.
const AWAY: f64 = 3.0;
/// A selection of more lives is not worth its memory.
const MOST_KEPT: usize = 1000;

type Lives = BTreeMap<CharacterId, Life>;

/// The cast before any edits. Choosing it is most of the work of a telling.
#[derive(Clone)]
pub(crate) struct Selection {
    people: Vec<CharacterId>,
    lives: Lives,
    matters: Vec<Matter>,
    precedence: Precedence,
    /// A trade's name can follow from edited pronouns, and is the one thing in which the edits could reach this.
    trades: Vec<Option<(String, EventId)>>,
}

impl Teller<'_> {
    /// The featured characters' portraits, the wording that they used, and what the unedited stories are about.
    pub(super) fn by_plots(
        &mut self,
        indexes: [&Index<'_>; 2],
        memory: &Memory,
    ) -> Result<(Portraits, [Usage; 2], Vec<Matter>)> {
        let (history, public, assignment) = (self.history, self.public, self.assignment);
        let mut kept = self.selection.take().filter(|kept| kept.trades == self.register.trades);
        // Drafts are judged with the names that they were given, so that renaming never rewords.
        let account = |history, index, asked| Account {
            renderer: Renderer { names: self.register.original(), ..self.register.renderer(history) },
            index,
            asked,
            authored: &assignment.things,
        };
        let (known, truth) = (
            account(public, indexes[1], &assignment.public_asked[..]),
            account(history, indexes[0], &assignment.asked[..]),
        );
        let has_beats = !history.theme.beats.is_empty();
        let beat_words = if has_beats { assignment.words / 3 } else { 0 };
        let truth = (!std::ptr::eq(history, public)).then_some(&truth);
        let mut planner = Planner::new(&known, truth, assignment.words - beat_words, self.earlier.as_ref());

        let (mut people, mut lives, matters) = match &self.earlier {
            Some(earlier) => {
                let lives = kept.as_ref().map(|kept| self.unedited(&kept.lives, memory));
                (earlier.portraits.keys().copied().collect(), lives.unwrap_or_default(), Vec::new())
            }
            None => self.select(&mut kept, &mut planner, indexes[0], memory)?,
        };
        people.extend(self.added(&people));
        self.tell_the_rest(&people, &mut lives, &mut planner)?;
        if self.earlier.is_some() && kept.is_none() && lives.len() <= MOST_KEPT {
            let (lives, precedence) = (self.unedited(&lives, memory), planner.precedence());
            let trades = self.register.trades.clone();
            kept = Some(Arc::new(Selection { people: Vec::new(), lives, matters: Vec::new(), precedence, trades }));
        }
        let episodes = [beats::find(public, indexes[1], &people)?, beats::find(history, indexes[0], &people)?];
        let mut beat_usage = Usage::default();
        let mut portraits = Vec::new();
        for (who, life) in people.into_iter().filter_map(|who| Some((who, lives.remove(&who)?))) {
            let mut portrait = life.portrait;
            self.retell(who, &mut portrait, memory, |seed, pinned| planner.tell_apart(who, seed, pinned).portrait);
            for (history, episodes, secret) in
                [(public, &episodes[0], false), (history, &episodes[1], true)].into_iter().filter(|_| has_beats)
            {
                // A beat's ending needs this much room to be chosen at all.
                let writer = BeatWriter {
                    history,
                    who,
                    episodes: &episodes[&who],
                    defining: &[],
                    words: beat_words.max(70),
                    earlier: self.earlier_beats(who, secret),
                };
                let (beats, used) = writer.portray(&beat_usage, assignment.seed, &self.edits.pinned(history, who));
                portrait.add_beats(beats, secret);
                beat_usage.absorb(&if secret { Usage::default() } else { used });
            }
            portraits.push((who, portrait));
        }
        let usage = [planner.public_usage, planner.usage];
        self.selection = kept;
        Ok((portraits, usage, matters))
    }

    /// Those of `lives` whose story on an earlier day no edit can have changed.
    fn unedited(&self, lives: &Lives, memory: &Memory) -> Lives {
        lives
            .iter()
            .filter(|(who, _)| !self.may_retell(**who, memory))
            .map(|(who, life)| (*who, life.clone()))
            .collect()
    }

    /// As `choose_cast`, from the selection that is `kept` if there is one. Otherwise this one is kept.
    fn select(
        &self,
        kept: &mut Option<Arc<Selection>>,
        planner: &mut Planner<'_>,
        index: &Index<'_>,
        memory: &Memory,
    ) -> Result<(Vec<CharacterId>, Lives, Vec<Matter>)> {
        if let Some(Selection { people, lives, matters, precedence, .. }) = kept.as_deref().cloned() {
            planner.resume(precedence);
            planner.consider(&Vec::from_iter(lives.keys().copied().filter(|&who| self.may_retell(who, memory))))?;
            return Ok((people, lives, matters));
        }
        let (people, lives, matters) = self.choose_cast(planner, index)?;
        *kept = (lives.len() <= MOST_KEPT).then(|| {
            let (precedence, trades) = (planner.precedence(), self.register.trades.clone());
            Arc::new(Selection {
                people: people.clone(),
                lives: lives.clone(),
                matters: matters.clone(),
                precedence,
                trades,
            })
        });
        Ok((people, lives, matters))
    }

    /// Whom to feature, all the lives that were told to decide that, and what those are about.
    fn choose_cast(
        &self,
        planner: &mut Planner<'_>,
        index: &Index<'_>,
    ) -> Result<(Vec<CharacterId>, Lives, Vec<Matter>)> {
        let (history, public, assignment, own) = (self.history, self.public, self.assignment, self.own());
        let size = assignment.size + assignment.size.clamp(SPARE_LIVES.0, SPARE_LIVES.1);
        let mut pool = ensemble::choose(public, size, &assignment.eligible, &own, &assignment.public_asked, &|who| {
            ensemble::worth(public, who)
        });
        planner.consider(&pool)?;
        let mut told = planner.tell_together(&pool, assignment.seed);
        let matters = told.iter_mut().flat_map(|(_, life)| std::mem::take(&mut life.matters)).collect();
        let mut lives: BTreeMap<_, _> = told.into_iter().collect();
        // Some characters meet a goal only through a secret, so the pool from the public history may lack them.
        for goal in &assignment.asked {
            let people = || {
                goal.matches
                    .iter()
                    .filter_map(|found| found.who)
                    .filter(|who| assignment.eligible.binary_search(who).is_ok())
            };
            let lacking = goal.needed.saturating_sub(people().filter(|who| lives.contains_key(who)).count());
            let more: BTreeSet<_> = people().filter(|who| !pool.contains(who)).take(lacking).collect();
            pool.extend(more);
        }
        self.tell_the_rest(&pool, &mut lives, planner)?;

        let episodes = beats::find(history, index, &Vec::from_iter(lives.keys().copied()))?;
        let merit = |who| {
            let merit: f64 = lives[&who].merit + if episodes[&who].is_empty() { 0.0 } else { BEAT_MERIT };
            // A game has less use for someone whom the player cannot meet.
            let merit = merit - if history.is_alive(who) && !history.is_here(who) { AWAY } else { 0.0 };
            // Squared, so that being somebody's relative does not outweigh having a story.
            merit.clamp(0.5, 1000.0).powi(2)
        };
        pool.retain(|who| !lives[who].portrait.backstory.is_empty() && !own.contains(who));
        let people = ensemble::choose(history, assignment.size, &pool, &own, &planner.asked_and_told(), &merit);
        Ok((people, lives, matters))
    }

    /// Tells those of `people` whom `lives` lacks, without effect on one another.
    fn tell_the_rest(&self, people: &[CharacterId], lives: &mut Lives, planner: &mut Planner<'_>) -> Result<()> {
        let rest: Vec<_> = people.iter().copied().filter(|who| !lives.contains_key(who)).collect();
        if !rest.is_empty() {
            planner.consider(&rest)?;
            let seed = self.assignment.seed;
            lives.extend(parallel::map(&rest, |&who| (who, planner.tell_apart(who, seed, &[]))));
        }
        Ok(())
    }
}
