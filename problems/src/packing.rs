//! The generator for bin packing.

use rand::RngExt;

use crate::{Instance, Random, distinct, shuffled};

const CAPACITY: i64 = 1000;
const MOST_SLACK: i64 = 14;
const SMALLEST_ITEM: i64 = CAPACITY / 8;

/// Each bin, less a little slack, is cut into three or four items.
pub(crate) fn bin_packing(random: &mut Random, bins: i64) -> Instance {
    let sizes: Vec<_> = (0..bins).flat_map(|_| cut_bin(random)).collect();
    Instance::default()
        .int("items", sizes.len() as i64)
        .int("bins", bins)
        .int("capacity", CAPACITY)
        .list("size", shuffled(random, sizes))
}

fn cut_bin(random: &mut Random) -> Vec<i64> {
    let load = CAPACITY - random.random_range(0..=MOST_SLACK);
    loop {
        let cut_count = random.random_range(2..=3);
        let mut cuts = distinct(random, 1..=load - 1, cut_count);
        cuts.extend([0, load]);
        cuts.sort_unstable();
        let items: Vec<_> = cuts.windows(2).map(|ends| ends[1] - ends[0]).collect();
        if items.iter().all(|&item| item >= SMALLEST_ITEM) {
            return items;
        }
    }
}
