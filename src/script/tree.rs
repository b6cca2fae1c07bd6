//! A family tree, and the ways in which it can be made to hold one more kinship.

use super::kin::Step;

/// Every child is born to a couple. People are numbered, the writer's own first, and then any relatives whom a kinship
/// needed in between.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tree {
    /// For each person, the couple whose child they are, if that matters.
    pub homes: Vec<Option<usize>>,
    /// A place is empty until it matters who fills it.
    pub couples: Vec<[Option<usize>; 2]>,
    pub twins: Vec<[usize; 2]>,
    half_siblings: Vec<[usize; 2]>,
    /// The first is not a parent of the second.
    step_parents: Vec<[usize; 2]>,
    /// Spouses may share a grandparent.
    cousins_wed: bool,
}

impl Tree {
    pub fn new(people: usize, cousins_wed: bool) -> Self {
        Self { homes: vec![None; people], cousins_wed, ..Self::default() }
    }

    pub fn parents(&self, who: usize) -> impl Iterator<Item = usize> + Clone {
        self.homes[who].into_iter().flat_map(|home| self.couples[home]).flatten()
    }

    pub fn couples_of(&self, who: usize) -> impl Iterator<Item = usize> {
        (0..self.couples.len()).filter(move |&couple| self.couples[couple].contains(&Some(who)))
    }

    fn are_siblings(&self, first: usize, second: usize) -> bool {
        let shares_home = self.homes[first].is_some() && self.homes[first] == self.homes[second];
        first != second
            && (shares_home || self.parents(first).any(|ours| self.parents(second).any(|theirs| ours == theirs)))
    }

    /// Siblings, cousins unless those may wed, or one descended from the other by up to two generations.
    pub fn are_too_close_to_wed(&self, first: usize, second: usize) -> bool {
        let elders = |who| self.parents(who).flat_map(|parent| self.parents(parent).chain([parent]));
        let homes = |who| self.parents(who).chain([who]).filter_map(|one| self.homes[one]);
        let are_cousins = || {
            elders(first).any(|ours| elders(second).any(|theirs| ours == theirs))
                || homes(first).any(|ours| homes(second).any(|theirs| ours == theirs))
        };
        first == second
            || self.are_siblings(first, second)
            || elders(first).any(|elder| elder == second)
            || elders(second).any(|elder| elder == first)
            || !self.cousins_wed && are_cousins()
    }

    fn holds(&self, who: usize, step: Step, other: usize) -> bool {
        match step {
            Step::Parent => self.parents(other).any(|parent| parent == who),
            Step::Child => self.holds(other, Step::Parent, who),
            Step::Spouse => {
                who != other && self.couples_of(who).any(|couple| self.couples[couple].contains(&Some(other)))
            }
            Step::Sibling | Step::HalfSibling | Step::Twin => self.are_siblings(who, other),
        }
    }

    /// Those to whom `who` is already `path`.
    fn reached(&self, who: usize, path: impl Iterator<Item = Step>) -> Vec<usize> {
        path.fold(vec![who], |reached, step| {
            (0..self.homes.len()).filter(|&other| reached.iter().any(|&one| self.holds(one, step, other))).collect()
        })
    }

    /// The sound trees in which `who` is `path` to `other`, those that assume least first. The first `named` people are
    /// the writer's, so a kinship goes through one of them only if it already does, or must.
    pub fn ways(&self, who: usize, path: &[Step], other: usize, named: usize) -> Vec<Self> {
        let mut tree = self.clone();
        match path {
            [Step::Spouse, Step::Parent] => tree.step_parents.push([who, other]),
            [Step::Child, Step::Spouse] => tree.step_parents.push([other, who]),
            _ => {}
        }
        let mut ways = tree.along(who, path, other, named);
        ways.retain(Self::is_sound);
        ways
    }

    fn along(&self, who: usize, path: &[Step], other: usize, named: usize) -> Vec<Self> {
        let [first, rest @ ..] = path else { return Vec::new() };
        if rest.is_empty() {
            return self.by_one_step(who, *first, other);
        }
        let (near, far) = (
            self.reached(who, [*first].into_iter()),
            self.reached(other, rest.iter().rev().map(|step| step.inverse())),
        );
        let newcomer = self.homes.len();
        let mut between: Vec<_> =
            near.iter().chain(&far).copied().filter(|&one| one != who && one != other).chain([newcomer]).collect();
        between.sort_by_key(|one| (!(near.contains(one) && far.contains(one)), *one != newcomer, *one < named, *one));
        between.dedup();
        let through = |one: usize| {
            let mut tree = self.clone();
            tree.homes.extend((one == newcomer).then_some(None));
            tree.by_one_step(who, *first, one).into_iter().flat_map(move |tree| tree.along(one, rest, other, named))
        };
        between.into_iter().flat_map(through).collect()
    }

