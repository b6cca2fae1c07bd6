//! Chooses the temperaments and motives that events record, from a person's traits.

use super::World;
use super::life::HERITABLE;
use super::person::Trait;
use crate::chronicle::{Action, CharacterId, Detail};

/// Each trait, with the temperament recorded when it is high, and the one, if any, when it is low.
const TEMPERAMENTS: [(Trait, Detail, Option<Detail>); 12] = [
    (Trait::Wrath, Detail::HOT, Some(Detail::MILD)),
    (Trait::Greed, Detail::GRASPING, None),
    (Trait::Envy, Detail::ENVIOUS, None),
    (Trait::Pride, Detail::PROUD, None),
    (Trait::Loyalty, Detail::LOYAL, None),
    (Trait::Generosity, Detail::GENEROUS, None),
    (Trait::Courage, Detail::BOLD, Some(Detail::TIMID)),
    (Trait::Honesty, Detail::HONEST, Some(Detail::SLY)),
    (Trait::Mercy, Detail::GENTLE, Some(Detail::HARD)),
    (Trait::Passion, Detail::ARDENT, None),
    (Trait::Curiosity, Detail::CURIOUS, None),
    (Trait::Diligence, Detail::DILIGENT, Some(Detail::IDLE)),
];

impl World {
    /// Records the trait that stands out most. What a whole house shares stands out less.
    pub(super) fn mature(&mut self, who: CharacterId) {
        let profile = self.profiles[self[who].house.index() % self.profiles.len()];
        let marked = TEMPERAMENTS.into_iter().filter_map(|(quality, much, little)| {
            let shared = HERITABLE * (profile[quality as usize] as f32 - 0.5);
            let excess = self[who].has(quality) - 0.5 - 0.7 * shared;
            Some((excess.abs(), if excess > 0.0 { much } else { little? }))
        });
        let temperament = marked.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, detail)| detail);
        self.deed(who, Action::MATURE).detail(temperament).emit();
    }

    /// The motive that goes with the strongest of these traits in `who`.
    pub(super) fn strongest_motive(&self, who: CharacterId, motives: &[(Trait, Detail)]) -> Detail {
        let strongest = motives.iter().max_by_key(|(quality, _)| self[who].traits[*quality as usize]);
        strongest.map_or(Detail::PRIDE, |&(_, motive)| motive)
    }

    /// Why `who` would take what is `owner`'s.
    pub(super) fn why_take(&self, who: CharacterId, owner: CharacterId) -> Detail {
        if self[who].stores <= 1 {
            Detail::NEED
        } else if self[owner].stores > self[who].stores {
            self.strongest_motive(who, &[(Trait::Greed, Detail::GREED), (Trait::Envy, Detail::ENVY)])
        } else {
            Detail::GREED
        }
    }

    /// The motive for which `who` spares `foe`. `LOVE` means love of their own young child.
    pub(super) fn why_hold_back(&self, who: CharacterId, foe: CharacterId) -> Detail {
        if self.has_young_child(who) {
            Detail::LOVE
        } else if self.age(who) >= 55 {
            Detail::WEARINESS
        } else if self[who].has(Trait::Courage) < 0.4 && self.might(foe) > self.might(who) {
            Detail::FEAR
        } else {
            Detail::PITY
        }
    }

    pub(super) fn has_young_child(&self, who: CharacterId) -> bool {
        self.children(who).any(|child| self[child].is_alive() && self.age(child) < 10)
    }
}
