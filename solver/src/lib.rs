//! The search engine of multitac and of the crates that it writes.
//!
//! A [`Builder`] turns a model's constraints into a [`Problem`], and [`solve`] searches it with
//! the schemas and rules of a strategy. No solution leaves before the checker has passed it.

#[cfg(feature = "backtracking")]
pub mod backtracking;
mod builder;
#[cfg(feature = "clause-learning")]
pub mod clause_learning;
mod domains;
mod problem;
#[cfg(feature = "program")]
pub mod program;
pub mod propagators;
mod rules;
pub mod runtime;
mod search;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use builder::{Bool, BuildError, Builder, Cause, Int, Term};
pub use domains::Domains;
pub use problem::*;
pub use rules::{Chooser, Order, RuleId, Rules, Scores, State, ValueRule, VariableRule};
pub use search::{
    Engine, Exchange, Fault, Found, Halt, OnSolution, Options, Outcome, Schema, Setting, Stage,
    Statistics, Status, Stop, Work, solve,
};

/// This crate's manifest and `src` folder, which generated crates carry.
#[cfg(feature = "sources")]
pub static SOURCES: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
