use rand::RngExt;

use super::bits::{Bits, Cpu, Job};
use super::{Grid, Layer, below};
use crate::random::stream;

#[test]
fn each_cpu_path_selects_the_bit_of_each_rank() {
    struct Select(u64, u32);

    impl Job for Select {
        type Output = u32;

        fn run(self, bits: impl Bits) -> u32 {
            bits.select(self.0, self.1)
        }
    }
    let mut random = stream(1, "select", 0);
    for case in 0..3000 {
        let (a, b): (u64, u64) = random.random();
        let word = [a, a & b, a | b, 1 << (a % 64), u64::MAX][case % 5];
        for (rank, position) in (0..).zip((0..64).filter(|position| word >> position & 1 == 1)) {
            for cpu in [Cpu::Portable, Cpu::detect()] {
                assert_eq!(cpu.run(Select(word, rank)), position, "{cpu:?} {word:#x} {rank}");
            }
        }
    }
}

#[test]
fn each_cpu_path_isolates_the_bit_of_each_rank_in_two_words() {
    struct Isolate([u64; 2], u32);

    impl Job for Isolate {
        type Output = [u64; 2];

        fn run(self, bits: impl Bits) -> [u64; 2] {
            bits.isolate(self.0, self.1)
        }
    }
    let halves = |set: u128| [set as u64, (set >> 64) as u64];
    let mut random = stream(1, "isolate", 0);
    for case in 0..3000 {
        let (a, b): (u128, u128) = random.random();
        let set = [a, a & b, a | b, u128::MAX >> (a % 128), u128::MAX << (a % 128)][case % 5];
        for (rank, bit) in (0..).zip((0..128).map(|position| 1 << position).filter(|bit| set & bit != 0)) {
            for cpu in [Cpu::Portable, Cpu::detect()] {
                assert_eq!(cpu.run(Isolate(halves(set), rank)), halves(bit), "{cpu:?} {set:#x} {rank}");
            }
        }
    }
}

#[test]
fn a_layer_picks_what_a_scan_picks() {
    for seed in 0..300 {
        let mut random = stream(seed, "layer", 0);
        let (width, height) = (random.random_range(1..70), random.random_range(1..40));
        let grid = Grid::new(width, height);
        let cells: Vec<_> = (0..height).flat_map(|y| (0..width).map(move |x| grid.cell(x, y))).collect();
        let mut layer = Layer::new(&grid);
        layer.insert(cells[0]);
        layer.clear_all();
        assert!(!layer.contains(cells[0]));

        let density = [0.02, 0.5, 1.0][seed as usize % 3];
        let (set, unset): (Vec<_>, Vec<_>) = cells.iter().partition(|_| random.random_bool(density));
        cells.iter().for_each(|&cell| layer.insert(cell));
        unset.iter().for_each(|&cell| layer.remove(cell));
        assert!(set.iter().all(|&cell| layer.contains(cell)) && !unset.iter().any(|&cell| layer.contains(cell)));

        for radius in (0..10).chain([17, 40, u32::MAX]).cycle().take(100) {
            let centre = cells[random.random_range(0..cells.len())];
            let near: Vec<_> = (set.iter().copied())
                .filter(|&cell| cell != centre)
                .filter(|cell| cell.x().abs_diff(centre.x()) <= radius && cell.y().abs_diff(centre.y()) <= radius)
                .collect();
            for word in [0, u32::MAX, random.random()] {
                let expected = near.get(below(near.len() as u32, word) as usize).copied();
                assert_eq!(layer.pick_within(centre, radius, word), expected, "seed {seed}, {centre:?}, {radius}");
            }
        }
    }
}
