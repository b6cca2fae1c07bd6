//! Ranks points by two merits at once, as NSGA-II does (Deb and others, 2002). Higher is better on both.

pub(super) type Merits = [f64; 2];

/// Those of `among` that no other of them beats on one merit without losing on the other, by rising first merit. Of equal
/// points it has one.
pub(super) fn front(merits: &[Merits], among: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut points = Vec::from_iter(among);
    let falling = |merit: usize, first: usize, second: usize| merits[second][merit].total_cmp(&merits[first][merit]);
    points.sort_by(|&first, &second| falling(0, first, second).then(falling(1, first, second)));
    let mut highest = f64::NEG_INFINITY;
    points.retain(|&point| {
        let is_higher = merits[point][1] > highest;
        highest = highest.max(merits[point][1]);
        is_higher
    });
    points.reverse();
    points
}

/// Every point, the best first: front by front, and within each, those with the most room around them.
pub(super) fn ranked(merits: &[Merits]) -> Vec<usize> {
    let (mut ranked, mut left) = (Vec::new(), Vec::from_iter(0..merits.len()));
    while !left.is_empty() {
        let layer = front(merits, left.iter().copied());
        let span = |merit: usize, from: usize, to: usize| (merits[layer[to]][merit] - merits[layer[from]][merit]).abs();
        let last = layer.len() - 1;
        let room = |place: usize| match place {
            _ if place == 0 || place == last => f64::INFINITY,
            _ => (0..2).map(|merit| span(merit, place - 1, place + 1) / span(merit, 0, last)).sum(),
        };
        let mut places: Vec<_> = (0..=last).collect();
        places.sort_by(|&first, &second| room(second).total_cmp(&room(first)));
        ranked.extend(places.into_iter().map(|place| layer[place]));
        left.retain(|point| !layer.contains(point));
    }
    ranked
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn a_front_holds_exactly_the_points_that_none_beats() {
        for seed in 0..200 {
            let mut random = stream(seed, "front", 0);
            let merits: Vec<Merits> =
                (0..=seed % 20).map(|_| [(); 2].map(|()| random.random_range(0..6).into())).collect();
            let beats = |one: &Merits, other: &Merits| one != other && one[0] >= other[0] && one[1] >= other[1];
            let mut expected: Vec<_> =
                merits.iter().filter(|point| !merits.iter().any(|one| beats(one, point))).collect();
            expected.sort_by(|first, second| first[0].total_cmp(&second[0]));
            expected.dedup();
            assert_eq!(Vec::from_iter(front(&merits, 0..merits.len()).into_iter().map(|at| &merits[at])), expected);

            let order = ranked(&merits);
            assert_eq!(order.len(), merits.len());
            for (place, &point) in order.iter().enumerate() {
                assert!(!order[place..].iter().any(|&later| beats(&merits[later], &merits[point])), "seed {seed}");
            }
        }
    }

    #[test]
    fn the_ends_of_a_front_come_first_and_its_crowded_points_last() {
        assert_eq!(ranked(&[[0., 10.], [1., 9.], [2., 8.], [6., 4.], [10., 0.], [0., 0.]]), [0, 4, 3, 2, 1, 5]);
    }
}
