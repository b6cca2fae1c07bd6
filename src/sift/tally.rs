//! Decides the simplest archetypes as events stream past, keeping no events: counts of what `self` did or
//! suffered, and sequences between `self` and one other.

use rustc_hash::FxHashMap;

use super::condition::{Condition, Count};
use super::pattern::{Field, Pattern, SELF};
use super::{Archetype, standard_action};
use crate::chronicle::{Action, CharacterId, Vocabulary};

const ACTIONS: usize = Action::STANDARD_NAMES.len();
/// A step of a sequence takes a bit.
const MAX_STEPS: usize = u32::BITS as usize;

/// Holds when the sum of some of a character's columns is in range.
struct Range {
    columns: Vec<usize>,
    at_least: u32,
    at_most: u32,
}

/// A tallied archetype: any one of these lists holds in full.
pub(super) struct Test(Vec<Vec<Range>>);

/// How an action can advance a sequence.
struct Advance {
    /// The column that is set once a character has been through the whole sequence.
    column: usize,
    self_is_subject: bool,
    /// The steps that it fits, a bit each.
    steps: u32,
    length: u8,
}

impl Advance {
    /// Moves a pair on, if this is their next step. Returns whether they are through the sequence.
    #[inline]
    fn take(&self, pairs: &mut Progress, who: CharacterId, other: CharacterId) -> bool {
        let pair = (who.index() as u64) << 32 | other.index() as u64;
        let taken = if self.steps & 1 != 0 { Some(pairs.entry(pair).or_insert(0)) } else { pairs.get_mut(&pair) };
        taken.is_some_and(|taken| {
            *taken += (u64::from(self.steps) >> *taken & 1) as u8;
            *taken == self.length
        })
    }
}

/// How many steps of a sequence each pair (`self`, the other) has taken.
type Progress = FxHashMap<u64, u8>;

#[derive(Default)]
struct Watch {
    /// The columns that count this action for its subject and for its object. A mutual action has one for both.
    columns: [Option<usize>; 2],
    advances: Vec<Advance>,
}

pub(super) struct Tally {
    watches: [Watch; ACTIONS],
    /// A row of `width` columns for each character met so far.
    cells: Vec<u32>,
    width: usize,
    /// By column; only those of sequences are used.
    progress: Vec<Progress>,
    mutual: Vec<Action>,
}

