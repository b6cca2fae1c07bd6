//! Finds a different simulated life for each of the writer's own characters. One who was staged has theirs already, and
//! is judged only on their archetype.

use std::cmp::Reverse;

use super::character::Tie;
use super::{Character, Setting};
use crate::chronicle::Relation;
use crate::chronicle::{Action, CharacterId, Chronicle, Detail};
use crate::error::Result;
use crate::sift::{Among, Index, Sieve};
use crate::world::Staged;

/// One attempt to seat characters tries at most `BASE_TRIES` lives, plus `TRIES_PER_LIFE` for each in the world.
const BASE_TRIES: usize = 5000;
const TRIES_PER_LIFE: usize = 20;

/// The life assigned so far to each of the writer's characters. To "seat" one is to assign them a life.
type Seats = Vec<Option<CharacterId>>;

/// For each of the setting's characters, their life or the reason that they have none. Eventful lives are
/// preferred; where not all can be cast, so are those listed first.
pub(crate) fn casting(
    setting: &Setting,
    chronicle: &Chronicle,
    staged: &Staged,
) -> Result<Vec<Result<CharacterId, String>>> {
    if setting.characters.is_empty() {
        return Ok(Vec::new());
    }
    let index = Index::new(chronicle);
    let mut audition = Audition::new(&setting.characters, &index, staged)?;
    // Try the scorer's order (by id) as well, so that this never casts fewer than the search was told.
    let as_scored = audition.seat_most();
    let mut events = vec![0_usize; chronicle.characters];
    let notable = chronicle.events.iter().filter(|event| !matches!(event.action, Action::MOVE | Action::EAT));
    notable.flat_map(|event| event.characters()).for_each(|who| events[who.index()] += 1);
    audition.fitting.iter_mut().for_each(|lives| lives.sort_by_key(|who| Reverse(events[who.index()])));
    let seats = std::cmp::max_by_key(as_scored, audition.seat_most(), seated);
    (0..seats.len())
        .map(|part| seats[part].map_or_else(|| audition.reason(part, &seats).map(Err), |who| Ok(Ok(who))))
        .collect()
}

/// Makes `sieve` keep the events that `uncast` reads.
pub(super) fn keep_for_casting(characters: &[Character], sieve: &mut Sieve) {
    for character in characters.iter().filter(|character| is_in_doubt(character)) {
        sieve.keep([Action::ARRIVE, Action::BIRTH, Action::DIE, Action::MARRY]);
        sieve.keep(
            character
                .relations
                .iter()
                .filter_map(|(tie, _)| if let Tie::Did(action) = tie { Some(*action) } else { None }),
        );
        character.archetype.iter().for_each(|archetype| sieve.keep_for(archetype));
    }
}

fn is_in_doubt(character: &Character) -> bool {
    !character.is_staged || character.archetype.is_some()
}

/// How many of `characters` find no life, or have one that is not their archetype.
pub(super) fn uncast(characters: &[Character], index: &Index<'_>, staged: &Staged) -> usize {
    if !characters.iter().any(is_in_doubt) {
        return 0;
    }
    let seats =
        Audition::new(characters, index, staged).map_or(vec![None; characters.len()], |audition| audition.seat_most());
    characters.iter().zip(seats).filter(|(character, seat)| is_in_doubt(character) && seat.is_none()).count()
}

fn seated(seats: &Seats) -> usize {
    seats.iter().flatten().count()
}

/// A relation between two characters, seen from one of them.
struct Link {
    other: usize,
    tie: Tie,
    /// Whether it is this character who is the kin, or did the deed.
    outward: bool,
    /// For a deed: sorted pairs of a life for the other, and a life for this character.
    deeds: Vec<(CharacterId, CharacterId)>,
}

impl Link {
    fn new(other: usize, tie: Tie, outward: bool, index: &Index<'_>) -> Self {
        let mut deeds = Vec::new();
        if let Tie::Did(action) = tie {
            for (doer, object) in index.events_of(action).filter_map(|event| event.subject.zip(event.object)) {
                deeds.extend((outward || index.is_mutual(action)).then_some((object, doer)));
                deeds.extend((!outward || index.is_mutual(action)).then_some((doer, object)));
            }
            deeds.sort_unstable();
            deeds.dedup();
        }
        Self { other, tie, outward, deeds }
    }

