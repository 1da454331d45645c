//! Type checking, lowering and interpretation of MiniZinc models for multitac.

pub mod plan;
