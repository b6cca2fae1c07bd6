//! How a model's next token is chosen.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    /// 0 always takes the likeliest token.
    pub temperature: f64,
    pub top_k: Option<u32>,
    pub top_p: f64,
    pub repetition_penalty: f64,
    pub max_tokens: u32,
}

impl Sampling {
    /// The settings as part of a cache key. `max_tokens` is left out, since it cannot change a finished text.
    pub(super) fn key(&self) -> String {
        format!("{} {} {} {}", self.temperature, self.top_k.unwrap_or(0), self.top_p, self.repetition_penalty)
    }

    /// The token that `draw`, from 0 up to 1, lands on. The steps run in the order that `transformers` uses:
    /// the penalty on every token `seen`, temperature, top-k, top-p.
    #[cfg(any(feature = "lm", test))]
    pub(super) fn choose(&self, logits: &[f32], seen: &[u32], draw: f64) -> u32 {
        let mut scores: Vec<(f64, u32)> = logits.iter().map(|&logit| f64::from(logit)).zip(0..).collect();
        for &token in seen {
            let logit = f64::from(logits[token as usize]);
            scores[token as usize].0 =
                if logit > 0.0 { logit / self.repetition_penalty } else { logit * self.repetition_penalty };
        }
        let best = scores.iter().fold(f64::NEG_INFINITY, |best, (score, _)| best.max(*score));
        let temperature = self.temperature.max(f64::MIN_POSITIVE);
        // Tokens this far behind are too unlikely ever to be drawn, and sorting them would be most of the work.
        scores.retain(|(score, _)| (score - best) / temperature > -30.0);
        scores.sort_unstable_by(|first, second| second.0.total_cmp(&first.0).then(first.1.cmp(&second.1)));
        scores.truncate(self.top_k.map_or(usize::MAX, |top_k| top_k as usize));
        let mut total = 0.0;
        for (score, _) in &mut scores {
            total += ((*score - best) / temperature).exp();
            *score = total;
        }
        scores.truncate(scores.partition_point(|(sum, _)| *sum < self.top_p * total) + 1);
        let target = draw * scores.last().map_or(0.0, |(sum, _)| *sum);
        scores.iter().find(|(sum, _)| *sum > target).map_or(0, |(_, token)| *token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PURE: Sampling =
        Sampling { temperature: 1.0, top_k: None, top_p: 1.0, repetition_penalty: 1.0, max_tokens: 1 };

    /// How many of 100 evenly spread draws land on each of four tokens, whose chances are 10, 40, 30 and 20%.
    fn counts(sampling: Sampling, seen: &[u32]) -> [usize; 4] {
        let logits = [1.0_f32, 4.0, 3.0, 2.0].map(f32::ln);
        let chosen = |step| sampling.choose(&logits, seen, (f64::from(step) + 0.5) / 100.0);
        [0, 1, 2, 3].map(|token| (0..100).filter(|&step| chosen(step) == token).count())
    }

    #[test]
    fn each_setting_reshapes_the_chances_as_defined() {
        assert_eq!(counts(PURE, &[]), [10, 40, 30, 20]);
        assert_eq!(counts(Sampling { top_k: Some(3), ..PURE }, &[]), [0, 44, 34, 22]);
        assert_eq!(counts(Sampling { top_p: 0.5, ..PURE }, &[]), [0, 57, 43, 0]);
        assert_eq!(counts(Sampling { temperature: 0.5, ..PURE }, &[]), [3, 53, 30, 14]);
        assert_eq!(counts(Sampling { temperature: 0.0, ..PURE }, &[]), [0, 100, 0, 0]);
        // Halving ln 4 gives ln 2, however often the token was seen.
        assert_eq!(counts(Sampling { repetition_penalty: 2.0, top_k: Some(3), ..PURE }, &[1, 1])[2], 43);
    }
}
