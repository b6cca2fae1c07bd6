//! Odds that depend on temperament.

use indexmap::IndexMap;

use crate::error::Faults;
use crate::input::{find_name, unknown};

/// The traits of a profile, in order. A rulebook's own come after these.
pub(crate) const PROFILE_TRAITS: [&str; 12] = [
    "wrath",
    "greed",
    "envy",
    "pride",
    "loyalty",
    "generosity",
    "courage",
    "honesty",
    "mercy",
    "passion",
    "curiosity",
    "diligence",
];

/// One trait's pull on some odds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaning {
    /// Whose trait it is, as an index into the roles.
    pub role: usize,
    pub quality: usize,
    is_against: bool,
    /// The size of its weight, as a whole number below 3 and a rest of up to 1.
    weight: (u8, f32),
}

/// By a trait's level, what a weight of 1 multiplies by, and then one of -1. It is near 1 for an average person, and
/// steep, so that deeds gather in a few people.
static STEEP: [[f32; 2]; 256] = {
    const fn steep(level: f32) -> f32 {
        let excess = (level - 0.15).max(0.0) / 0.4;
        excess * excess
    }
    let (mut table, mut level) = ([[0.0; 2]; 256], 0);
    while level < table.len() {
        table[level] = [steep(level as f32 / 255.0), steep(1.0 - level as f32 / 255.0)];
        level += 1;
    }
    table
};

impl Leaning {
    /// `weight` is from -3 to 3.
    fn new(role: usize, quality: usize, weight: f32) -> Self {
        let whole = (weight.abs().ceil() - 1.0).max(0.0);
        Self { role, quality, is_against: weight < 0.0, weight: (whole as u8, weight.abs() - whole) }
    }

    /// The multiplier for someone with this `level` of the trait.
    #[inline]
    pub fn factor(self, level: u8) -> f32 {
        let (steep, (whole, rest)) = (STEEP[usize::from(level)][usize::from(self.is_against)], self.weight);
        [1.0, steep, steep * steep][usize::from(whole)] * (1.0 + rest * (steep - 1.0))
    }
}

/// A chance, and the traits that change it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Odds {
    pub base: f32,
    pub leanings: Vec<Leaning>,
    /// The most that temperament can multiply it by.
    pub greatest_factor: f32,
    /// Indexes of the dials that multiply `base`: its own, and its mechanism's.
    pub(super) dials: [Option<usize>; 2],
}

impl Odds {
    /// Adds the pull of traits. A key of `written` is a trait of the first of `roles`, or `role.trait`.
    pub(super) fn leaning(
        self,
        written: &IndexMap<String, f32>,
        roles: &[impl AsRef<str>],
        traits: &[String],
        faults: &mut Faults,
    ) -> Self {
        let mut leanings = Vec::new();
        for (key, &weight) in written {
            let (role, name) = key.split_once('.').map_or((None, key.as_str()), |(role, name)| (Some(role), name));
            let role = role.map_or(Ok(0), |role| find_name(role, roles).ok_or_else(|| unknown("role", role, roles)));
            let quality = find_name(name, traits).ok_or_else(|| unknown("trait", name, traits));
            faults.require_range(key, weight, -3.0, 3.0);
            match (role, quality) {
                (Ok(role), Ok(quality)) => leanings.push(Leaning::new(role, quality, weight.clamp(-3.0, 3.0))),
                (Err(message), _) | (_, Err(message)) => faults.add(key, message),
            }
        }
        let greatest_factor = leanings.iter().map(|leaning| leaning.factor(0).max(leaning.factor(u8::MAX))).product();
        Self { leanings, greatest_factor, ..self }
    }

    /// Whether only the first role's traits count.
    pub fn is_of_first_role(&self) -> bool {
        self.leanings.iter().all(|leaning| leaning.role == 0)
    }
}
