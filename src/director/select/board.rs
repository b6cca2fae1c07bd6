//! Which quests cannot be offered together.

/// The rules that keep two quests out of one offer. Quests are given as indexes into the pool.
#[derive(Clone, Copy)]
pub(in crate::director) struct Conflicts<'a> {
    /// For each quest, in order, those that it excludes or is excluded by.
    pub exclusions: &'a [Vec<usize>],
    /// If a giver may offer only one: for each quest, the first that has its giver.
    pub givers: Option<&'a [usize]>,
}

impl Conflicts<'_> {
    /// The group of `quest`, of which an offer may hold one: its giver's quests under `one_per_giver`, or else itself.
    pub fn group(&self, quest: usize) -> usize {
        self.givers.map_or(quest, |givers| givers[quest])
    }

    pub fn between(&self, first: usize, second: usize) -> bool {
        self.group(first) == self.group(second) || self.exclusions[first].binary_search(&second).is_ok()
    }
}

/// Says at once whether a quest can join those taken so far.
pub(in crate::director) struct Board<'a> {
    conflicts: Conflicts<'a>,
    /// For each quest, how many reasons there are to leave it out.
    bans: Vec<u32>,
    taken_groups: Vec<bool>,
}

impl<'a> Board<'a> {
    pub fn new(conflicts: Conflicts<'a>) -> Self {
        let quests = conflicts.exclusions.len();
        Self { conflicts, bans: vec![0; quests], taken_groups: vec![false; quests] }
    }

    pub fn allows(&self, quest: usize) -> bool {
        self.bans[quest] == 0 && !self.taken_groups[self.conflicts.group(quest)]
    }

    pub fn take(&mut self, quest: usize) {
        self.taken_groups[self.conflicts.group(quest)] = true;
        self.conflicts.exclusions[quest].iter().for_each(|&other| self.ban(other));
    }

    pub fn release(&mut self, quest: usize) {
        self.taken_groups[self.conflicts.group(quest)] = false;
        self.conflicts.exclusions[quest].iter().for_each(|&other| self.unban(other));
    }

    pub fn ban(&mut self, quest: usize) {
        self.bans[quest] += 1;
    }

    pub fn unban(&mut self, quest: usize) {
        self.bans[quest] -= 1;
    }
}
