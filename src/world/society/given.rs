//! Deeds that a game or a game master gives: whether one can be done, and doing it. The world answers it as its own.

use super::deeds::Deed;
use super::person::{Feeling, Status};
use super::{ADULT_AGE, World};
use crate::chronicle::{Action, CharacterId, Detail, EventId, GroupId, ItemId, Sink};
use crate::rulebook::YEAR;
use crate::script::Staging;

const PLAYERS_AGE: i32 = 30 * YEAR;
const ROLES: [&str; 3] = ["subject", "object", "indirect"];

/// The field of a deed that makes it impossible, and why.
pub(crate) type Refusal = (&'static str, String);
/// Gives what a message calls someone.
type Name<'a> = &'a dyn Fn(CharacterId) -> String;

impl World {
    pub fn admit_player(&mut self, sink: &mut impl Sink) -> CharacterId {
        let house = self.add_house();
        let player = self.create_person(self.grid.cell(0, 0), false, self.day - PLAYERS_AGE, house);
        self[player].status = Status::Visiting;
        let arrival = self.deed(player, Action::ARRIVE).detail(Detail::PLAYER);
        arrival.with(|event| (event.age, event.authored) = (PLAYERS_AGE as u16, true)).emit();
        self.answer_and_flush(sink);
        player
    }

    /// Does `deed` today, with all that follows at once. A refusal changes nothing.
    pub fn enact(&mut self, mut deed: Deed, name: Name<'_>, sink: &mut impl Sink) -> Result<EventId, Refusal> {
        let staging = self.check_action(&deed)?;
        self.check_people(&deed, &staging, name)?;
        self.check_bonds(&deed, name)?;
        deed.item = self.item_of(&deed, name)?;
        self.find_secret(&mut deed, &staging, name)?;
        self.lead_up_to(&mut deed);
        let done = match deed.people {
            [Some(first), Some(second), _] if deed.action == Action::MARRY => {
                self.wed(first, second, None);
                self[first].spouse.map(|(_, wedding)| wedding)
            }
            _ => self.perform_deed(deed),
        };
        let Some((id, event)) = done.and_then(|id| Some((id, self.recent_mut(id)?))) else {
            return Err((
                "detail",
                "this is so already, or needs a group that they are not in; remove the deed".into(),
            ));
        };
        event.authored = true;
        self.answer_and_flush(sink);
        Ok(id)
    }

    /// Each feeling of `who` towards `other`, with its heat and what began it.
    pub fn feelings(&self, who: CharacterId, other: CharacterId) -> impl Iterator<Item = (Feeling, u8, EventId)> {
        let ties = self[who].ties.iter().flatten().filter(move |tie| tie.other == other);
        let lasting = ties.filter(move |tie| tie.feeling != Feeling::Grudge || !self.was_settled(who, **tie));
        lasting.map(|tie| (tie.feeling, tie.heat, tie.since))
    }

    /// Those of the living who bear `other` a bitter grudge.
    pub fn enemies_of(&self, other: CharacterId) -> Vec<CharacterId> {
        let is_bitter = |(feeling, heat, _)| feeling == Feeling::Grudge && heat >= super::BITTER;
        let is_enemy = |&who: &CharacterId| self[who].is_alive() && self.feelings(who, other).any(is_bitter);
        let mut enemies: Vec<_> = self.living.iter().copied().filter(is_enemy).collect();
        enemies.sort_unstable();
        enemies
    }

    /// Which of the groups of its kind `group` is, counting from 0.
    pub fn number_of(&self, group: GroupId) -> Option<usize> {
        let kind = self.rules.groups.get(group.index())?.kind;
        Some(self.rules.groups[..group.index()].iter().filter(|earlier| earlier.kind == kind).count())
    }

    fn answer_and_flush(&mut self, sink: &mut impl Sink) {
        self.renew_allowance();
        self.react(&self.book.clone());
        self.flush(sink);
    }

    fn check_action(&self, deed: &Deed) -> Result<Staging, Refusal> {
        let action = self.book.vocabulary.action_name(deed.action);
        if !self.emits(deed.action) && deed.action != Action::FEEL {
            return Err((
                "action",
                format!("this world's setting rules out `{action}`, or switches it off; use another action"),
            ));
        }
        let Some(staging) = Staging::of(deed.action, deed.detail, &self.book) else {
            return Err((
                "action",
                format!("`{action}` only ever follows from other events; give the deed that leads to it"),
            ));
        };
        if deed.detail.is_none() && (deed.action == Action::FEEL || deed.action.is_of_a_standing()) {
            return Err(("action", format!("`{action}` needs a `detail` that says what; add one")));
        }
        if deed.secret == Some(true) && !staging.may_be_secret && !staging.is_about_a_secret {
            return Err(("secret", format!("`{action}` cannot be kept secret; remove this")));
        }
        if deed.about.is_some() && !staging.is_about_a_secret {
            return Err(("about", format!("`{action}` is not about a secret; call this `cause`")));
        }
        match [("cause", deed.cause), ("about", deed.about)]
            .into_iter()
            .find(|(_, id)| *id >= Some(EventId::new(self.flushed)))
        {
            Some((field, _)) => {
                Err((field, format!("there is no such event; the last is {}", self.flushed.saturating_sub(1))))
            }
            None => Ok(staging),
        }
    }

    fn check_people(&self, deed: &Deed, staging: &Staging, name: Name<'_>) -> Result<(), Refusal> {
        use Action as A;
        let (action, word) = (deed.action, self.book.vocabulary.action_name(deed.action));
        for (role, (field, who)) in ROLES.into_iter().zip(deed.people).enumerate() {
            let Some(who) = who else {
                if role < staging.people {
                    return Err(("action", format!("`{word}` lacks its `{field}`; add one")));
                }
                continue;
            };
            let may_be_dead = [false, action.reaches_the_dead(), action == A::VOW][role];
            let must_be_here =
                matches!(action, A::MARRY | A::COURT | A::STRAY | A::JOIN | A::BECOME | A::EXILE | A::SICKEN);
            let is_away = matches!(self[who].status, Status::Exiled(..) | Status::Gone(_));
            let least_age = if action == A::DIE && !self.may_die(who) { ADULT_AGE } else { staging.least_ages[role] };
            let fault = if role >= staging.people && (action, role) != (A::RECONCILE, 2) {
                let whose =
                    if staging.people == 1 { ", and make them the `subject` if it is they who do it" } else { "" };
                return Err((field, format!("`{word}` has nobody in this place; remove it{whose}")));
            } else if deed.people[..role].contains(&Some(who)) {
                "is in this deed already".to_owned()
            } else if !self[who].is_alive() && !may_be_dead {
                "is dead".to_owned()
            } else if self[who].is_alive() && (action, role) == (A::MOURN, 1) {
                "is alive".to_owned()
            } else if is_away && must_be_here {
                "has left town".to_owned()
            } else if !is_away && action == A::RETURN {
                "has not left town".to_owned()
            } else if self[who].status == Status::Visiting && action == A::EXILE {
                "comes and goes freely".to_owned()
            } else if self[who].is_alive() && self.age(who) < least_age {
                format!("is {}, and nobody under {least_age} has this part in `{word}`", self.age(who))
            } else {
                continue;
            };
            return Err((field, format!("{} {fault}; name someone else", name(who))));
        }
        Ok(())
    }

    fn check_bonds(&self, deed: &Deed, name: Name<'_>) -> Result<(), Refusal> {
        let [Some(who), Some(other), _] = deed.people else { return Ok(()) };
        let lovers = deed.lovers(&self.book).filter(|_| deed.action != Action::FEEL);
        let married = [who, other].into_iter().find(|&one| self[one].spouse.is_some());
        let fault = match (deed.action, married) {
            _ if let Some([first, second]) = lovers.filter(|&[first, second]| self.shares_blood(first, second)) => {
                format!("{} and {} are close kin", name(first), name(second))
            }
            (Action::MARRY, Some(married)) => format!("{} is married already", name(married)),
            (Action::STRAY, _) if self.spouse(who) != Some(other) => {
                format!("{} is not married to {}", name(who), name(other))
            }
            _ => return Ok(()),
        };
        Err(("object", format!("{fault}; name someone else")))
    }

    /// The item that changes hands: the deed's own, or else the only one that could.
    fn item_of(&self, deed: &Deed, name: Name<'_>) -> Result<Option<ItemId>, Refusal> {
        let (holder, usual) = match (deed.action, deed.people) {
            (Action::GIVE, [Some(who), ..]) => (who, self[who].heirloom),
            (Action::RECOVER, [_, Some(other), _]) => (other, self[other].heirloom),
            (Action::STEAL, [_, Some(other), _]) if deed.item.is_some() => (other, None),
            _ if deed.item.is_some() => {
                return Err(("item", "only `steal`, `give` and `recover` take one; remove it".into()));
            }
            _ => return Ok(None),
        };
        let is_held =
            |item: &ItemId| self.heirlooms.get(item.index()).is_some_and(|heirloom| heirloom.holder == Some(holder));
        let lacks = || ("item", format!("{} has no such thing; name an item that they hold", name(holder)));
        deed.item.or(usual).filter(is_held).map(Some).ok_or_else(lacks)
    }

    /// Settles which secret a deed is `about`. By default it is the latest of whoever must have done it.
    fn find_secret(&self, deed: &mut Deed, staging: &Staging, name: Name<'_>) -> Result<(), Refusal> {
        use Action as A;
        if !staging.is_about_a_secret {
            return Ok(());
        }
        let culprit = deed.people[usize::from(!matches!(deed.action, A::CONFESS | A::CONFIDE | A::DENY))];
        let found = match deed.about {
            Some(about) => self.secret_of(self.secret_behind(about)).map(|index| &self.secrets[index as usize]),
            None if deed.action == A::FORGIVE => None,
            None => self.secrets.iter().rfind(|secret| !secret.public && Some(secret.wrong.doer) == culprit),
        };
        let Some(wrong) = found.filter(|secret| !secret.public).map(|secret| secret.wrong) else {
            return match (deed.about, culprit) {
                _ if matches!(deed.action, A::FORGIVE | A::CONFRONT) => {
                    deed.cause = deed.about.take().or(deed.cause);
                    Ok(())
                }
                (Some(about), _) => Err((
                    "about",
                    format!(
                        "event {} is no secret that others can act on; name a wrong that is still hidden",
                        about.index()
                    ),
                )),
                (None, Some(who)) if deed.action != A::ACCUSE => {
                    Err(("action", format!("{} has done nothing in secret; use another action", name(who))))
                }
                (None, _) => Err(("action", "this needs an `about`; add the id of the secret event".to_owned())),
            };
        };
        let is_guilty = culprit == Some(wrong.doer);
        if deed.action == A::ACCUSE && is_guilty {
            deed.action = A::REVEAL;
        } else if !is_guilty && !matches!(deed.action, A::ACCUSE | A::WITNESS | A::CONFIDE) {
            return Err(("about", format!("it was {} who did that; name them, or another secret", name(wrong.doer))));
        }
        (deed.about, deed.secret) = (Some(wrong.deed), Some(true));
        Ok(())
    }

    /// Supplies what a deed cannot do without: a place, a fight before a killing, the finding out of a secret.
    fn lead_up_to(&mut self, deed: &mut Deed) {
        let [Some(who), other, _] = deed.people else { return };
        if let Some(other) = other.filter(|_| self[who].status == Status::Visiting) {
            // Witnesses are sought around the doer.
            self[who].cell = self[other].cell;
            deed.place.get_or_insert(self.place_of(other));
        }
        let grudge =
            other.and_then(|other| self[who].tie(other, Feeling::Grudge).or(self[other].tie(who, Feeling::Grudge)));
        match (deed.action, other) {
            (Action::KILL, Some(victim)) => {
                let (is_secret, place) =
                    (*deed.secret.get_or_insert(false), deed.place.unwrap_or(self.place_of(victim)));
                if deed.cause.is_none() {
                    let attack = self.deed(who, Action::ATTACK).to(victim).at(place).secretly(is_secret);
                    deed.cause = Some(attack.with(|event| event.authored = true).emit());
                }
            }
            (Action::EXILE, _) => _ = deed.detail.get_or_insert(Detail::BANISHED),
            (Action::RECONCILE, _) => deed.cause = deed.cause.or(grudge.map(|grudge| grudge.since)),
            _ => {}
        }
        let secret = deed.about.and_then(|about| self.secret_of(about).zip(Some(about)));
        if let Some((secret, about)) = secret.filter(|_| !matches!(deed.action, Action::WITNESS | Action::ACCUSE)) {
            let own = (self.secrets[secret as usize].wrong.doer == who).then_some(about);
            deed.cause = own.or(self[who].learned(secret)).or_else(|| Some(self.discover(who, about)));
        }
    }
}
