//! Runs models from their text to their solutions.

mod conformance;
mod data;
mod errors;
mod language;
mod rules;
mod semantics;
mod support;
