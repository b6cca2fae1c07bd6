//! Rates and odds that the writer has given as a range, for the search to tune.

use super::{Mechanism, Odds, Rulebook, World};
use crate::error::Faults;

/// A number that the search may set anywhere in a range.
#[derive(Clone, Debug)]
pub(crate) struct Dial {
    /// Such as `mechanisms.strife` or `actions.bribe`.
    pub name: String,
    pub low: f64,
    pub high: f64,
}

impl Dial {
    /// What it is until it is tuned, and so what the rulebook is compiled with.
    pub fn middle(&self) -> f64 {
        self.low.midpoint(self.high)
    }

    /// The value that is `share` of the way along, to four figures so that people can read it.
    pub fn at(&self, share: f64) -> f64 {
        let value = self.low + share * (self.high - self.low);
        format!("{value:.3e}").parse().unwrap_or(value).clamp(self.low, self.high)
    }

    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

impl Rulebook {
    pub(super) fn add_mechanism_dials(&mut self, world: &World<'_>) {
        for mechanism in Mechanism::ALL {
            let range = world.mechanisms[mechanism].range;
            self.mechanism_dials[mechanism as usize] = range.map(|range| self.add_dial(mechanism.path(), range));
        }
    }

    fn add_dial(&mut self, name: String, range: [f32; 2]) -> usize {
        // By way of text, so that 0.1 does not become 0.10000000149.
        let [low, high] = range.map(|end| end.to_string().parse().unwrap_or_default());
        self.dials.push(Dial { name, low, high });
        self.dials.len() - 1
    }

    /// Odds of a number or a range up to `most`, multiplied by the rate of their `mechanism`. They have no leanings yet.
    pub(super) fn read_odds(
        &mut self,
        name: String,
        (written, most): (&[f32], f32),
        mechanism: Option<Mechanism>,
        world: &World<'_>,
        faults: &mut Faults,
    ) -> Odds {
        written.iter().for_each(|&odds| faults.require_range("odds", odds, 0.0, most));
        let (base, dial) = match *written {
            [low, high] if low < high => (low.midpoint(high), Some(self.add_dial(name, [low, high]))),
            [odds] => (odds, None),
            [low, high] if low == high => (low, None),
            _ => {
                faults.add("odds", "give one number, or [lowest, highest] for the search to tune");
                (0.0, None)
            }
        };
        Odds {
            base: base * mechanism.map_or(1.0, |mechanism| world.mechanisms.rate(mechanism)),
            dials: [dial, mechanism.and_then(|mechanism| self.mechanism_dials[mechanism as usize])],
            ..Odds::default()
        }
    }

    /// A copy with its dials set to `values`. What can happen stays the same, though it may never come up.
    pub fn with_dials(&self, values: &[f64]) -> Self {
        let factor = |dial: Option<usize>| {
            let turned = dial.and_then(|dial| Some(values.get(dial)? / self.dials[dial].middle()));
            turned.map_or(1.0, |factor| (factor as f32).max(f32::EPSILON))
        };
        let mut book = self.clone();
        for odds in book.chances.iter_mut().chain(book.rules.iter_mut().map(|rule| &mut rule.odds)) {
            odds.base *= odds.dials.into_iter().map(factor).product::<f32>();
        }
        for rule in book.rules.iter_mut().filter(|rule| rule.is_secret_by_chance) {
            rule.secrecy *= factor(self.mechanism_dials[Mechanism::Secrets as usize]);
        }
        book.household_rate *= factor(self.mechanism_dials[Mechanism::Households as usize]);
        book.fill_lotteries();
        book
    }
}
