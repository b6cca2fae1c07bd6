//! Estimates how good a search's leaders really were. A leader's own mean flatters it, since it leads by its luck, so
//! that is shrunk towards the mean of the newcomers that it came with, by how much of their spread is noise.

use serde::{Deserialize, Serialize};

use crate::evolve::Search;
use crate::stats;
use crate::world::Genome;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The first scores of each generation's newcomers.
    cohorts: Vec<Cohort>,
    /// By generation, the population's mean estimate.
    means: Vec<Option<f64>>,
    leaders: Vec<Leader>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Cohort {
    /// The least `Individual::id` that is of it.
    first_id: u64,
    size: usize,
    mean: f64,
    variance: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Leader {
    id: u64,
    genome: Genome,
    /// The generation in which it first led.
    since: usize,
    /// All that it ever had, even after it lost the lead.
    scores: Vec<f64>,
}

impl Ledger {
    /// Notes the generation that made `trials`, and took a search from `before` to `after`.
    pub fn note(&mut self, before: &Search<Genome>, trials: &[(Genome, f64)], after: &Search<Genome>) {
        let (generation, evaluations) = (before.history().len(), before.evaluations());
        let mut firsts = Vec::new();
        for (index, (genome, score)) in trials.iter().enumerate() {
            self.leaders
                .iter_mut()
                .filter(|leader| leader.genome == *genome)
                .for_each(|leader| leader.scores.push(*score));
            let is_again = index > 0 && trials[index - 1].0 == *genome
                || before.population().iter().any(|known| known.genome == *genome);
            firsts.extend((!is_again).then_some(*score));
        }
        let cohort = stats::mean(&firsts).map(|mean| Cohort {
            first_id: evaluations,
            size: firsts.len(),
            mean,
            variance: spread(&firsts) / (firsts.len() as f64 - 1.0).max(1.0),
        });
        self.cohorts.extend(cohort);
        if let Some(best) = after.best().filter(|best| self.leaders.iter().all(|leader| leader.id != best.id)) {
            self.leaders.push(Leader {
                id: best.id,
                genome: best.genome.clone(),
                since: generation,
                scores: best.scores.clone(),
            });
        }
        let noise = self.noise();
        let estimates: Vec<_> =
            after.population().iter().filter_map(|one| self.estimate(one.id, &one.scores, noise)).collect();
        self.means.resize(generation, None);
        self.means.push(stats::mean(&estimates));
    }

    /// The highest estimate of any that had led by this generation, and the population's mean then.
    pub fn estimates(&self, generation: usize) -> Option<[f64; 2]> {
        let (noise, leaders) = (self.noise(), self.leaders.iter().filter(|leader| leader.since <= generation));
        let best = leaders.filter_map(|leader| self.estimate(leader.id, &leader.scores, noise)).reduce(f64::max)?;
        Some([best, (*self.means.get(generation)?)?.min(best)])
    }

    /// The variance of one genome's scores. A first score is left out, since it was chosen for being high.
    fn noise(&self) -> Option<f64> {
        let later =
            || self.leaders.iter().filter_map(|leader| leader.scores.get(1..).filter(|scores| scores.len() > 1));
        let freedom: usize = later().map(|scores| scores.len() - 1).sum();
        (freedom > 0).then(|| later().map(spread).sum::<f64>() / freedom as f64)
    }

    fn estimate(&self, id: u64, scores: &[f64], noise: Option<f64>) -> Option<f64> {
        let cohort = self.cohorts.iter().rfind(|cohort| cohort.first_id <= id)?;
        let noise = noise.unwrap_or(cohort.variance / 2.0);
        // A variance from few scores is too rough to show that genomes do not differ at all.
        let signal = (cohort.variance - noise).max(noise / (cohort.size as f64).sqrt()) * scores.len() as f64;
        let trust = if signal + noise > 0.0 { signal / (signal + noise) } else { 1.0 };
        Some(cohort.mean + trust * (stats::mean(scores)? - cohort.mean))
    }
}

/// The sum of squared differences from the mean.
fn spread(values: &[f64]) -> f64 {
    let mean = stats::mean(values).unwrap_or(0.0);
    values.iter().map(|value| (value - mean).powi(2)).sum()
}
