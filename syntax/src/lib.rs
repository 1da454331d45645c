//! The MiniZinc parser and data reader of multitac.

mod array;
pub mod ast;
mod data;
mod int_set;
mod lexer;
pub mod ops;
mod parser;
pub mod print;
mod source;
mod value;

pub use array::Array;
pub use data::{Binding, Data, Lookup};
pub use int_set::{IntSet, Members};
pub use lexer::quote_identifier;
pub use ops::{OpError, OpResult};
pub use parser::{parse_expression, parse_model};
pub use source::{Diagnostic, FileId, SourceMap, Span};
pub use value::{Dimension, EnumType, FromValue, Scalar, Shape, Value};

/// This crate's manifest and `src` folder, which generated crates carry.
#[cfg(feature = "sources")]
pub static SOURCES: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
