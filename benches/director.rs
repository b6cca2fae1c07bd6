//! How long a game waits for an offer: `cargo bench --bench director`.
//! Every offer is timed by itself, since a frame is lost to the slowest and not to the mean.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use bygones::director::{Director, Method, Options, Pool, Quest, Regiments, Rules};
use bygones::evolve::Random;
use bygones::evolve::rand::{RngExt, SeedableRng};
use hdrhistogram::Histogram;

struct Case {
    name: &'static str,
    quests: usize,
    /// How many others each quest lists as exclusions. With any, all the rules are on.
    exclusions: usize,
    options: Options,
    offers: u64,
    /// What the 99th percentile must stay under.
    budget_ms: f64,
}

fn anyone(random: &mut Random) -> Regiments {
    Regiments::new(random.random(), random.random(), random.random())
}

fn pool(case: &Case, random: &mut Random) -> bygones::Result<Pool> {
    let quest = |place: usize| {
        let quest =
            Quest::new(place.to_string(), anyone(random)).given_by(random.random_range(0..case.quests / 4).to_string());
        quest.excluding((0..case.exclusions).map(|_| random.random_range(0..case.quests).to_string()))
    };
    let mut rules = Rules::default();
    if case.exclusions > 0 {
        (rules.one_per_giver, rules.against_the_grain, rules.pinned) = (true, true, vec!["0".to_owned()]);
    }
    Pool::new((0..case.quests).map(quest), rules)
}

/// Microseconds for each offer, each to another player.
fn measure(case: &Case) -> bygones::Result<Histogram<u64>> {
    let random = &mut Random::seed_from_u64(1);
    let pool = pool(case, random)?;
    let mut times = Histogram::new(3).expect("three digits are allowed");
    for seed in 0..case.offers {
        let mut director = Director::new(pool.clone(), case.options, seed)?;
        director.act(anyone(random))?;
        let start = Instant::now();
        black_box(director.offer()?);
        times.record(start.elapsed().as_micros() as u64).expect("the histogram grows to fit");
    }
    Ok(times)
}

fn main() -> bygones::Result<ExitCode> {
    let usual = Options::default();
    let case = |name, quests, exclusions, options, offers, budget_ms| Case {
        name,
        quests,
        exclusions,
        options,
        offers,
        budget_ms,
    };
    let cases = [
        case("default", 300, 0, usual, 5000, 16.0),
        case("default", 10_000, 0, usual, 500, 100.0),
        case("every rule", 300, 3, usual, 5000, 16.0),
        case("every rule", 10_000, 3, usual, 500, 100.0),
        case("25 from a tangle", 300, 12, usual.at_least(25), 300, 100.0),
        case("paper, 3,000 x 150", 300, 0, usual.search(Method::Paper), 20, 1000.0),
    ];
    println!(
        "{:20}{:>7}{:>8}{:>10}{:>10}{:>10}{:>10}",
        "milliseconds", "quests", "offers", "p50", "p99", "max", "budget"
    );
    let mut within_budget = true;
    for case in &cases {
        let times = measure(case)?;
        let [p50, p99, max] = [0.5, 0.99, 1.0].map(|quantile| times.value_at_quantile(quantile) as f64 / 1000.0);
        let (Case { name, quests, offers, budget_ms, .. }, verdict) =
            (case, if p99 < case.budget_ms { "" } else { "  over" });
        println!("{name:20}{quests:7}{offers:8}{p50:10.3}{p99:10.3}{max:10.3}{budget_ms:10}{verdict}");
        within_budget &= p99 < case.budget_ms;
    }
    Ok(if within_budget { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
