//! Makes one offer: gives each open quest a cost, and finds the cheapest set that the rules allow.

use std::fmt::Display;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::options::MAX_OFFER;
use super::select::{self, Board, Candidate, Conflicts, Failure, Task};
use super::{Method, Options, Pool, Regiments, paper, variety};
use crate::error::{Error, Result};

/// What the rule `varied` adds to the cost of a quest whose kind was played lately, and of one like a cheaper quest. Both
/// are above any other cost, so such a quest is offered only for want of another.
const PLAYED_LATELY: f64 = 1e6;
const REPEATED: f64 = 1e7;

/// The quests to show a player.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Offer {
    /// Their ids, the nearest to the player first.
    pub quests: Vec<String>,
    /// Their mean [distance](Regiments::distance) from the player. It is `None` if there are no quests,
    /// or if the player has yet to act, when the offer is spread over the three regiments.
    pub distance: Option<f64>,
}

/// How much two sets differ, from 0 for the same members to 1 for none in common: the paper's Eq. 2.
///
/// ```
/// assert_eq!(bygones::director::diversity(&["duel", "hunt"], &["duel", "truce", "vigil", "wake"]), 0.625);
/// assert_eq!(bygones::director::diversity(&["duel"], &["duel", "duel"]), 0.0);
/// ```
pub fn diversity<T: Eq + std::hash::Hash>(first: &[T], second: &[T]) -> f64 {
    let [first, second] = [first, second].map(FxHashSet::from_iter);
    if first.is_empty() || second.is_empty() {
        return f64::from(first.len() != second.len());
    }
    let shared = first.intersection(&second).count() as f64;
    1.0 - (shared / first.len() as f64 + shared / second.len() as f64) / 2.0
}

/// Everything that decides one offer. Quests are given as indexes into the pool.
pub(super) struct Request<'a> {
    pub pool: &'a Pool,
    /// The quests that could be offered now.
    pub open: Vec<usize>,
    pub player: Option<Regiments>,
    pub options: Options,
    pub seed: u64,
    /// The kinds of the latest quests that the player played.
    pub recent: Vec<&'a str>,
}

pub(super) fn unmet(wanted: usize, reason: impl Display, fix: &str) -> Error {
    Error::input(format!("cannot offer {wanted}: {reason}; ask for fewer, allow fewer with `relax`, or {fix}"))
}

pub(super) fn make(request: &Request) -> Result<Offer> {
    let Request { pool, options, .. } = request;
    let links = pool.links();
    let givers = pool.rules().one_per_giver.then_some(&links.givers[..]);
    let conflicts = Conflicts { exclusions: &links.exclusions, givers };
    let (mut chosen, mut candidates) = request.pin(conflicts)?;
    let needs_contrary = request.needs_contrary(&chosen, &candidates)?;
    let room = |size: usize| size.saturating_sub(chosen.len()).max(needs_contrary.into());

    let (size, relax) = match options.search {
        Method::Default => {
            request.vary(&mut candidates, room(options.at_least), needs_contrary);
            if pool.rules().varied {
                request.avoid_repeats(&mut candidates, &chosen);
            }
            (room(options.at_least), options.relax)
        }
        Method::Paper => (room(request.favour_the_papers(&mut candidates)?), true),
    };
    sort(&mut candidates);
    let mut task = Task { conflicts, candidates: &candidates, size, needs_contrary };
    let found = if relax {
        select::as_many_as_fit(&mut task, request.seed)
    } else {
        select::cheapest(&task, request.seed).map_err(|failure| request.explain(failure, &task, chosen.len()))?
    };
    chosen.extend(found);

    chosen.sort_by(|&first, &second| request.cost(first).total_cmp(&request.cost(second)).then(first.cmp(&second)));
    let total: f64 = chosen.iter().map(|&quest| request.cost(quest)).sum();
    Ok(Offer {
        distance: (request.player.is_some() && !chosen.is_empty()).then(|| total / chosen.len() as f64),
        quests: chosen.iter().map(|&quest| pool.quests()[quest].id.clone()).collect(),
    })
}

/// Equals keep their order: the pool's, or that of the draw.
fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by(|first, second| first.cost.total_cmp(&second.cost));
}

