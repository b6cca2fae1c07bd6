//! Decides the simplest archetypes as events stream past, without an index: counts of what `self` did or
//! suffered, and sequences between `self` and one other.

use std::collections::BTreeSet;

use super::Archetype;
use super::condition::{Condition, Count};
use super::pairs::{MAX_STEPS, Pairs};
use super::pattern::{Field, Pattern, SELF};
use crate::chronicle::{Action, CharacterId, Vocabulary};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Subject,
    Object,
}

/// A number for each character.
#[derive(Clone, Copy)]
enum Column {
    /// How often they were on that side of the action.
    Count(Action, Side),
    /// Whether they have been through that sequence.
    Through(usize),
}

/// Holds when the sum of some of a character's columns is in range.
#[derive(Clone)]
struct Range {
    columns: Vec<Column>,
    at_least: u32,
    at_most: u32,
}

/// A tallied archetype. It holds if every range in any one of these lists does.
#[derive(Clone)]
pub(super) struct Test(Vec<Vec<Range>>);

/// How an action can advance a sequence.
#[derive(Clone)]
struct Advance {
    sequence: usize,
    self_is_subject: bool,
    /// The steps that it fits, a bit each.
    fits: u32,
}

/// What is tallied for one action.
#[derive(Clone, Default)]
struct Watch {
    /// How often each character was its subject, and its object. `None` for a side that is not counted.
    counts: [Option<Vec<u32>>; 2],
    advances: Vec<Advance>,
    is_mutual: bool,
}

/// Running counts and sequence progress for every character.
#[derive(Clone)]
pub(super) struct Tally {
    watches: Vec<Watch>,
    sequences: Vec<Pairs>,
    /// By sequence, then by character: 1 if they have completed it. `settle` fills it.
    through: Vec<Vec<u32>>,
}

