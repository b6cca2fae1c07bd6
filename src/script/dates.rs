//! Days that are not yet known, and what must hold between them.

/// An index into `Dates`.
pub(super) type Day = usize;

#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The second day is at least this many after the first. It may be below 0.
    After(Day, Day, i32),
    NotBefore(Day, i32),
    NotAfter(Day, i32),
}

/// The second day is from `least` to `most` after the first.
pub(super) fn between(first: Day, second: Day, least: i32, most: i32) -> [Need; 2] {
    [Need::After(first, second, least), Need::After(second, first, -most)]
}

/// The earliest and latest that each day can be. They are exact: any day can be fixed anywhere between its two, and the
/// rest still have room.
#[derive(Clone, Debug)]
pub(super) struct Dates {
    bounds: Vec<[i32; 2]>,
    /// Each `After` twice, in lists that are linked from `heads`, so that the whole is cheap to copy.
    links: Vec<Link>,
    heads: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    other: u32,
    gap: i32,
    other_is_later: bool,
    next: Option<u32>,
}

impl Dates {
    pub fn new(days: usize, bounds: [i32; 2]) -> Self {
        Self { bounds: vec![bounds; days], links: Vec::new(), heads: vec![None; days] }
    }

    pub fn bounds(&self, day: Day) -> [i32; 2] {
        self.bounds[day]
    }

    /// These dates with `needs` too, or `None` if they cannot all hold.
    pub fn with(&self, needs: &[Need]) -> Option<Self> {
        let (mut dates, mut changed) = (self.clone(), std::collections::VecDeque::new());
        for &need in needs {
            match need {
                Need::After(earlier, later, gap) => {
                    for (day, other, other_is_later) in [(earlier, later, true), (later, earlier, false)] {
                        let next = dates.heads[day].replace(dates.links.len() as u32);
                        dates.links.push(Link { other: other as u32, gap, other_is_later, next });
                        changed.push_back(day);
                    }
                }
                Need::NotBefore(day, least) => changed.extend(dates.narrow(day, [least, i32::MAX])?),
                Need::NotAfter(day, most) => changed.extend(dates.narrow(day, [i32::MIN, most])?),
            }
        }
        while let Some(day) = changed.pop_front() {
            let ([least, most], mut next) = (dates.bounds[day], dates.heads[day]);
            while let Some(link) = next.map(|index| dates.links[index as usize]) {
                let limits =
                    if link.other_is_later { [least + link.gap, i32::MAX] } else { [i32::MIN, most - link.gap] };
                changed.extend(dates.narrow(link.other as usize, limits)?);
                next = link.next;
            }
        }
        Some(dates)
    }

    /// Adds `needs` if they can hold, and says whether they could.
    pub fn prefer(&mut self, needs: &[Need]) -> bool {
        self.with(needs).map(|dates| *self = dates).is_some()
    }

    pub fn fix(&mut self, day: Day, value: i32) -> bool {
        self.prefer(&[Need::NotBefore(day, value), Need::NotAfter(day, value)])
    }

    /// The earliest that the other days, which are all fixed, would let `day` be.
    pub fn earliest_beside_the_rest(&self, day: Day) -> i32 {
        let links = std::iter::successors(self.heads[day], |&index| self.links[index as usize].next);
        let earlier = links.map(|index| self.links[index as usize]).filter(|link| !link.other_is_later);
        earlier.map(|link| self.bounds[link.other as usize][0] + link.gap).max().unwrap_or(i32::MIN)
    }

    /// `None` if nothing is left, and otherwise `day` if its bounds changed.
    fn narrow(&mut self, day: Day, [least, most]: [i32; 2]) -> Option<Option<Day>> {
        let before = self.bounds[day];
        let after = [before[0].max(least), before[1].min(most)];
        self.bounds[day] = after;
        (after[0] <= after[1]).then_some((after != before).then_some(day))
    }
}
