use rand::RngExt;

use super::*;
use crate::random;

struct Case {
    exclusions: Vec<Vec<usize>>,
    givers: Vec<usize>,
    candidates: Vec<Candidate>,
}

impl Case {
    /// Each pair of quests exclude each other with the chance `tangle`. The last quest is always contrary.
    fn new(quests: usize, tangle: f64, seed: u64) -> Self {
        let random = &mut random::stream(seed, "case", 0);
        let mut exclusions = vec![Vec::new(); quests];
        for (first, second) in (0..quests).flat_map(|first| (0..first).map(move |second| (first, second))) {
            if random.random::<f64>() < tangle {
                exclusions[first].push(second);
                exclusions[second].push(first);
            }
        }
        let givers = (0..quests).map(|_| random.random_range(0..quests)).collect();
        let mut costs: Vec<f64> = (0..quests).map(|_| random.random()).collect();
        costs.sort_by(f64::total_cmp);
        let mut contrary = |quest| quest + 1 == quests || random.random_range(0..5) == 0;
        let candidates =
            costs.iter().zip(0..).map(|(&cost, quest)| Candidate { quest, cost, contrary: contrary(quest) });
        Self { exclusions, givers, candidates: candidates.collect() }
    }

    fn task(&self, size: usize, all_rules: bool) -> Task<'_> {
        let conflicts = Conflicts { exclusions: &self.exclusions, givers: all_rules.then_some(&self.givers) };
        Task { conflicts, candidates: &self.candidates, size, needs_contrary: all_rules }
    }
}

fn is_allowed(task: &Task, set: &[usize]) -> bool {
    set.len() == task.size
        && (!task.needs_contrary || set.iter().any(|&place| task.candidates[place].contrary))
        && (0..set.len()).all(|index| set[..index].iter().all(|&other| !task.conflicts.between(set[index], other)))
}

#[test]
fn the_genetic_search_alone_finds_the_best_set_of_a_small_pool() {
    let (mut solvable, mut best) = (0, 0);
    for seed in 0..200 {
        let case = Case::new(14, 0.2, seed);
        let task = case.task(4, seed % 2 == 0);
        let masks = (0_u32..1 << 14).filter(|mask| mask.count_ones() == 4);
        let sets = masks.map(|mask| (0..14).filter(|place| mask >> place & 1 == 1).collect::<Vec<usize>>());
        let costs = sets.filter(|set| is_allowed(&task, set)).map(|set| task.cost(&set));
        let Some(least) = costs.reduce(f64::min) else { continue };
        let set = genetic::Sets::new(&task).evolve(None, seed);
        assert!(is_allowed(&task, &set), "seed {seed}");
        solvable += 1;
        best += usize::from(task.cost(&set) < least + 1e-9);
    }
    println!("the best set in {best} of {solvable} pools");
    assert!(solvable > 150 && best * 100 >= solvable * 98, "{best} of {solvable}");
}

#[test]
fn breeding_improves_on_a_branch_and_bound_that_ran_out_of_steps() {
    let (mut alone, mut bred, mut unsettled) = (0.0, 0.0, 0);
    for seed in 0..12 {
        let case = Case::new(300, 0.1, seed);
        let task = case.task(28, true);
        let greedy = genetic::Sets::new(&task).build(&[]);
        // It is given the breeding's share of the time too.
        let outcome = exact::search(&task, Some(greedy.clone()).filter(|set| set.len() == task.size), 2 * USUAL_STEPS);
        if outcome.finished {
            continue;
        }
        let set = task.attempt(seed).unwrap();
        assert!(is_allowed(&Task { size: set.len(), ..task }, &set), "seed {seed}");
        // A gap counts as the dearest quest that there could be.
        let cost = |set: &[usize]| task.cost(set) + (task.size - set.len()) as f64;
        (alone, bred, unsettled) = (alone + cost(&outcome.best.unwrap_or(greedy)), bred + cost(&set), unsettled + 1);
    }
    println!("{unsettled} of 12 pools unsettled; with breeding, {:.3} times the cost", bred / alone);
    assert!(unsettled > 6 && bred < alone);
}

#[test]
fn a_tangle_too_hard_to_settle_is_not_called_impossible() {
    let case = Case::new(300, 0.1, 1);
    assert_eq!(cheapest(&case.task(60, false), 1), Err(Failure::NotFound));
}
