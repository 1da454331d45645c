//! Strategy search and Rust code generation for multitac.
//!
//! [`Synthesis::run`] is the whole job. [`Tuning`] chooses a [`Strategy`], and [`emit`] prints it.

mod emit;
mod evaluate;
mod folder;
mod measure;
mod population;
mod strategy;
mod synthesis;
mod toolchain;
mod tuning;

pub use emit::{CrateName, Files, Runtime, emit};
pub use evaluate::Progress;
pub use population::{Case, load_population};
pub use strategy::{Lowered, Method, Rule, Strategy};
pub use synthesis::{Summary, Synthesis};
pub use tuning::{Tuned, Tuning, work_of};
