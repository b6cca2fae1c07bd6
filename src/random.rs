//! Named random streams. Every draw in the product comes from one, so a result depends on the
//! seed alone, never on thread order, hash order or the CPU.

use rand::SeedableRng;

pub(crate) type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// A seed for the part of the work called `name`, independent of every other name and index.
pub(crate) fn derive(seed: u64, name: &str, index: u64) -> u64 {
    let named = name.bytes().fold(mix(seed), |hash, byte| mix(hash ^ u64::from(byte)));
    mix(named ^ mix(index))
}

pub(crate) fn stream(seed: u64, name: &str, index: u64) -> Stream {
    Stream::seed_from_u64(derive(seed, name, index))
}

/// One step of SplitMix64.
pub(crate) fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}
