//! Boolean contexts: the places where an undefined value stops, and becomes false.
//!
//! A fixed value is undefined by returning an error, and a variable one by adding a condition to
//! the builder's open context. Every context that is opened here is closed, also on an error.

use std::cell::Cell;

use multitac_syntax::{OpError, OpResult};

use super::Result;
use crate::{Bool, Builder, Family, Int};

/// A type with a value that stands in for an undefined one: false, or zero.
pub trait Fallback: Copy {
    fn fallback() -> Self;

    /// This value where `is_defined` holds, and the fallback elsewhere.
    fn where_defined(self, _builder: &Builder, _is_defined: Bool) -> Self {
        self
    }
}

impl Fallback for bool {
    fn fallback() -> Self {
        false
    }
}

impl Fallback for i64 {
    fn fallback() -> Self {
        0
    }
}

impl Fallback for Bool {
    fn fallback() -> Self {
        false.into()
    }

    fn where_defined(self, builder: &Builder, is_defined: Bool) -> Self {
        builder.and(is_defined, self)
    }
}

impl Fallback for Int {
    fn fallback() -> Self {
        0.into()
    }

    fn where_defined(self, builder: &Builder, is_defined: Bool) -> Self {
        builder.if_then_else(is_defined, self, 0)
    }
}

/// The context of a value that adds no condition to the builder.
#[inline]
pub fn catch<T: Fallback>(value: Result<T>) -> Result<T> {
    match value {
        Err(error) if error.is_undefined() => Ok(T::fallback()),
        other => other,
    }
}

/// A value, or its fallback, and the condition under which it is defined.
fn attempt<T: Fallback>(builder: &Builder, value: impl FnOnce() -> Result<T>) -> Result<(T, Bool)> {
    builder.open_context();
    let value = value();
    let is_defined = builder.close_context(value.is_ok());
    Ok((catch(value)?, is_defined))
}

/// The context of a variable value that may add conditions.
pub fn catch_var<T: Fallback>(builder: &Builder, value: impl FnOnce() -> Result<T>) -> Result<T> {
    let (value, is_defined) = attempt(builder, value)?;
    Ok(match is_defined.fixed_value() {
        Some(true) => value,
        _ => value.where_defined(builder, is_defined),
    })
}

/// A value that needs to be defined only where `condition` holds.
pub fn guarded(
    builder: &Builder,
    condition: Bool,
    value: impl FnOnce() -> Result<Int>,
) -> Result<Int> {
    let (value, is_defined) = attempt(builder, value)?;
    builder.assume(builder.implies(condition, is_defined));
    Ok(value)
}

/// The root context of one part of the model. An undefined value leaves it without a solution.
pub fn constraint(
    builder: &Builder,
    family: Family,
    build: impl FnOnce() -> Result<()>,
) -> Result<()> {
    builder.family(family);
    let holds = catch(build().map(|()| true))?;
    builder.require(holds);
    Ok(())
}

/// Counts one call of a recursive function for as long as it lives.
pub struct Depth(());

const DEEPEST_RECURSION: u32 = 5_000;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

impl Depth {
    pub fn enter() -> OpResult<Self> {
        if DEPTH.get() == DEEPEST_RECURSION {
            let cause = format!("recursion is more than {DEEPEST_RECURSION} calls deep");
            return Err(OpError::fatal(cause));
        }
        DEPTH.set(DEPTH.get() + 1);
        Ok(Self(()))
    }
}

impl Drop for Depth {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}