impl Tally {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let (watches, mutual) = (std::array::from_fn(|_| Watch::default()), vocabulary.mutual.clone());
        Self { watches, cells: Vec::new(), width: 0, progress: Vec::new(), mutual }
    }

    /// Starts to tally `archetype`, if it is simple enough.
    pub fn add(&mut self, archetype: &Archetype) -> Option<Test> {
        let shapes: Vec<Vec<Shape<'_>>> =
            archetype.alternatives.iter().map(|all| all.iter().map(shape).collect()).collect::<Option<_>>()?;
        // Two sequences would have to agree or differ in their other party.
        let entangled = |all: &Vec<Shape<'_>>| all.iter().filter(|shape| matches!(shape, Shape::Pair(_))).count() > 1;
        if archetype.counts_stories() || shapes.iter().any(entangled) {
            return None;
        }
        Some(Test(shapes.iter().map(|all| all.iter().map(|shape| self.range(shape)).collect()).collect()))
    }

    /// Starts to tally who is alive.
    pub fn add_living(&mut self) -> Test {
        Test(vec![vec![self.range(&Shape::Alive)]])
    }

    pub fn watches(&self, action: Action) -> bool {
        let watch = &self.watches[action.index()];
        watch.columns != [None; 2] || !watch.advances.is_empty()
    }

    fn range(&mut self, shape: &Shape<'_>) -> Range {
        match *shape {
            Shape::Alive => Range { columns: vec![self.column(Action::DIE, true)], at_least: 0, at_most: 0 },
            Shape::Count(count, self_is_subject) => Range {
                columns: actions(&count.pattern).map(|action| self.column(action, self_is_subject)).collect(),
                at_least: count.at_least,
                at_most: count.at_most.unwrap_or(u32::MAX),
            },
            Shape::Pair(ref steps) => {
                let column = self.new_column();
                for (action, watch) in self.watches.iter_mut().enumerate() {
                    let action = Action(action as u16);
                    for self_is_subject in [true, false] {
                        let fits = |&(_, step): &(usize, &&Pattern)| {
                            let right_way = step.fields.contains(&(Field::Subject, SELF)) == self_is_subject;
                            actions(step).any(|own| own == action) && (right_way || self.mutual.contains(&action))
                        };
                        let bits = steps.iter().enumerate().filter(fits).map(|(number, _)| 1 << number).sum();
                        if bits != 0 {
                            watch.advances.push(Advance {
                                column,
                                self_is_subject,
                                steps: bits,
                                length: steps.len() as u8,
                            });
                        }
                    }
                }
                Range { columns: vec![column], at_least: 1, at_most: u32::MAX }
            }
        }
    }

    fn column(&mut self, action: Action, of_subject: bool) -> usize {
        let side = usize::from(!of_subject);
        let column = self.watches[action.index()].columns[side].unwrap_or_else(|| self.new_column());
        let columns = &mut self.watches[action.index()].columns;
        columns[side] = Some(column);
        if self.mutual.contains(&action) {
            columns[1 - side] = Some(column);
        }
        column
    }

    fn new_column(&mut self) -> usize {
        self.progress.push(FxHashMap::default());
        self.width += 1;
        self.width - 1
    }

    pub fn clear(&mut self) {
        self.cells.fill(0);
        self.progress.iter_mut().for_each(FxHashMap::clear);
    }

    /// Inlined where the event arises, so that each of its branches is predicted for that action alone.
    #[inline(always)]
    pub fn record(&mut self, action: Action, subject: Option<CharacterId>, object: Option<CharacterId>) {
        let watch = &self.watches[action.index()];
        let [of_subject, of_object] = watch.columns;
        if let (Some(column), Some(who)) = (of_subject, subject) {
            *cell(&mut self.cells, who.index() * self.width + column) += 1;
        }
        if let (Some(column), Some(who)) = (of_object, object)
            && (of_subject, subject) != (of_object, object)
        {
            *cell(&mut self.cells, who.index() * self.width + column) += 1;
        }
        let (Some(subject), Some(object)) = (subject, object) else { return };
        for advance in &watch.advances {
            let (who, other) = if advance.self_is_subject { (subject, object) } else { (object, subject) };
            if who != other && advance.take(&mut self.progress[advance.column], who, other) {
                *cell(&mut self.cells, who.index() * self.width + advance.column) = 1;
            }
        }
    }

    pub fn passes(&self, test: &Test, who: usize) -> bool {
        let value = |column: &usize| self.cells.get(who * self.width + column).copied().unwrap_or(0);
        let in_range =
            |range: &Range| (range.at_least..=range.at_most).contains(&range.columns.iter().map(value).sum());
        test.0.iter().any(|all| all.iter().all(in_range))
    }
}

#[inline(always)]
fn cell(cells: &mut Vec<u32>, index: usize) -> &mut u32 {
    #[cold]
    fn grow(cells: &mut Vec<u32>, index: usize) {
        cells.resize((index + 1).next_power_of_two(), 0);
    }
    if index >= cells.len() {
        grow(cells, index);
    }
    &mut cells[index]
}

/// A condition that can be tallied.
enum Shape<'a> {
    Alive,
    /// With whether `self` is the subject.
    Count(&'a Count, bool),
    Pair(Vec<&'a Pattern>),
}

fn shape(condition: &Condition) -> Option<Shape<'_>> {
    if condition.patterns().any(|pattern| !pattern.details.is_empty() || pattern.secret.is_some()) {
        return None;
    }
    let steps: Vec<&Pattern> = match condition {
        Condition::Alive(SELF) => return Some(Shape::Alive),
        Condition::Count(count) => match count.pattern.fields[..] {
            [(Field::Subject, SELF)] => return Some(Shape::Count(count, true)),
            [(Field::Object, SELF)] => return Some(Shape::Count(count, false)),
            _ if count.is_plain() => vec![&count.pattern],
            _ => return None,
        },
        Condition::Sequence(sequence) if sequence.within.is_none() && condition.size() == sequence.steps.len() => {
            sequence.steps.iter().map(|step| &**step).collect()
        }
        _ => return None,
    };
    let parties = steps[0].roles();
    let is_between_them = |step: &&Pattern| {
        matches!(step.fields[..], [(Field::Subject, _), (Field::Object, _)]) && step.roles() == parties
    };
    let is_pair = parties.count_ones() == 2 && parties & 1 << SELF != 0 && steps.iter().all(is_between_them);
    (is_pair && steps.len() <= MAX_STEPS).then_some(Shape::Pair(steps))
}

/// The standard actions that `pattern` accepts, each once.
pub(super) fn actions(pattern: &Pattern) -> impl Iterator<Item = Action> + use<> {
    let mut accepted = [pattern.actions.is_empty(); ACTIONS];
    pattern.actions.iter().filter_map(|name| standard_action(name)).for_each(|action| accepted[action.index()] = true);
    (0..ACTIONS).filter(move |&action| accepted[action]).map(|action| Action(action as u16))
}
