//! The MiniZinc parser and data reader of multitac.

mod array;
pub mod ast;
mod int_set;
pub mod ops;
mod source;

pub use array::Array;
pub use int_set::{IntSet, Members};
pub use ops::{OpError, OpResult};
pub use source::{Diagnostic, FileId, SourceMap, Span};
