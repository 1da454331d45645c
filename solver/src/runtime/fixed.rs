//! Operators on fixed numbers, Booleans and sets, in the forms that a model's code calls.

use multitac_syntax::{Array, IntSet, OpError, OpResult, ops};

/// The value of a block of statements.
pub fn nothing() {}

pub fn int_to_float(value: i64) -> f64 {
    value as f64
}

pub fn bools_to_ints(values: &Array<bool>) -> Array<i64> {
    values.map(|&value| value.into())
}

pub fn ints_to_floats(values: &Array<i64>) -> Array<f64> {
    values.map(|&value| int_to_float(value))
}

pub fn set_of(members: &Array<i64>) -> IntSet {
    members.iter().copied().collect()
}

pub fn sum(values: &Array<i64>) -> OpResult<i64> {
    ops::sum(values.iter().copied())
}

pub fn product(values: &Array<i64>) -> OpResult<i64> {
    ops::product(values.iter().copied())
}

pub fn min<T: Copy + PartialOrd>(values: &Array<T>) -> OpResult<T> {
    ops::min(values.iter().copied())
}

pub fn max<T: Copy + PartialOrd>(values: &Array<T>) -> OpResult<T> {
    ops::max(values.iter().copied())
}

pub fn sort(values: &Array<i64>) -> Array<i64> {
    let mut sorted = values.as_slice().to_vec();
    sorted.sort_unstable();
    sorted.into()
}

pub fn all(values: &Array<bool>) -> bool {
    !values.as_slice().contains(&false)
}

pub fn any(values: &Array<bool>) -> bool {
    values.as_slice().contains(&true)
}

/// A fixed constraint or domain in a `let`, or on a parameter.
pub fn defined_if(holds: bool) -> OpResult<()> {
    match holds {
        true => Ok(()),
        false => Err(OpError::undefined(
            "this constraint or domain does not hold",
        )),
    }
}

pub fn abort(message: &str) -> OpResult<bool> {
    Err(OpError::fatal(format!("aborted: {message}")))
}

pub fn assertion_failed(message: &str) -> OpResult<()> {
    ops::assert(false, || Ok(message.to_owned()))
}

#[inline]
pub fn is_in(value: i64, set: &IntSet) -> bool {
    set.contains(value)
}

pub fn union_of(sets: &Array<IntSet>) -> IntSet {
    IntSet::from_ranges(sets.iter().flat_map(IntSet::ranges))
}

pub fn float_add(left: f64, right: f64) -> OpResult<f64> {
    ops::finite(left + right)
}

pub fn float_sub(left: f64, right: f64) -> OpResult<f64> {
    ops::finite(left - right)
}

pub fn float_mul(left: f64, right: f64) -> OpResult<f64> {
    ops::finite(left * right)
}

pub fn float_pow(base: f64, exponent: f64) -> OpResult<f64> {
    ops::finite(base.powf(exponent))
}

pub fn float_sum(values: &Array<f64>) -> OpResult<f64> {
    values.iter().copied().try_fold(0.0, float_add)
}

pub fn sqrt(value: f64) -> OpResult<f64> {
    ops::finite(value.sqrt())
}

pub fn exp(value: f64) -> OpResult<f64> {
    ops::finite(value.exp())
}

pub fn ln(value: f64) -> OpResult<f64> {
    ops::finite(value.ln())
}

pub fn log2(value: f64) -> OpResult<f64> {
    ops::finite(value.log2())
}

pub fn log10(value: f64) -> OpResult<f64> {
    ops::finite(value.log10())
}
