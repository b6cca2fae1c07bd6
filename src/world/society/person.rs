//! One life's state: temperament, kin and what it remembers.

use serde::{Deserialize, Serialize};

use crate::chronicle::{CharacterId, Detail, EventId, GroupId, HouseId, ItemId, PlaceId};
use crate::rulebook::StandingId;
use crate::world::ALLELES;
use crate::world::grid::Cell;

/// In the order of `PROFILE_TRAITS`.
#[derive(Clone, Copy)]
pub(super) enum Trait {
    Wrath,
    Greed,
    Envy,
    Pride,
    Loyalty,
    Generosity,
    Courage,
    Honesty,
    Mercy,
    Passion,
    Curiosity,
    Diligence,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    Home,
    /// Since this event and day.
    Exiled(EventId, i32),
    /// Away for good, since this event.
    Gone(EventId),
    Dead,
    /// The player, who has no home and takes no turns. Others have feelings about them, but only a given deed reaches them.
    Visiting,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Feeling {
    Grudge,
    Friendship,
    /// Owes goods.
    Debt,
    /// Owes a kindness or a life.
    Gratitude,
    Love,
}

/// A kind of storyline that each person can have at most once.
#[derive(Clone, Copy)]
pub(super) enum TurningPoint {
    Venture,
    Rivalry,
    Blunder,
    Ruin,
    Purse,
    Affair,
    Invitation,
    Squandering,
    Legacy,
    LongIllness,
    ForbiddenMatch,
    Sheltered,
}

/// Something that one person feels towards another, and why.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Tie {
    pub other: CharacterId,
    pub feeling: Feeling,
    /// How strongly it is felt: for a grudge, from 1 (a slight) to 9 (a killing). The weakest tie is forgotten first.
    pub heat: u8,
    /// The event that caused it.
    pub since: EventId,
    /// Where that happened. Revenge is sometimes taken there.
    pub place: PlaceId,
}

/// The heat from which a grudge can come to blows.
pub(crate) const BITTER: u8 = 4;
/// The heat from which a grudge brings vows of revenge, and an attack is likely to kill.
pub(super) const MORTAL: u8 = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Person {
    /// The day of birth; negative for those born before the founding.
    pub(super) born: i32,
    pub(super) female: bool,
    pub(super) status: Status,
    pub(super) house: HouseId,
    pub(super) cell: Cell,
    pub(super) traits: [u8; ALLELES],
    /// For fights: 4 to 9, or 3 once maimed.
    pub(super) strength: u8,
    /// Food and goods put by.
    pub(super) stores: u8,
    pub(super) trade: Option<Detail>,
    /// The mother, then the father; or the two who adopted them.
    pub(super) parents: [Option<CharacterId>; 2],
    /// Their youngest child, who heads a list of their children that is linked by `elder_sibling`.
    pub(super) youngest: Option<CharacterId>,
    /// The next older child of each of those.
    pub(super) elder_sibling: [Option<CharacterId>; 2],
    /// A living spouse, and the wedding.
    pub(super) spouse: Option<(CharacterId, EventId)>,
    /// No courting and no childbearing until this day. `i32::MAX` marks spouses who have separated.
    pub(super) rests_until: i32,
    pub(super) heirloom: Option<ItemId>,
    /// An heirloom that is theirs by right, in other hands.
    pub(super) claim: Option<ItemId>,
    pub(super) ties: [Option<Tie>; 8],
    /// Indexes of the secrets that they carry, each with how they came by it.
    pub(super) secrets: [Option<(u32, EventId)>; 3],
    /// The index of a secret whose culprit they seek, as its victim, the victim's heir or the one wrongly accused.
    pub(super) mystery: Option<u32>,
    /// The latest person to owe them for a kindness.
    pub(super) beholden: Option<CharacterId>,
    /// Someone once close to whom they no longer speak, and what came between them.
    pub(super) estranged: Option<(CharacterId, EventId)>,
    /// Who taught them their trade, if not family, and the event of the teaching.
    pub(super) mentor: Option<(CharacterId, EventId)>,
    /// The turning points that they have passed, a bit each, since a life has each only once.
    pub(super) passed: u16,
    /// They are in a state that takes them out of everyday life.
    #[serde(default)]
    pub(super) is_confined: bool,
    /// Whether they court their own sex. It is settled when they first court.
    #[serde(default)]
    pub(super) same_sex: Option<bool>,
    #[serde(default)]
    pub(super) extra: Option<Box<Extra>>,
    /// Which part of the script is theirs.
    #[serde(default)]
    pub(super) part: Option<u16>,
}

