//! Example models for multitac, with seeded instance generators.
//!
//! A problem, a size and a seed always give the same instance, on every platform.

mod graphs;
mod instance;
mod packing;
mod scheduling;

use std::fmt;
use std::ops::RangeInclusive;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng as Random;

pub use instance::{Format, Instance};

/// A model and a population of instances for it.
#[derive(Debug)]
pub struct Problem {
    pub name: &'static str,
    /// The MiniZinc text.
    pub model: &'static str,
    /// What the size counts.
    pub size_unit: &'static str,
    /// The sizes at which the generator is defined.
    pub sizes: RangeInclusive<u32>,
    /// A size that takes a general solver seconds or more.
    pub default_size: u32,
    /// The size of the instances in the problem's folder.
    pub sample_size: u32,
    /// How many instances the problem's folder holds. Their seeds count from 0.
    pub sample_count: u64,
    generator: fn(&mut Random, i64) -> Instance,
}

macro_rules! problems {
    ($($module:ident::$name:ident: $unit:literal in $sizes:expr, default $default:literal, $count:literal samples of $sample:literal;)+) => {
        /// Every bundled problem, in order of name.
        pub static PROBLEMS: &[Problem] = &[$(Problem {
            name: stringify!($name),
            model: include_str!(concat!("../", stringify!($name), "/", stringify!($name), ".mzn")),
            size_unit: $unit,
            sizes: $sizes,
            default_size: $default,
            sample_size: $sample,
            sample_count: $count,
            generator: $module::$name,
        }),+];
    };
}

problems! {
    packing::bin_packing: "bins" in 1..=1_000_000, default 16, 3 samples of 4;
    graphs::coloring: "vertices" in 6..=1_000_000, default 380, 3 samples of 30;
    graphs::dominating_set: "vertices" in 12..=1_000_000, default 400, 3 samples of 25;
    scheduling::job_shop: "jobs" in 1..=100_000, default 11, 3 samples of 4;
    graphs::matching: "vertices" in 12..=1_000_000, default 200, 3 samples of 16;
    graphs::nae3sat: "atoms" in 3..=1_000_000, default 250, 3 samples of 20;
    scheduling::project: "tasks" in 3..=1_000_000, default 36, 30 samples of 25;
    scheduling::roster: "nurses" in 1..=100_000, default 40, 3 samples of 4;
    graphs::triangles: "triangles" in 1..=100_000, default 22, 3 samples of 4;
    scheduling::weekly_tasks: "workers" in 1..=1_000, default 30, 3 samples of 2;
}

/// The bundled problem called `name`.
pub fn find(name: &str) -> Option<&'static Problem> {
    PROBLEMS.iter().find(|problem| problem.name == name)
}

impl Problem {
    pub fn generate(&self, size: u32, seed: u64) -> Result<Instance, SizeError> {
        if !self.sizes.contains(&size) {
            return Err(SizeError {
                size,
                unit: self.size_unit,
                sizes: self.sizes.clone(),
            });
        }
        Ok(self.instance(size, seed))
    }

    fn instance(&self, size: u32, seed: u64) -> Instance {
        (self.generator)(&mut Random::seed_from_u64(seed), size.into())
    }

    /// The name and text of each file in the problem's `instances` folder.
    pub fn samples(&self) -> impl Iterator<Item = (String, String)> {
        (0..self.sample_count).map(|seed| {
            self.instance(self.sample_size, seed)
                .to_file(seed, Format::Mixed)
        })
    }
}

/// A size at which a generator is not defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeError {
    size: u32,
    unit: &'static str,
    sizes: RangeInclusive<u32>,
}

impl fmt::Display for SizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, most) = (self.sizes.start(), self.sizes.end());
        write!(
            f,
            "the size must be from {least} to {most} {}, not {}",
            self.unit, self.size
        )
    }
}

impl std::error::Error for SizeError {}

/// `items` in a random order.
fn shuffled<T>(random: &mut Random, items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    rand::seq::SliceRandom::shuffle(&mut items[..], random);
    items
}

/// `count` different members of `range`, or all of them if it has fewer.
fn distinct(random: &mut Random, range: RangeInclusive<i64>, count: usize) -> Vec<i64> {
    let available = range.clone().count();
    let offsets = rand::seq::index::sample(random, available, count.min(available));
    offsets
        .into_iter()
        .map(|offset| range.start() + offset as i64)
        .collect()
}
