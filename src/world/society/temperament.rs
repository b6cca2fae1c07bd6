//! A rulebook's own traits, and the temperaments and motives that events record.

use rand::{Rng, RngExt};

use super::World;
use super::life::HERITABLE;
use super::person::Trait;
use crate::chronicle::{Action, CharacterId, Detail};
use crate::world::ALLELES;

/// About a fifth of people have more of a trait than this.
pub(super) const MARKED: f32 = 0.68;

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
        let profile = self.genome.profile_of(self[who].house.index());
        let marked = TEMPERAMENTS.into_iter().filter_map(|(quality, much, little)| {
            let shared = HERITABLE * (profile[quality as usize] as f32 - 0.5);
            let excess = self[who].has(quality) - 0.5 - 0.7 * shared;
            Some((excess.abs(), if excess > 0.0 { much } else { little? }))
        });
        let temperament = marked.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, detail)| detail);
        self.deed(who, Action::MATURE).detail(temperament).emit();
        self.mark_own_traits(who);
    }

    /// Makes the trait that `temperament` names stand out in `who`.
    pub(super) fn give_temperament(&mut self, who: CharacterId, temperament: Detail) {
        for (quality, much, little) in TEMPERAMENTS {
            let level = &mut self[who].traits[quality as usize];
            if temperament == much {
                *level = (*level).max(200);
            } else if Some(temperament) == little {
                *level = (*level).min(55);
            }
        }
    }

    /// Each trait of a rulebook's own is drawn by chance, and pulled by the profile's traits that it follows.
    pub(super) fn draw_own_traits(&mut self, who: CharacterId) {
        for index in 0..self.book.traits.len() {
            let follows = &self.book.traits[index].follows;
            let pull: f32 = follows.iter().map(|&(quality, weight)| weight * (self[who].level(quality) - 0.5)).sum();
            let luck = (self.random.random::<f32>() + self.random.random::<f32>()) / 2.0;
            self[who].extra_mut().traits.push(((luck + pull / 2.0) * 255.0) as u8);
        }
    }

    pub(super) fn inherit_own_traits(&mut self, child: CharacterId, parents: [CharacterId; 2]) {
        for index in 0..self.book.traits.len() {
            let (parent, share, quality) = (self.choose(&parents), self.book.traits[index].inherited, ALLELES + index);
            let level = share * self[parent].level(quality) + (1.0 - share) * self[child].level(quality);
            self[child].extra_mut().traits[index] = (level * 255.0) as u8;
        }
    }

    fn mark_own_traits(&mut self, who: CharacterId) {
        for index in 0..self.book.traits.len() {
            let ([low, high], level) = (self.book.traits[index].marks, self[who].level(ALLELES + index));
            if let Some(state) = low.filter(|_| level < 1.0 - MARKED).or(high.filter(|_| level > MARKED)) {
                self.enter_state(who, state, None, None, None);
            }
        }
    }

    /// The one of `motives` that best fits `who`, who acts on `other`. One that the engine does not know fits by chance.
    pub(super) fn fittest_motive(
        &mut self,
        who: CharacterId,
        other: CharacterId,
        motives: &[Detail],
    ) -> Option<Detail> {
        let luck = if motives.len() > 1 { self.random.next_u32() } else { 0 };
        let has = |quality| self[who].has(quality);
        let fit = |motive: Detail| match motive {
            Detail::NEED => f32::from(u8::from(self[who].stores <= 1)),
            Detail::GREED => has(Trait::Greed),
            Detail::ENVY if self[other].stores > self[who].stores => has(Trait::Envy),
            Detail::ENVY => has(Trait::Envy) / 4.0,
            Detail::SPITE => {
                if self.is_at_odds(who, other) {
                    0.9
                } else {
                    has(Trait::Wrath) / 2.0
                }
            }
            Detail::PRIDE | Detail::AMBITION => has(Trait::Pride),
            Detail::FEAR => 1.0 - has(Trait::Courage),
            Detail::LOVE => has(Trait::Passion),
            Detail::DUTY | Detail::GRATITUDE => has(Trait::Loyalty),
            Detail::PITY => has(Trait::Mercy),
            Detail::GUILT | Detail::HONESTY => has(Trait::Honesty),
            Detail::ANGER => has(Trait::Wrath),
            Detail::WEARINESS => self.age(who) as f32 / 100.0,
            Detail::HASTE => 1.0 - has(Trait::Diligence),
            _ => 0.2 + 0.6 * (luck.rotate_left(u32::from(motive.0) * 8) & 0xff) as f32 / 255.0,
        };
        motives.iter().copied().max_by(|&first, &second| fit(first).total_cmp(&fit(second)))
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
