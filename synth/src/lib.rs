//! Strategy search and Rust code generation for multitac.
