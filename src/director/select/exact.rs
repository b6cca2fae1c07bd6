//! Branch and bound. The bound sorts quests into cliques, of which a set can hold one member each.

use super::{Board, Set, Task};

/// Costs closer than this are equal, so that the order of a sum decides nothing.
const TOLERANCE: f64 = 1e-12;

pub(super) struct Outcome {
    pub best: Option<Set>,
    /// Every set was tried or ruled out: `best` is the cheapest, or there is none.
    pub finished: bool,
}

/// Looks for a set cheaper than `known`, for about `steps` comparisons of quests.
pub(super) fn search(task: &Task, known: Option<Set>, steps: usize) -> Outcome {
    let to_beat = known.as_ref().map_or(f64::INFINITY, |set| task.cost(set) - TOLERANCE);
    let outcome = Outcome { best: known, finished: true };
    let board = Board::new(task.conflicts);
    let mut search = Search { task, board, taken: Vec::new(), to_beat, outcome, spent: 0, steps };
    if task.needs_contrary {
        search.around_each_contrary()
    } else {
        search.descend()
    }
    search.outcome
}

/// The state of the branch and bound.
struct Search<'a> {
    task: &'a Task<'a>,
    board: Board<'a>,
    taken: Set,
    /// The cost that a set must be below to become the best.
    to_beat: f64,
    outcome: Outcome,
    /// The work done so far. The search gives up once it passes `steps`.
    spent: usize,
    steps: usize,
}

/// Quests that all conflict with each other, the cheapest first.
struct Clique {
    leader: usize,
    quests: Vec<usize>,
    /// The group that they all belong to, if they do.
    group: Option<usize>,
}

impl Search<'_> {
    fn around_each_contrary(&mut self) {
        let Some(floor) = self.leaders(self.task.size - 1).map(|rest| self.task.cost(&rest)) else { return };
        for (place, candidate) in self.task.candidates.iter().enumerate().filter(|(_, each)| each.contrary) {
            if candidate.cost + floor >= self.to_beat || !self.outcome.finished {
                return;
            }
            self.try_and_ban(place);
        }
    }

    /// Finds the best way to fill up `taken`.
    fn descend(&mut self) {
        let mut banned = Vec::new();
        loop {
            if self.spent > self.steps {
                self.outcome.finished = false;
                break;
            }
            let Some(leaders) = self.leaders(self.task.size - self.taken.len()) else { break };
            let bound = self.task.cost(&self.taken) + self.task.cost(&leaders);
            if bound >= self.to_beat {
                break;
            }
            let Some(place) = self.first_in_conflict(&leaders) else {
                self.to_beat = bound - TOLERANCE;
                self.outcome.best = Some([&self.taken[..], &leaders].concat());
                break;
            };
            self.try_and_ban(place);
            banned.push(place);
        }
        banned.into_iter().for_each(|place| self.board.unban(self.task.candidates[place].quest));
    }

    /// Searches the sets that hold the candidate at `place`, and then rules it out.
    fn try_and_ban(&mut self, place: usize) {
        let quest = self.task.candidates[place].quest;
        self.spent += self.task.conflicts.exclusions[quest].len() / 4;
        self.board.take(quest);
        self.taken.push(place);
        self.descend();
        self.taken.pop();
        self.board.release(quest);
        self.board.ban(quest);
    }

    /// The cheapest member of each of the first `count` cliques: no `count` allowed quests cost less.
    fn leaders(&mut self, count: usize) -> Option<Set> {
        let conflicts = self.task.conflicts;
        let mut cliques: Vec<Clique> = Vec::with_capacity(count);
        for (place, candidate) in self.task.candidates.iter().enumerate() {
            if cliques.len() == count {
                break;
            }
            self.spent += 1;
            let (quest, group) = (candidate.quest, Some(conflicts.group(candidate.quest)));
            if !self.board.allows(quest) {
                continue;
            }
            let mut conflicts_with = |&member: &usize| {
                self.spent += 1;
                conflicts.between(quest, member)
            };
            match cliques
                .iter_mut()
                .find(|clique| clique.group == group || clique.quests.iter().all(&mut conflicts_with))
            {
                Some(clique) => {
                    clique.quests.push(quest);
                    clique.group = clique.group.filter(|_| clique.group == group);
                }
                None => cliques.push(Clique { leader: place, quests: vec![quest], group }),
            }
        }
        (cliques.len() == count).then(|| cliques.iter().map(|clique| clique.leader).collect())
    }

    fn first_in_conflict(&mut self, set: &[usize]) -> Option<usize> {
        let quest = |place: usize| self.task.candidates[place].quest;
        let found = set.iter().enumerate().find(|&(index, &place)| {
            self.spent += set.len() - index;
            set[index + 1..].iter().any(|&other| self.task.conflicts.between(quest(place), quest(other)))
        });
        found.map(|(_, &place)| place)
    }
}
