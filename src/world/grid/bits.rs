//! The CPU's bit instructions, found at run time, and a portable path with identical results.
//! This is the only module with `unsafe` code.

#![allow(unsafe_code, reason = "instructions that a default build may not assume")]

use std::hint::select_unpredictable;

/// A way to find a set bit by its rank.
pub(crate) trait Bits: Copy {
    /// The position of the set bit that has `rank` set bits below it. Meaningless if there is none.
    fn select(self, word: u64, rank: u32) -> u32;

    /// A mask of only the set bit of that `rank` in a 128-bit set, low word first. There must be such a bit.
    #[inline(always)]
    fn isolate(self, words: [u64; 2], rank: u32) -> [u64; 2] {
        isolate_by_select(self, words, rank)
    }
}

#[inline(always)]
fn isolate_by_select(bits: impl Bits, [low, high]: [u64; 2], rank: u32) -> [u64; 2] {
    let (rest, is_low) = rank.overflowing_sub(low.count_ones());
    let bit = 1 << bits.select(select_unpredictable(is_low, low, high), select_unpredictable(is_low, rank, rest));
    let low_bit = select_unpredictable(is_low, bit, 0);
    [low_bit, bit ^ low_bit]
}

/// Starts to bring all of `value` into the cache, where the CPU has a way to ask.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        const LINE: usize = 64;
        let start = std::ptr::from_ref(value).cast::<i8>();
        // A value that is not aligned to a line may end in one more.
        for offset in (0..size_of::<T>() + LINE.saturating_sub(align_of::<T>())).step_by(LINE) {
            // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address changes nothing that a program can see.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) }
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Work that is compiled once for each kind of CPU. Mark `run`, and what it calls, `#[inline(always)]`:
/// only inlined code gains the instructions.
pub(crate) trait Job {
    type Output;

    fn run(self, bits: impl Bits) -> Self::Output;
}

/// The instructions that jobs may use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Bmi2(x86::Bmi2),
}

impl Cpu {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = x86::Bmi2::detect() {
            return Self::Bmi2(proof);
        }
        Self::Portable
    }

    #[inline]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Bmi2(proof) => proof.run(job),
        }
    }
}

#[derive(Clone, Copy)]
struct Portable;

/// `IN_BYTE[byte][rank]` is the position of that set bit.
static IN_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut rank) = (byte, 0);
        while rest != 0 {
            table[byte][rank] = rest.trailing_zeros() as u8;
            (rest, rank) = (rest & (rest - 1), rank + 1);
        }
        byte += 1;
    }
    table
};

impl Bits for Portable {
    /// Sums the bits of all eight bytes at once, finds the byte in which the sum passes `rank`, and looks it up.
    #[inline(always)]
    fn select(self, word: u64, rank: u32) -> u32 {
        const ONES: u64 = u64::MAX / 0xff;
        let pairs = word - ((word >> 1) & (ONES * 0x55));
        let nibbles = (pairs & (ONES * 0x33)) + ((pairs >> 2) & (ONES * 0x33));
        let sums = ((nibbles + (nibbles >> 4)) & (ONES * 0x0f)).wrapping_mul(ONES);
        let passed = ((u64::from(rank & 63 | 0x80) * ONES - sums) >> 7) & ONES;
        let shift = (passed.wrapping_mul(ONES) >> 53) as u32 & 56;
        let below = ((sums << 8) >> shift) as u32;
        shift + u32::from(IN_BYTE[(word >> shift) as usize & 0xff][rank.wrapping_sub(below) as usize & 7])
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__cpuid, _pdep_u64};
    use std::sync::LazyLock;

    use super::{Bits, Job, isolate_by_select};

    /// Proof that this CPU has POPCNT, BMI1, BMI2 and AVX2: only `detect` makes one.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Bmi2(());

    impl Bmi2 {
        pub fn detect() -> Option<Self> {
            static FOUND: LazyLock<bool> = LazyLock::new(|| {
                is_x86_feature_detected!("popcnt")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("avx2")
                    && !pdep_is_microcoded()
            });
            FOUND.then_some(Self(()))
        }

        #[inline]
        pub fn run<J: Job>(self, job: J) -> J::Output {
            #[target_feature(enable = "popcnt,bmi1,bmi2,avx2")]
            fn with_features<J: Job>(job: J, proof: Bmi2) -> J::Output {
                job.run(proof)
            }
            // SAFETY: `self` exists, so `detect` found each of these features.
            unsafe { with_features(job, self) }
        }

        /// Spreads the low bits of `bits` over the set bits of `word`.
        #[inline(always)]
        fn deposit(self, bits: u64, word: u64) -> u64 {
            // SAFETY: `self` exists, so `detect` found BMI2.
            unsafe { _pdep_u64(bits, word) }
        }
    }

    impl Bits for Bmi2 {
        #[inline(always)]
        fn select(self, word: u64, rank: u32) -> u32 {
            self.deposit(1u64.wrapping_shl(rank), word).trailing_zeros()
        }

        #[inline(always)]
        fn isolate(self, [low, high]: [u64; 2], rank: u32) -> [u64; 2] {
            let in_low = low.count_ones();
            if in_low + high.count_ones() >= u64::BITS {
                std::hint::cold_path();
                return isolate_by_select(self, [low, high], rank);
            }
            // The word that does not hold the bit comes out empty, so there is nothing to choose.
            let ranked = 1u64.wrapping_shl(rank);
            [self.deposit(ranked, low), self.deposit(ranked >> in_low, high)]
        }
    }

    /// AMD's CPUs before Zen 3 (family 0x19) spend cycles on each set bit, so the portable path suits them better.
    fn pdep_is_microcoded() -> bool {
        let vendor = __cpuid(0).ebx.to_le_bytes();
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        matches!(&vendor, b"Auth" | b"Hygo") && family < 0x19
    }
}