    /// The lives that this character could have if the other has `life`, in order of id.
    fn partners(&self, life: CharacterId, index: &Index<'_>) -> Vec<CharacterId> {
        match self.tie {
            Tie::Kin(kin) => match kin.relation().flatten() {
                Some(kin) => index.relatives(life, &[if self.outward { kin } else { kin.inverse() }]),
                None => index.relatives(life, &Relation::ALL),
            },
            _ => {
                let from = &self.deeds[self.deeds.partition_point(|pair| pair.0 < life)..];
                from.iter().take_while(|pair| pair.0 == life).map(|pair| pair.1).collect()
            }
        }
    }
}

/// The search for a life for each of the writer's characters. A "part" is an index into `characters`.
struct Audition<'a> {
    characters: &'a [Character],
    index: &'a Index<'a>,
    /// For each part, the lives that fit it, relations aside: best first, and as a flag for each life.
    fitting: Vec<Vec<CharacterId>>,
    fits: Vec<Vec<bool>>,
    /// For each part, its relations with other parts.
    links: Vec<Vec<Link>>,
}

impl<'a> Audition<'a> {
    fn new(characters: &'a [Character], index: &'a Index<'a>, staged: &Staged) -> Result<Self> {
        let mut sexes = vec![None; index.everyone().count()];
        let arrivals = index.events_of(Action::ARRIVE).map(|event| (event.subject, event.detail));
        for (who, sex) in arrivals.chain(index.events_of(Action::BIRTH).map(|event| (event.object, event.detail))) {
            who.into_iter().for_each(|who| sexes[who.index()] = sex);
        }
        let mut links: Vec<Vec<Link>> = characters.iter().map(|_| Vec::new()).collect();
        let (mut fitting, mut fits) = (Vec::new(), Vec::new());
        for (part, character) in characters.iter().enumerate() {
            let members = character.archetype.as_ref().map(|archetype| index.members(archetype)).transpose()?;
            let suits = |who: CharacterId| {
                let is_theirs = match character.is_staged {
                    true => staged.lives.get(part) == Some(&Some(who)),
                    false => {
                        !staged.lives.contains(&Some(who))
                            && character.alive.is_none_or(|alive| alive == index.is_alive(who))
                            && character.sex.is_none_or(|sex| Some(sex) == sexes[who.index()])
                    }
                };
                is_theirs && members.as_ref().is_none_or(|members| members[who.index()])
            };
            fits.push(index.everyone().map(suits).collect::<Vec<_>>());
            fitting.push(index.everyone().filter(|who| fits[part][who.index()]).collect());
            for &(tie, other) in character.relations.iter().filter(|_| !character.is_staged) {
                links[part].push(Link::new(other, tie, true, index));
                links[other].push(Link::new(part, tie, false, index));
            }
        }
        Ok(Self { characters, index, fitting, fits, links })
    }

    /// Seats the parts in their order; then, in case an early one shut out several, with the unseated first.
    fn seat_most(&self) -> Seats {
        let mut order: Vec<usize> = (0..self.characters.len()).filter(|&part| !self.fitting[part].is_empty()).collect();
        let seats = self.seat_in_order(&order);
        if seated(&seats) + 1 >= order.len() {
            return seats;
        }
        order.sort_by_key(|&part| seats[part].is_some());
        std::cmp::max_by_key(self.seat_in_order(&order), seats, seated)
    }

    /// Adds each part that can be added, moving the earlier ones to other lives if need be.
    fn seat_in_order(&self, order: &[usize]) -> Seats {
        let empty: Seats = vec![None; self.characters.len()];
        let mut seats = empty.clone();
        for &part in order {
            let tries = BASE_TRIES + TRIES_PER_LIFE * self.fits[part].len();
            if !self.seat(part, &[], &mut seats, &mut { tries }) {
                let earlier: Vec<usize> = (0..seats.len()).filter(|&other| seats[other].is_some()).collect();
                let mut afresh = empty.clone();
                if self.seat(part, &earlier, &mut afresh, &mut { tries }) {
                    seats = afresh;
                }
            }
        }
        seats
    }

