//! The random choices that the generators make, and the walk over all assignments.

use std::ops::RangeInclusive;

use multitac_syntax::IntSet;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn number(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// A part of `range` that is not empty, and often has holes.
    pub fn subset(&mut self, range: RangeInclusive<i64>) -> IntSet {
        if self.one_in(2) {
            return IntSet::range(*range.start(), *range.end());
        }
        let kept = self.number(range.clone());
        range
            .filter(|&value| value == kept || !self.one_in(3))
            .collect()
    }
}

/// Every way to take one value from each domain.
pub fn assignments(domains: &[IntSet]) -> Vec<Vec<i64>> {
    let mut found = vec![Vec::new()];
    for domain in domains {
        let extensions = |start: &Vec<i64>| {
            let extended = domain.iter().map(|value| [&start[..], &[value]].concat());
            extended.collect::<Vec<_>>()
        };
        found = found.iter().flat_map(extensions).collect();
    }
    found
}
