//! Strategy search and Rust code generation for multitac.

pub mod evaluate;
pub mod population;
mod strategy;

pub use strategy::{Lowered, Method, Rule, Strategy};
