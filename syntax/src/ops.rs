//! MiniZinc's operators on fixed values.
//!
//! Nothing here wraps or panics. The data reader, the interpreter and generated code all call
//! these functions, so they agree on every result and on every error.

use std::fmt;

use crate::{Array, IntSet};

/// Why an operator has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpError {
    /// A partial function left its domain. The nearest Boolean context becomes false.
    Undefined(Box<str>),
    /// The result does not fit in 64 bits. Evaluation stops.
    Overflow,
    /// Any other error that stops evaluation, such as a failed assertion.
    Fatal(Box<str>),
}

pub type OpResult<T> = Result<T, OpError>;

impl OpError {
    #[cold]
    pub fn undefined(cause: impl Into<Box<str>>) -> Self {
        Self::Undefined(cause.into())
    }

    #[cold]
    pub fn fatal(cause: impl Into<Box<str>>) -> Self {
        Self::Fatal(cause.into())
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined(_))
    }
}

impl fmt::Display for OpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Undefined(cause) | Self::Fatal(cause) => f.write_str(cause),
            Self::Overflow => f.write_str("integer overflow: the result does not fit in 64 bits"),
        }
    }
}

impl std::error::Error for OpError {}

/// A Boolean context: an undefined result is false.
#[inline]
pub fn or_false(result: OpResult<bool>) -> OpResult<bool> {
    match result {
        Err(OpError::Undefined(_)) => Ok(false),
        other => other,
    }
}

#[inline]
pub fn add(a: i64, b: i64) -> OpResult<i64> {
    a.checked_add(b).ok_or(OpError::Overflow)
}

#[inline]
pub fn sub(a: i64, b: i64) -> OpResult<i64> {
    a.checked_sub(b).ok_or(OpError::Overflow)
}

#[inline]
pub fn mul(a: i64, b: i64) -> OpResult<i64> {
    a.checked_mul(b).ok_or(OpError::Overflow)
}

#[inline]
pub fn neg(a: i64) -> OpResult<i64> {
    a.checked_neg().ok_or(OpError::Overflow)
}

#[inline]
pub fn abs(a: i64) -> OpResult<i64> {
    a.checked_abs().ok_or(OpError::Overflow)
}

#[cold]
fn division_by_zero() -> OpError {
    OpError::undefined("division by zero")
}

/// `a div b`, rounded towards zero.
#[inline]
pub fn div(a: i64, b: i64) -> OpResult<i64> {
    if b == 0 {
        return Err(division_by_zero());
    }
    a.checked_div(b).ok_or(OpError::Overflow)
}

/// `a mod b`, which has the sign of `a`.
#[inline]
pub fn modulo(a: i64, b: i64) -> OpResult<i64> {
    match b {
        0 => Err(division_by_zero()),
        -1 => Ok(0),
        _ => Ok(a % b),
    }
}

/// `base ^ exponent`. A negative exponent gives `1 div base ^ -exponent`.
pub fn pow(base: i64, exponent: i64) -> OpResult<i64> {
    match (base, exponent) {
        (_, 0) | (1, _) => Ok(1),
        (0, ..0) => Err(OpError::undefined("a negative power of zero")),
        (-1, _) => Ok(if exponent % 2 == 0 { 1 } else { -1 }),
        (0, _) | (_, ..0) => Ok(0),
        _ => u32::try_from(exponent)
            .ok()
            .and_then(|exponent| base.checked_pow(exponent))
            .ok_or(OpError::Overflow),
    }
}

pub fn sum(values: impl IntoIterator<Item = i64>) -> OpResult<i64> {
    values.into_iter().try_fold(0, add)
}

pub fn product(values: impl IntoIterator<Item = i64>) -> OpResult<i64> {
    values.into_iter().try_fold(1, mul)
}

/// The least of `values`, undefined if there are none.
pub fn min<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> OpResult<T> {
    let least = values.into_iter().reduce(|a, b| if b < a { b } else { a });
    least.ok_or_else(|| OpError::undefined("the minimum of an empty array or set"))
}

/// The greatest of `values`, undefined if there are none.
pub fn max<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> OpResult<T> {
    let greatest = values.into_iter().reduce(|a, b| if b > a { b } else { a });
    greatest.ok_or_else(|| OpError::undefined("the maximum of an empty array or set"))
}

pub fn set_min(set: &IntSet) -> OpResult<i64> {
    min(set.first())
}

pub fn set_max(set: &IntSet) -> OpResult<i64> {
    max(set.last())
}

pub fn card(set: &IntSet) -> OpResult<i64> {
    i64::try_from(set.len()).map_err(|_| OpError::Overflow)
}

/// A set's members as an array indexed from 1.
pub fn set_to_array(set: &IntSet) -> OpResult<Array<i64>> {
    let mut members = Vec::new();
    let count = usize::try_from(set.len()).unwrap_or(usize::MAX);
    if members.try_reserve_exact(count).is_err() {
        return Err(OpError::fatal(format!(
            "the set {set} is too large to list"
        )));
    }
    members.extend(set);
    Ok(members.into())
}

/// Checks the result of a floating-point operation.
#[inline]
pub fn finite(value: f64) -> OpResult<f64> {
    if value.is_finite() {
        Ok(value)
    } else {
        Err(OpError::fatal(
            "a floating-point operation has no finite result",
        ))
    }
}

/// `a / b`.
pub fn float_div(a: f64, b: f64) -> OpResult<f64> {
    if b == 0.0 {
        return Err(division_by_zero());
    }
    finite(a / b)
}

fn whole_float_to_int(value: f64) -> OpResult<i64> {
    let limit = -(i64::MIN as f64);
    if (-limit..limit).contains(&value) {
        Ok(value as i64)
    } else {
        Err(OpError::Overflow)
    }
}

pub fn floor(value: f64) -> OpResult<i64> {
    whole_float_to_int(value.floor())
}

pub fn ceil(value: f64) -> OpResult<i64> {
    whole_float_to_int(value.ceil())
}

/// The nearest integer, with halves going away from zero.
pub fn round(value: f64) -> OpResult<i64> {
    whole_float_to_int(value.round())
}

/// `a ++ b`, indexed from 1.
pub fn concat<T: Clone>(a: &Array<T>, b: &Array<T>) -> Array<T> {
    a.iter().chain(b).cloned().collect()
}

/// MiniZinc's `assert`. The message is built only on failure.
pub fn assert(holds: bool, message: impl FnOnce() -> OpResult<String>) -> OpResult<()> {
    if holds {
        return Ok(());
    }
    Err(OpError::fatal(format!("assertion failed: {}", message()?)))
}
