//! The standard functions that dzn expressions may call.

use std::cmp::Ordering;

use super::operators::{binary, compare};
use crate::ast::BinaryOp;
use crate::{Array, FromValue, IntSet, OpError, OpResult, Scalar, Value, ops, print};

pub(super) fn call(name: &str, arguments: &[Value]) -> OpResult<Value> {
    let (int, float, set) = (i64::from_value, f64::from_value, IntSet::from_value);
    let truths = Array::<bool>::from_value;
    Ok(match (name, arguments) {
        ("array1d", [array]) => Value::array(elements(array)?.flatten()),
        (_, [index_sets @ .., array])
            if name == format!("array{}d", index_sets.len()) && !index_sets.is_empty() =>
        {
            let index_sets = index_sets.iter().map(set).collect::<OpResult<Vec<_>>>()?;
            match array {
                Value::Set(members) => {
                    Value::Ints(ops::set_to_array(members)?).reshape(&index_sets)?
                }
                _ => array.reshape(&index_sets)?,
            }
        }
        ("set2array", [members]) => Value::Ints(ops::set_to_array(&set(members)?)?),
        ("array2set", [array]) => members(array)?.into(),
        ("length", [array]) => Value::Int(elements(array)?.len() as i64),
        ("index_set", [array]) => index_set(array, 0, 1)?,
        ("index_set_1of2", [array]) => index_set(array, 0, 2)?,
        ("index_set_2of2", [array]) => index_set(array, 1, 2)?,
        ("reverse", [array]) => {
            let reversed = Value::array(elements(array)?.iter().rev().cloned().collect());
            reversed.reshape(&array.to_array()?.index_sets())?
        }
        ("card", [members]) => ops::card(&set(members)?)?.into(),
        ("sum", [array]) => fold(BinaryOp::Add, Value::Int(0), array)?,
        ("product", [array]) => fold(BinaryOp::Mul, Value::Int(1), array)?,
        ("array_union", [array]) => fold(BinaryOp::Union, IntSet::default().into(), array)?,
        ("concat", [array]) => fold(BinaryOp::Concat, "".into(), array)?,
        ("forall", [array]) => truths(array)?.iter().all(|&truth| truth).into(),
        ("exists", [array]) => truths(array)?.iter().any(|&truth| truth).into(),
        ("count", [array]) => ops::sum(truths(array)?.iter().map(|&truth| truth.into()))?.into(),
        ("min", [Value::Set(members)]) => ops::set_min(members)?.into(),
        ("max", [Value::Set(members)]) => ops::set_max(members)?.into(),
        ("min", [array]) => extreme(array.to_array()?.as_slice(), Ordering::Less)?,
        ("max", [array]) => extreme(array.to_array()?.as_slice(), Ordering::Greater)?,
        ("min", [_, _]) => extreme(arguments, Ordering::Less)?,
        ("max", [_, _]) => extreme(arguments, Ordering::Greater)?,
        ("abs", [Value::Float(number)]) => number.abs().into(),
        ("abs", [number]) => ops::abs(int(number)?)?.into(),
        ("pow", [base, exponent]) => binary(BinaryOp::Pow, base, exponent)?,
        ("bool2int" | "enum2int", [value]) => int(value)?.into(),
        ("int2float", [number]) => float(number)?.into(),
        ("floor", [number]) => ops::floor(float(number)?)?.into(),
        ("ceil", [number]) => ops::ceil(float(number)?)?.into(),
        ("round", [number]) => ops::round(float(number)?)?.into(),
        ("sqrt", [number]) => ops::finite(float(number)?.sqrt())?.into(),
        ("exp", [number]) => ops::finite(float(number)?.exp())?.into(),
        ("ln", [number]) => ops::finite(float(number)?.ln())?.into(),
        ("show", [value]) => print::show(value, &Scalar::Int).into(),
        ("to_enum", [of, value]) => {
            check_domain(value, &set(of)?)?;
            value.clone()
        }
        _ => {
            let count = arguments.len();
            return Err(OpError::fatal(format!(
                "calling `{name}` with {count} argument(s) is not supported in data"
            )));
        }
    })
}

/// The elements of an array, or the members of a set.
pub(super) fn elements(collection: &Value) -> OpResult<Array<Value>> {
    match collection {
        Value::Set(set) => Value::Ints(ops::set_to_array(set)?).to_array(),
        _ => collection.to_array(),
    }
}

/// The set of an array's elements.
pub(super) fn members(array: &Value) -> OpResult<IntSet> {
    Ok(Array::<i64>::from_value(array)?.iter().copied().collect())
}

pub(super) fn element_at(array: &Value, index: &[i64]) -> OpResult<Value> {
    let dimensions = array.index_sets().len();
    match array {
        Value::Ints(ints) if dimensions == index.len() => ints.at(index).map(|&int| int.into()),
        Value::Array(elements) if dimensions == index.len() => elements.at(index).cloned(),
        _ => Err(wrong_dimensions(index.len())),
    }
}

fn wrong_dimensions(expected: usize) -> OpError {
    OpError::fatal(format!("expected an array of {expected} dimension(s)"))
}

/// Undefined unless every integer in `value` lies in `domain`.
pub(super) fn check_domain(value: &Value, domain: &IntSet) -> OpResult<()> {
    let used = match value {
        Value::Array(elements) => {
            return elements
                .iter()
                .try_for_each(|each| check_domain(each, domain));
        }
        Value::Ints(_) => members(value)?,
        Value::Set(set) => set.clone(),
        _ => IntSet::from_iter([i64::from_value(value)?]),
    };
    match used.diff(domain).first() {
        Some(stray) => Err(OpError::undefined(format!("{stray} is outside {domain}"))),
        None => Ok(()),
    }
}

fn index_set(array: &Value, dimension: usize, dimensions: usize) -> OpResult<Value> {
    match array.index_sets() {
        sets if sets.len() == dimensions => Ok(sets[dimension].clone().into()),
        _ => Err(wrong_dimensions(dimensions)),
    }
}

fn fold(op: BinaryOp, start: Value, array: &Value) -> OpResult<Value> {
    elements(array)?
        .iter()
        .try_fold(start, |total, element| binary(op, &total, element))
}

fn extreme(values: &[Value], wanted: Ordering) -> OpResult<Value> {
    let mut best = values
        .first()
        .ok_or_else(|| OpError::undefined("an empty array has no minimum or maximum"))?;
    for value in values {
        if compare(value, best)? == wanted {
            best = value;
        }
    }
    Ok(best.clone())
}