    fn by_one_step(&self, who: usize, step: Step, other: usize) -> Vec<Self> {
        let marked = |mark: fn(&mut Self) -> &mut Vec<[usize; 2]>, mut trees: Vec<Self>| {
            trees.iter_mut().for_each(|tree| mark(tree).push([who, other]));
            trees
        };
        match step {
            Step::Twin => marked(|tree| &mut tree.twins, self.by_one_step(who, Step::Sibling, other)),
            Step::HalfSibling => marked(|tree| &mut tree.half_siblings, self.as_half_siblings(who, other)),
            _ if self.holds(who, step, other) => vec![self.clone()],
            Step::Parent => self.as_parent(who, other),
            Step::Child => self.as_parent(other, who),
            Step::Sibling => {
                self.as_siblings(who, other).into_iter().chain(self.as_half_siblings(who, other)).collect()
            }
            Step::Spouse => {
                let fills = |(one, two)| self.couples_of(one).filter_map(move |couple| self.with_member(couple, two));
                let mut wed = self.clone();
                wed.couples.push([Some(who), Some(other)]);
                [(who, other), (other, who)].into_iter().flat_map(fills).chain([wed]).collect()
            }
        }
    }

    /// If `who` has the other place of an existing couple, this couple becomes that one.
    fn with_member(&self, couple: usize, who: usize) -> Option<Self> {
        let mut tree = self.clone();
        *tree.couples[couple].iter_mut().find(|place| place.is_none())? = Some(who);
        let [first, second] = tree.couples[couple];
        let is_same = |&other: &usize| {
            other != couple && second.is_some() && [[first, second], [second, first]].contains(&tree.couples[other])
        };
        if let Some(same) = (0..tree.couples.len()).find(is_same) {
            tree.merge(couple, same);
        }
        Some(tree)
    }

    fn merge(&mut self, couple: usize, into: usize) {
        self.homes.iter_mut().flatten().filter(|home| **home == couple).for_each(|home| *home = into);
        self.couples[couple] = [None; 2];
    }

    pub fn with_home(&self, child: usize, home: Option<usize>) -> Self {
        let mut tree = self.clone();
        tree.homes[child] = home.or(Some(tree.couples.len()));
        tree.couples.extend(home.is_none().then_some([None; 2]));
        tree
    }

    fn as_parent(&self, parent: usize, child: usize) -> Vec<Self> {
        let Some(home) = self.homes[child] else {
            let own = self.with_home(child, None).with_member(self.couples.len(), parent);
            return self.couples_of(parent).map(|couple| self.with_home(child, Some(couple))).chain(own).collect();
        };
        let moved = self.couples_of(parent).filter_map(|couple| self.with_couples_as_one(home, couple));
        moved.chain(self.with_member(home, parent)).collect()
    }

    fn with_couples_as_one(&self, couple: usize, into: usize) -> Option<Self> {
        let mut tree = self.clone();
        for member in
            self.couples[couple].into_iter().filter(|member| member.is_some() && !self.couples[into].contains(member))
        {
            *tree.couples[into].iter_mut().find(|place| place.is_none())? = member;
        }
        tree.merge(couple, into);
        Some(tree)
    }

    fn as_siblings(&self, first: usize, second: usize) -> Option<Self> {
        match (self.homes[first], self.homes[second]) {
            (Some(ours), Some(theirs)) => self.with_couples_as_one(ours, theirs),
            (None, Some(home)) => Some(self.with_home(first, Some(home))),
            (Some(home), None) => Some(self.with_home(second, Some(home))),
            (None, None) => Some(self.with_home(first, None).with_home(second, Some(self.couples.len()))),
        }
    }

    fn as_half_siblings(&self, first: usize, second: usize) -> Vec<Self> {
        if self.are_siblings(first, second) {
            return vec![self.clone()];
        }
        let mut stranger = self.clone();
        stranger.homes.push(None);
        let shared = self
            .parents(first)
            .chain(self.parents(second))
            .map(|parent| (self, parent))
            .chain([(&stranger, self.homes.len())]);
        let of_both = |(tree, parent): (&Self, usize)| {
            let trees = tree.by_one_step(parent, Step::Parent, first);
            trees.into_iter().flat_map(move |tree| tree.by_one_step(parent, Step::Parent, second))
        };
        shared.flat_map(of_both).collect()
    }

    fn is_sound(&self) -> bool {
        let pairs = || self.couples.iter().filter_map(|&[first, second]| first.zip(second));
        pairs().all(|(first, second)| !self.are_too_close_to_wed(first, second))
            && pairs().enumerate().all(|(index, (first, second))| {
                pairs().take(index).all(|pair| pair != (first, second) && pair != (second, first))
            })
            && self.twins.iter().all(|&[first, second]| self.homes[first] == self.homes[second])
            && self.half_siblings.iter().all(|&[first, second]| self.homes[first] != self.homes[second])
            && self.step_parents.iter().all(|&[elder, child]| !self.holds(elder, Step::Parent, child))
    }

    /// With someone in every place, and without the couples that were merged into others.
    pub fn filled(&self) -> Self {
        let mut tree = Self { couples: Vec::new(), ..self.clone() };
        for (index, couple) in self.couples.iter().enumerate() {
            if couple.iter().all(Option::is_none) && !self.homes.contains(&Some(index)) {
                continue;
            }
            for child in (0..self.homes.len()).filter(|&child| self.homes[child] == Some(index)) {
                tree.homes[child] = Some(tree.couples.len());
            }
            let members = couple.map(|member| {
                tree.homes.extend(member.is_none().then_some(None));
                member.or(Some(tree.homes.len() - 1))
            });
            tree.couples.push(members);
        }
        tree
    }
}
