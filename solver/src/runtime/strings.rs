//! Strings, and MiniZinc's `show`.

use multitac_syntax::{Array, EnumType, IntSet, OpResult, ops};

pub use multitac_syntax::print::{pad, show_fixed, show_float, show_string};

pub fn append(left: &str, right: &str) -> String {
    [left, right].concat()
}

pub fn concat(pieces: &Array<String>) -> String {
    pieces.as_slice().concat()
}

pub fn join(separator: &str, pieces: &Array<String>) -> String {
    pieces.as_slice().join(separator)
}

pub fn string_length(text: &str) -> i64 {
    text.chars().count() as i64
}

pub fn show_bool(value: bool) -> String {
    value.to_string()
}

pub fn show_int(value: i64) -> String {
    value.to_string()
}

pub fn show_set(set: &IntSet) -> String {
    set.to_string()
}

pub fn show_member(position: i64, members: &EnumType) -> String {
    members.show(position).into_owned()
}

pub fn show_members(positions: &IntSet, members: &EnumType) -> OpResult<String> {
    let names = ops::set_to_array(positions)?.map(|&position| show_member(position, members));
    Ok(format!("{{{}}}", join(", ", &names)))
}

/// An array whose elements are already shown.
pub fn show_list(elements: &Array<String>) -> String {
    format!("[{}]", join(", ", elements))
}
