//! A tuning's result, for people.

use std::path::Path;

use crate::english::count;
use crate::evolve::{Stop, Test, Verdict};
use crate::setting::Setting;
use crate::tuning::{Choice, Estimate, Tuned};

/// A score to about four digits.
pub(super) fn figure(score: f64) -> String {
    if score < 10.0 { format!("{score:.3}") } else { format!("{score:.1}") }
}

pub(in crate::cli) fn describe_estimate(estimate: &Estimate) -> String {
    let [mean, low, high] = [estimate.mean, estimate.low, estimate.high].map(figure);
    if low == high { mean } else { format!("{mean} (95% interval {low} to {high})") }
}

/// What was spent and what it scores, with the evidence of `--profiles auto`. Each line ends with a newline.
pub(in crate::cli) fn describe_search(tuned: &Tuned) -> String {
    let early = if tuned.stopped == Stop::Target { ", and stopped early with the goals met" } else { "" };
    let mut text = format!(
        "Tuned {} on {}{early}.\n",
        count(tuned.genome.profiles.len(), "profile"),
        count(tuned.simulations as usize, "world")
    );
    if let Some(unseen) = &tuned.unseen {
        text += &format!("Score on {} unseen worlds: {}.\n", unseen.worlds, describe_estimate(unseen));
    }
    text + &tuned.choice.as_ref().map(describe_choice).unwrap_or_default()
}

pub(super) fn describe(tuned: &Tuned, setting: &Setting, folder: &Path) -> String {
    let mut text = describe_search(tuned) + &describe_decisions(tuned) + "\n";
    let names = setting.world.allele_names();
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    text += &format!("{:width$}", "Profile");
    text.extend((1..=tuned.genome.profiles.len()).map(|number| format!("{number:>7}")));
    for (index, name) in names.iter().enumerate() {
        text += &format!("\n{name:width$}");
        text.extend(tuned.genome.profiles.iter().map(|profile| format!("{:>7.3}", profile[index])));
    }
    for (index, (dial, value)) in setting.world.dials().iter().zip(&tuned.genome.dials).enumerate() {
        text += &format!("{}{}: {value}", if index == 0 { "\n\n" } else { "\n" }, dial.name);
    }
    format!("{text}\n\nWrote profiles.json, history.csv and decisions.json in {}", folder.display())
}

fn describe_choice(choice: &Choice) -> String {
    let worlds = choice.candidates.first().map_or(0, |candidate| candidate.score.worlds);
    let omnibus = describe_p(choice.kruskal_wallis_p);
    let mut text =
        format!("\nThe winner for each number of profiles, on the same {worlds} worlds (Kruskal-Wallis {omnibus}):\n");
    for candidate in &choice.candidates {
        let standing = match (candidate.profiles == choice.best, candidate.worse) {
            (true, _) => "the best".to_owned(),
            (_, true) => format!("worse (Wilcoxon {})", describe_p(candidate.wilcoxon_p)),
            (_, false) => format!("not shown to be worse (Wilcoxon {})", describe_p(candidate.wilcoxon_p)),
        };
        text += &format!("  {}  {:<38}  {standing}\n", candidate.profiles, describe_estimate(&candidate.score));
    }
    format!("{text}Chose {}: the fewest not shown to be worse than the best.\n", choice.profiles)
}

fn describe_decisions(tuned: &Tuned) -> String {
    let decisions: Vec<_> = tuned
        .decisions
        .iter()
        .filter(|taken| taken.profiles == tuned.genome.profiles.len())
        .map(|taken| &taken.decision)
        .collect();
    let taken = |test| decisions.iter().filter(move |decision| decision.test == test);
    let dropped = |test| taken(test).filter(|decision| decision.verdict == Verdict::Dropped).count();
    let mut text = String::new();
    if taken(Test::WilcoxonRankSum).next().is_some() {
        let tests = count(taken(Test::WilcoxonRankSum).count(), "Wilcoxon rank-sum test");
        text += &format!("While breeding, {tests} dropped {}.\n", count(dropped(Test::WilcoxonRankSum), "contender"));
    }
    if let (Some(first), Some(last)) = (taken(Test::KruskalWallis).next(), taken(Test::KruskalWallis).next_back()) {
        let (finalists, out) = (first.candidates.len(), dropped(Test::WilcoxonSignedRank));
        let ending = if finalists - out > 1 { ", and the best mean won" } else { "" };
        text += &format!(
            "In the finals, Wilcoxon signed-rank tests dropped {out} of {finalists}{ending} (last Kruskal-Wallis {}).\n",
            describe_p(last.p),
        );
    }
    text
}

fn describe_p(p: Option<f64>) -> String {
    match p {
        None => "test: all tied".to_owned(),
        Some(p) if p < 0.001 => "p < 0.001".to_owned(),
        Some(p) => format!("p = {p:.3}"),
    }
}
