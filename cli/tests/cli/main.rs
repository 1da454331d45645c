//! The `multitac` program and the crates that it writes, as their users run them.

mod check;
mod conformance;
mod corners;
mod crates;
mod examples;
mod flags;
mod language;
mod nodes;
mod random;
mod standalone;
mod strategy;
mod support;
mod synth;
