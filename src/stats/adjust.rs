//! Corrections for making many tests at once.

/// How [`adjust`] corrects p-values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Adjustment {
    /// Bounds the chance of any false finding, and never finds less than Bonferroni.
    Holm,
    /// Multiplies each p by the number of tests.
    Bonferroni,
    /// Bounds the expected share of findings that are false.
    BenjaminiHochberg,
}

/// The adjusted p-values, in the order given. A `None` stays one and does not count as a test.
pub fn adjust(p_values: &[Option<f64>], method: Adjustment) -> Vec<Option<f64>> {
    let mut rising: Vec<(usize, f64)> =
        p_values.iter().enumerate().filter_map(|(index, p)| Some((index, (*p)?))).collect();
    rising.sort_by(|a, b| a.1.total_cmp(&b.1));
    let tests = rising.len() as f64;
    match method {
        Adjustment::Bonferroni => rising.iter_mut().for_each(|(_, p)| *p *= tests),
        Adjustment::Holm => {
            let mut floor = 0.0_f64;
            for (smaller, (_, p)) in rising.iter_mut().enumerate() {
                floor = floor.max(*p * (tests - smaller as f64));
                *p = floor;
            }
        }
        Adjustment::BenjaminiHochberg => {
            let mut ceiling = 1.0_f64;
            for (smaller, (_, p)) in rising.iter_mut().enumerate().rev() {
                ceiling = ceiling.min(*p * tests / (smaller as f64 + 1.0));
                *p = ceiling;
            }
        }
    }
    let mut adjusted = vec![None; p_values.len()];
    for (index, p) in rising {
        adjusted[index] = Some(p.min(1.0));
    }
    adjusted
}