impl Tally {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let watch = |action| Watch { is_mutual: vocabulary.mutual.contains(&action), ..Watch::default() };
        Self { watches: vocabulary.actions().map(watch).collect(), sequences: Vec::new(), through: Vec::new() }
    }

    /// Starts to tally `archetype`, if it is simple enough.
    pub fn add(&mut self, archetype: &Archetype, vocabulary: &Vocabulary) -> Option<Test> {
        let shapes: Vec<Vec<Shape<'_>>> =
            archetype.alternatives.iter().map(|all| all.iter().map(shape).collect()).collect::<Option<_>>()?;
        // Two sequences constrain each other's second character, which the tally does not track.
        let entangled = |all: &Vec<Shape<'_>>| all.iter().filter(|shape| matches!(shape, Shape::Pair(_))).count() > 1;
        if archetype.counts_stories() || shapes.iter().any(entangled) {
            return None;
        }
        Some(Test(shapes.iter().map(|all| all.iter().map(|shape| self.range(shape, vocabulary)).collect()).collect()))
    }

    /// Starts to tally who is alive.
    pub fn add_living(&mut self, vocabulary: &Vocabulary) -> Test {
        Test(vec![vec![self.range(&Shape::Alive, vocabulary)]])
    }

    pub fn watches(&self, action: Action) -> bool {
        let watch = &self.watches[action.index()];
        watch.counts.iter().any(Option::is_some) || !watch.advances.is_empty()
    }

    fn range(&mut self, shape: &Shape<'_>, vocabulary: &Vocabulary) -> Range {
        match *shape {
            Shape::Alive => Range { columns: self.count(Action::DIE, Side::Subject), at_least: 0, at_most: 0 },
            Shape::Count(count, side) => Range {
                columns: actions(&count.pattern, vocabulary)
                    .into_iter()
                    .flat_map(|action| self.count(action, side))
                    .collect(),
                at_least: count.at_least,
                at_most: count.at_most.unwrap_or(u32::MAX),
            },
            Shape::Pair(ref steps) => {
                Range { columns: vec![self.follow(steps, vocabulary)], at_least: 1, at_most: u32::MAX }
            }
        }
    }

    /// Starts to count one side of `action`, or both if it is mutual.
    fn count(&mut self, action: Action, side: Side) -> Vec<Column> {
        let watch = &mut self.watches[action.index()];
        let sides = [Side::Subject, Side::Object].into_iter().filter(|&each| each == side || watch.is_mutual);
        let start = |side| {
            watch.counts[side as usize] = Some(Vec::new());
            Column::Count(action, side)
        };
        sides.map(start).collect()
    }

    fn follow(&mut self, steps: &[&Pattern], vocabulary: &Vocabulary) -> Column {
        let accepted: Vec<_> = steps.iter().map(|step| actions(step, vocabulary)).collect();
        let sequence = self.sequences.len();
        self.sequences.push(Pairs::new(steps.len()));
        for (action, watch) in (0..).map(Action).zip(&mut self.watches) {
            for self_is_subject in [true, false] {
                let is_fitting = |&(number, step): &(usize, &&Pattern)| {
                    let right_way = step.fields.contains(&(Field::Subject, SELF)) == self_is_subject;
                    accepted[number].contains(&action) && (right_way || watch.is_mutual)
                };
                let fits = steps.iter().enumerate().filter(is_fitting).map(|(number, _)| 1 << number).sum();
                if fits != 0 {
                    watch.advances.push(Advance { sequence, self_is_subject, fits });
                }
            }
        }
        Column::Through(sequence)
    }

    pub fn clear(&mut self) {
        self.watches.iter_mut().flat_map(|watch| &mut watch.counts).flatten().for_each(|counts| counts.fill(0));
        self.sequences.iter_mut().for_each(Pairs::clear);
    }

    /// Inlined where the event arises, so that each of its branches is predicted for that action alone.
    #[inline(always)]
    pub fn record(&mut self, action: Action, subject: Option<CharacterId>, object: Option<CharacterId>) {
        let watch = &mut self.watches[action.index()];
        if let (Some(counts), Some(who)) = (&mut watch.counts[Side::Subject as usize], subject) {
            add_one(counts, who);
        }
        if let (Some(counts), Some(who)) = (&mut watch.counts[Side::Object as usize], object)
            && (subject != object || !watch.is_mutual)
        {
            add_one(counts, who);
        }
        if let (Some(subject), Some(object)) = (subject, object)
            && subject != object
        {
            for advance in &watch.advances {
                let (who, other) = if advance.self_is_subject { (subject, object) } else { (object, subject) };
                self.sequences[advance.sequence].note(who, other, advance.fits);
            }
        }
    }

    /// Brings the sequences up to date, for a world in which that many characters have lived.
    pub fn settle(&mut self, characters: usize) {
        self.through = self.sequences.iter_mut().map(|pairs| pairs.settle(characters)).collect();
    }

    /// Whether each character passes `test`, as of the last `settle`. It goes a column at a time, which vectorises.
    pub fn passing(&self, test: &Test, characters: usize) -> Vec<bool> {
        let (mut any, mut sums) = (vec![false; characters], vec![0; characters]);
        for ranges in &test.0 {
            let mut all = vec![true; characters];
            for range in ranges {
                sums.fill(0);
                for &column in &range.columns {
                    sums.iter_mut().zip(self.values(column)).for_each(|(sum, value)| *sum += value);
                }
                let (least, most) = (range.at_least, range.at_most);
                all.iter_mut().zip(&sums).for_each(|(holds, &sum)| *holds &= (sum >= least) & (sum <= most));
            }
            any.iter_mut().zip(all).for_each(|(holds, all)| *holds |= all);
        }
        any
    }

    /// It may stop short of the last characters, whose values are 0.
    fn values(&self, column: Column) -> &[u32] {
        match column {
            Column::Count(action, side) => {
                self.watches[action.index()].counts[side as usize].as_deref().unwrap_or_default()
            }
            Column::Through(sequence) => &self.through[sequence],
        }
    }
}

#[inline(always)]
fn add_one(counts: &mut Vec<u32>, who: CharacterId) {
    #[cold]
    fn add_newcomer(counts: &mut Vec<u32>, index: usize) {
        counts.resize((index + 1).next_power_of_two(), 0);
        counts[index] = 1;
    }
    match counts.get_mut(who.index()) {
        Some(count) => *count += 1,
        None => add_newcomer(counts, who.index()),
    }
}

/// A condition that can be tallied.
enum Shape<'a> {
    Alive,
    /// With the side that `self` is on.
    Count(&'a Count, Side),
    Pair(Vec<&'a Pattern>),
}

fn shape(condition: &Condition) -> Option<Shape<'_>> {
    if condition.patterns().any(|pattern| !pattern.details.is_empty() || pattern.secret.is_some()) {
        return None;
    }
    let steps: Vec<&Pattern> = match condition {
        Condition::Alive(SELF) => return Some(Shape::Alive),
        Condition::Count(count) => match count.pattern.fields[..] {
            [(Field::Subject, SELF)] => return Some(Shape::Count(count, Side::Subject)),
            [(Field::Object, SELF)] => return Some(Shape::Count(count, Side::Object)),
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

/// The actions that `pattern` accepts, each once.
pub(super) fn actions(pattern: &Pattern, vocabulary: &Vocabulary) -> Vec<Action> {
    if pattern.actions.is_empty() {
        return vocabulary.actions().collect();
    }
    let named: BTreeSet<_> = pattern.actions.iter().filter_map(|name| vocabulary.find_action(name)).collect();
    named.into_iter().collect()
}