/// What only rulebooks give a person.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Extra {
    pub held: Vec<Held>,
    pub traits: Vec<u8>,
    /// Rules that they have followed, each with the day until which they cannot again.
    pub rests: Vec<(usize, i32)>,
}

/// A membership, rank or state.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Held {
    pub standing: StandingId,
    pub group: Option<GroupId>,
    /// What brought it about, or else the event that records it.
    pub since: EventId,
    pub day: i32,
    /// Whose doing it was.
    pub by: Option<CharacterId>,
}

impl Person {
    /// How much of `quality` they have, from 0 to 1.
    pub(super) fn has(&self, quality: Trait) -> f32 {
        f32::from(self.traits[quality as usize]) / 255.0
    }

    /// The same for the trait with this index, which may be a rulebook's own.
    #[inline]
    pub(super) fn level(&self, quality: usize) -> f32 {
        f32::from(self.raw_level(quality)) / 255.0
    }

    /// The same, out of 255.
    #[inline]
    pub(super) fn raw_level(&self, quality: usize) -> u8 {
        let own = || self.extra.as_ref()?.traits.get(quality - ALLELES);
        *self.traits.get(quality).or_else(own).unwrap_or(&128)
    }

    /// The groups, ranks and states that they are in.
    pub(super) fn standings(&self) -> &[Held] {
        self.extra.as_ref().map_or(&[], |extra| &extra.held)
    }

    pub(super) fn holds(&self, standing: StandingId) -> Option<Held> {
        self.standings().iter().find(|held| held.standing == standing).copied()
    }

    pub(super) fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    /// Marks `point` as passed. False if it was already.
    pub(super) fn pass(&mut self, point: TurningPoint) -> bool {
        let bit = 1 << point as u16;
        let is_new = self.passed & bit == 0;
        self.passed |= bit;
        is_new
    }

    pub(super) fn is_home(&self) -> bool {
        self.status == Status::Home
    }

    pub(super) fn is_in_town(&self) -> bool {
        matches!(self.status, Status::Home | Status::Visiting)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.status != Status::Dead
    }

    pub(super) fn tie(&self, other: CharacterId, feeling: Feeling) -> Option<Tie> {
        self.ties.iter().flatten().find(|tie| tie.other == other && tie.feeling == feeling).copied()
    }

    pub(super) fn strongest(&self, feeling: Feeling) -> Option<Tie> {
        self.ties.iter().flatten().filter(|tie| tie.feeling == feeling).max_by_key(|tie| tie.heat).copied()
    }

    /// Takes on a tie, unless they feel the same more strongly already or have no room for one so slight.
    pub(super) fn remember(&mut self, tie: Tie) {
        let same = |held: &Option<Tie>| held.is_some_and(|held| held.other == tie.other && held.feeling == tie.feeling);
        let heat = |held: &Option<Tie>| held.map_or(0, |held| held.heat);
        let weakest = || (0..self.ties.len()).min_by_key(|&slot| heat(&self.ties[slot]));
        if let Some(slot) = self.ties.iter().position(same).or_else(weakest)
            && heat(&self.ties[slot]) <= tie.heat
        {
            self.ties[slot] = Some(tie);
        }
    }

    pub(super) fn forget(&mut self, other: CharacterId, feeling: Feeling) {
        for held in &mut self.ties {
            held.take_if(|tie| tie.other == other && tie.feeling == feeling);
        }
    }

    /// Drops all that bound them to `other`.
    pub(super) fn forsake(&mut self, other: CharacterId) {
        [Feeling::Friendship, Feeling::Gratitude, Feeling::Debt]
            .into_iter()
            .for_each(|feeling| self.forget(other, feeling));
    }

    /// The event by which they learned the secret with this index, if they know it.
    pub(super) fn learned(&self, secret: u32) -> Option<EventId> {
        self.secrets.iter().flatten().find(|(held, _)| *held == secret).map(|(_, how)| *how)
    }
}