impl Request<'_> {
    fn regiments(&self, quest: usize) -> Regiments {
        self.pool.quests()[quest].regiments
    }

    /// A quest's distance from the player or, if they have yet to act, from a quest wholly of its strongest regiment.
    fn cost(&self, quest: usize) -> f64 {
        let regiments = self.regiments(quest);
        let pure = || Regiments::from_fn(|each| f64::from(each == regiments.strongest()));
        regiments.distance(self.player.unwrap_or_else(pure))
    }

    /// The player's leaning, if they have one and the rule `against_the_grain` is on.
    fn grain(&self) -> Option<Regiments> {
        self.player.filter(|player| self.pool.rules().against_the_grain && player.leans())
    }

    fn is_contrary(&self, quest: usize) -> bool {
        self.grain().is_some_and(|player| self.regiments(quest).goes_against(player))
    }

    /// The open quests that are pinned, and those that can be offered beside them.
    fn pin(&self, conflicts: Conflicts) -> Result<(Vec<usize>, Vec<Candidate>)> {
        let (mut board, mut pinned) = (Board::new(conflicts), Vec::new());
        let id = |quest: usize| &self.pool.quests()[quest].id;
        for &quest in self.open.iter().filter(|&&quest| self.pool.is_pinned(quest)) {
            if !board.allows(quest) {
                let other = pinned.iter().copied().find(|&other| conflicts.between(quest, other)).unwrap_or(quest);
                let same_giver = conflicts.group(quest) == conflicts.group(other);
                let reason = if same_giver { "have one giver, who may offer only one" } else { "exclude each other" };
                let (first, second) = (id(other), id(quest));
                return Err(Error::input(format!("the pinned quests `{first}` and `{second}` {reason}; unpin one")));
            }
            board.take(quest);
            pinned.push(quest);
        }
        let others = self.open.iter().copied().filter(|&quest| board.allows(quest));
        let candidates =
            others.map(|quest| Candidate { quest, cost: self.cost(quest), contrary: self.is_contrary(quest) });
        Ok((pinned, candidates.collect()))
    }

    /// Whether one of the candidates must go against the grain.
    fn needs_contrary(&self, pinned: &[usize], candidates: &[Candidate]) -> Result<bool> {
        let unmet = self.grain().filter(|_| !pinned.iter().any(|&quest| self.is_contrary(quest)));
        let Some(player) = unmet else { return Ok(false) };
        let possible = candidates.iter().any(|candidate| candidate.contrary);
        if possible || self.options.relax {
            return Ok(possible);
        }
        let weights = player.weights();
        let weakest = (0..3).filter(|&each| weights.iter().all(|&other| weights[each] <= other));
        let weakest = weakest.map(|each| Regiments::NAMES[each]).collect::<Vec<_>>().join(" or ");
        let beside = if pinned.is_empty() { "" } else { " that can go beside the pinned ones" };
        Err(Error::input(format!(
            "cannot offer a quest against the player's grain: no open quest{beside} is mainly {weakest}; \
             add one, drop the rule, or do without by `relax`"
        )))
    }

    /// Adds variety by swapping costs among near quests, separately for each kind of quest that the offer must hold.
    fn vary(&self, candidates: &mut Vec<Candidate>, size: usize, needs_contrary: bool) {
        sort(candidates);
        let mut kinds: [Vec<Candidate>; 3] = Default::default();
        for candidate in candidates.drain(..) {
            let kind = match self.player {
                Some(_) => usize::from(needs_contrary && candidate.contrary),
                None => self.regiments(candidate.quest).strongest(),
            };
            kinds[kind].push(candidate);
        }
        let slots = match self.player {
            Some(_) => [size - usize::from(needs_contrary), 1, 0],
            None => [size.div_ceil(3); 3],
        };
        for (mut kind, slots) in kinds.into_iter().zip(slots) {
            variety::shuffle(&mut kind, slots, self.options.variety, self.seed);
            if self.player.is_none() {
                // Adding the rank spreads the offer: each regiment's best is cheaper than any regiment's second best.
                kind.iter_mut().zip(0_u32..).for_each(|(candidate, rank)| candidate.cost += f64::from(rank));
            }
            candidates.append(&mut kind);
        }
    }

    fn avoid_repeats(&self, candidates: &mut [Candidate], pinned: &[usize]) {
        let marks = |quest: usize| ["kind", "name"].map(|field| Some((field, self.pool.quests()[quest].text(field)?)));
        let mut seen: FxHashSet<_> = pinned.iter().flat_map(|&quest| marks(quest)).flatten().collect();
        sort(candidates);
        for candidate in candidates {
            let marks = marks(candidate.quest);
            if marks.iter().flatten().any(|mark| seen.contains(mark)) {
                candidate.cost += REPEATED;
                continue;
            }
            seen.extend(marks.into_iter().flatten());
            if marks[0].is_some_and(|(_, kind)| self.recent.contains(&kind)) {
                candidate.cost += PLAYED_LATELY;
            }
        }
    }

    /// Runs the paper's search, makes its picks the cheapest, and gives their number.
    /// The paper has no rules about a whole set, so a pick gives way only where it would break one.
    fn favour_the_papers(&self, candidates: &mut [Candidate]) -> Result<usize> {
        if self.open.is_empty() && !self.options.relax {
            return Err(Error::input("no quest is open; add quests, or allow an empty offer with `relax`"));
        }
        if self.open.len() < paper::FEWEST_QUESTS {
            return Ok(self.open.len());
        }
        let problem = paper::Sets::new(self.open.iter().map(|&quest| self.cost(quest)).collect(), &self.options)?;
        let mut search = problem.search(self.seed);
        search.run(&problem);
        let picks = search.best().into_iter().flat_map(|best| &best.genome);
        let picks: FxHashSet<usize> = picks.map(|&pick| self.open[pick as usize]).collect();
        for candidate in candidates.iter_mut().filter(|candidate| picks.contains(&candidate.quest)) {
            candidate.cost -= 2.0;
        }
        Ok(picks.len().min(MAX_OFFER))
    }

    fn explain(&self, failure: Failure, task: &Task, pinned: usize) -> Error {
        let wanted = task.size + pinned;
        let (others, givers) = (task.candidates.len(), task.groups());
        if others < task.size {
            let reason = format!("the {pinned} pinned leave room for {others} of the other open quests");
            return unmet(wanted, reason, "unpin some");
        }
        if givers < task.size {
            let reason = format!("each giver may offer one quest, and only {} can", givers + pinned);
            return unmet(wanted, reason, "drop that rule");
        }
        let rules = [
            (true, "the exclusions"),
            (task.conflicts.givers.is_some(), " and one quest a giver"),
            (task.needs_contrary, " and one against the grain"),
            (pinned > 0, " and the pinned quests"),
        ];
        let rules: String = rules.iter().filter(|(applies, _)| *applies).map(|(_, rule)| *rule).collect();
        let open = self.open.len();
        let reason = match failure {
            Failure::Impossible => format!("no {wanted} of the {open} open quests fit together under {rules}"),
            Failure::NotFound => format!("a long search found no {wanted} open quests that fit together under {rules}"),
        };
        unmet(wanted, reason, "loosen those rules")
    }
}
