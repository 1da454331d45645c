//! The MiniZinc parser and data reader of multitac.