    /// Seats `part` and then all of `waiting`, or leaves `seats` as it was.
    fn seat(&self, part: usize, waiting: &[usize], seats: &mut Seats, tries: &mut usize) -> bool {
        let partners = |link: &Link| Some(link.partners(seats[link.other]?, self.index));
        let allowed: Vec<Vec<CharacterId>> = self.links[part].iter().filter_map(partners).collect();
        // Those tied to someone seated have the fewest choices, and so fail soonest.
        let is_tied =
            |next: usize| self.links[next].iter().any(|link| link.other == part || seats[link.other].is_some());
        let next = waiting.iter().copied().min_by_key(|&next| (!is_tied(next), self.fitting[next].len()));
        let rest: Vec<usize> = waiting.iter().copied().filter(|&other| Some(other) != next).collect();
        for &life in allowed.first().unwrap_or(&self.fitting[part]) {
            let Some(left) = tries.checked_sub(1) else { break };
            *tries = left;
            let is_related = allowed.iter().all(|lives| lives.binary_search(&life).is_ok());
            if self.fits[part][life.index()] && is_related && !seats.contains(&Some(life)) {
                seats[part] = Some(life);
                if next.is_none_or(|next| self.seat(next, &rest, seats, tries)) {
                    return true;
                }
                seats[part] = None;
            }
        }
        false
    }

    /// Why `part` has no life, and what to loosen.
    fn reason(&self, part: usize, seats: &Seats) -> Result<String> {
        let character = &self.characters[part];
        if self.fitting[part].is_empty() {
            return self.reason_that_none_fits(character);
        }
        let mut links = self.links[part].iter().filter(|link| seats[link.other].is_some());
        let is_possible = |link: &&Link| {
            let mut partners = self.fitting[link.other].iter().flat_map(|&life| link.partners(life, self.index));
            partners.any(|life| self.fits[part][life.index()])
        };
        Ok(match (links.clone().find(|link| !is_possible(link)), links.next()) {
            (Some(link), _) => {
                let (first, second) = if link.outward { (part, link.other) } else { (link.other, part) };
                let (first, second) = (&self.characters[first].name, &self.characters[second].name);
                let tie = match link.tie {
                    Tie::Kin(kin) => kin.words[2],
                    Tie::Did(action) => self.index.vocabulary.action_name(action),
                    _ => "feel",
                };
                format!(
                    "no life that fits {first} has the relation `{tie}` to one that fits {second}; drop it, or ask less of either"
                )
            }
            (None, Some(_)) => {
                "each of their relations occurs, but not together with all the others; drop one".to_owned()
            }
            (None, None) => {
                "every life that fits is needed for another character; ask for a commoner archetype".to_owned()
            }
        })
    }

    fn reason_that_none_fits(&self, character: &Character) -> Result<String> {
        let state = character.alive.map(|alive| if alive { "alive" } else { "dead" });
        let sex = character.sex.map(|sex| if sex == Detail::FEMALE { "female" } else { "male" });
        let wanted = state.into_iter().chain(sex).collect::<Vec<_>>().join(" and ");
        let fix = "leave `alive` or `pronouns` open, or try another seed";
        let Some(archetype) = &character.archetype else { return Ok(format!("nobody is {wanted}; {fix}")) };
        let name = &archetype.name;
        if character.is_staged {
            let fix = "give them the `deeds` that it needs, or search for longer with a larger --budget";
            return Ok(format!("their other facts hold, but they did not come to be `{name}`; {fix}"));
        } else if self.index.members(archetype)?.contains(&true) {
            return Ok(format!("nobody who is `{name}` is also {wanted}; {fix}"));
        }
        let stop = self
            .index
            .nearest_miss(archetype, Among::All)?
            .map(|miss| format!(" (the nearest was stopped by {})", miss.reason()));
        Ok(format!(
            "nobody is `{name}`{}; ease it, or search for longer with a larger --budget",
            stop.unwrap_or_default()
        ))
    }
}
