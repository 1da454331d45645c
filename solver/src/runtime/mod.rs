//! What a model's code calls while it reads data and builds a problem.
//!
//! The interpreter and generated crates both run a model through these functions, so they agree
//! on every value and on every error.

mod answer;
mod arrays;
mod context;
mod error;
mod fixed;
mod loader;
mod scoring;
mod source;
mod strings;
mod variables;

pub use answer::{Answer, DataText};
pub use arrays::*;
pub use context::{Depth, Fallback, catch, catch_var, constraint, guarded};
pub use error::{Error, Locate, Result};
pub use fixed::*;
pub use loader::{Declared, Known, Loader, element_name};
pub use scoring::{Graph, ground, score_values, score_variables};
pub use source::{Source, catch_in};
pub use strings::*;
pub use variables::*;
