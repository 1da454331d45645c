//! Seeded random tests whose answers are known by brute force.
//!
//! [`Model`] is an expression tree with its own evaluator, so it judges the builder as well as the
//! schemas. A failure names its seed, which replays it.

mod agreement;
mod build;
mod dice;
mod generate;
#[cfg(test)]
mod harness;
mod minizinc;
mod model;

pub use agreement::assert_agrees_with_brute_force;
pub use build::Built;
pub use dice::{Dice, assignments};
pub use model::Model;
