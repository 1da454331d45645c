//! Type checking, lowering and interpretation of MiniZinc models for multitac.
//!
//! A [`Model`] is lowered once to a [`plan::Plan`]. Running that on data gives an [`Instance`],
//! which holds the solver's Problem.

mod instance;
mod interpret;
mod lower;
mod model;
pub mod plan;
mod program;
pub mod vocabulary;

pub use instance::{Assignment, Instance, parse_solution, read_solution};
pub use interpret::Value;
pub use model::Model;

/// Runs `step` with room on the stack. One expression's depth is bounded by the parser, but a
/// chain of definitions or calls is not.
fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    const RED_ZONE: usize = 1 << 20;
    const SEGMENT: usize = 8 << 20;
    stacker::maybe_grow(RED_ZONE, SEGMENT, step)
}
