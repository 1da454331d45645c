//! Brute-force smallest-first induction of search rules for multitac.
//!
//! [`learn`] generates every small formula over a model's Vocabulary, tests it on examples from
//! uninformed search, and returns the best as text that `Model::lower_rule` reads. An
//! [`Enumerator`] over [`Language::of`] a Vocabulary is the generation alone.

mod enumerate;
mod evaluate;
mod examples;
pub mod formula;
mod induce;
mod language;
mod learned;
mod print;
pub mod rule;
mod select;
mod tables;
mod trial;

pub use enumerate::{Enumerator, MAX_SIZE};
pub use induce::{LearnOptions, learn};
pub use language::Language;
pub use learned::{Findings, Learned, LearnedRule, SizeReport};
