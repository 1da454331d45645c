//! The strict operators of dzn expressions, chosen by the kinds of their operands.

use std::cmp::Ordering;

use super::functions::elements;
use crate::ast::{BinaryOp, UnaryOp};
use crate::{FromValue, IntSet, OpError, OpResult, Value, ops};

/// `+a` or `-a`.
pub(super) fn signed(op: UnaryOp, operand: &Value) -> OpResult<Value> {
    let sign = if op == UnaryOp::Minus { -1 } else { 1 };
    binary(BinaryOp::Mul, &Value::Int(sign), operand)
}

/// Whether `op` gives a Boolean, and so is false on an undefined operand.
pub(super) fn is_comparison(op: BinaryOp) -> bool {
    op.precedence() <= BinaryOp::In.precedence()
}

pub(super) fn binary(op: BinaryOp, left: &Value, right: &Value) -> OpResult<Value> {
    use BinaryOp::*;
    let (int, set) = (i64::from_value, IntSet::from_value);
    Ok(match op {
        Eq => compare(left, right)?.is_eq().into(),
        Ne => compare(left, right)?.is_ne().into(),
        Lt => compare(left, right)?.is_lt().into(),
        Le => compare(left, right)?.is_le().into(),
        Gt => compare(left, right)?.is_gt().into(),
        Ge => compare(left, right)?.is_ge().into(),
        In => match right {
            Value::Set(set) => set.contains(int(left)?).into(),
            _ => right.to_array()?.as_slice().contains(left).into(),
        },
        Subset => set(left)?.is_subset(&set(right)?).into(),
        Superset => set(right)?.is_subset(&set(left)?).into(),
        Union => set(left)?.union(&set(right)?).into(),
        Diff => set(left)?.diff(&set(right)?).into(),
        SymDiff => set(left)?.symdiff(&set(right)?).into(),
        Intersect => set(left)?.intersect(&set(right)?).into(),
        Range | RangeOpenLow | RangeOpenHigh | RangeOpenBoth => {
            let low = ops::add(
                int(left)?,
                matches!(op, RangeOpenLow | RangeOpenBoth).into(),
            )?;
            let high = ops::sub(
                int(right)?,
                matches!(op, RangeOpenHigh | RangeOpenBoth).into(),
            )?;
            IntSet::range(low, high).into()
        }
        Add => arithmetic(left, right, ops::add, |a, b| a + b)?,
        Sub => arithmetic(left, right, ops::sub, |a, b| a - b)?,
        Mul => arithmetic(left, right, ops::mul, |a, b| a * b)?,
        Pow => arithmetic(left, right, ops::pow, f64::powf)?,
        Div => ops::div(int(left)?, int(right)?)?.into(),
        Mod => ops::modulo(int(left)?, int(right)?)?.into(),
        FloatDiv => ops::float_div(f64::from_value(left)?, f64::from_value(right)?)?.into(),
        Concat => match left {
            Value::String(text) => format!("{text}{}", String::from_value(right)?).into(),
            _ => Value::array(ops::concat(&elements(left)?, &elements(right)?)),
        },
        _ => {
            let cause = format!("the operator `{}` is not supported in data", op.symbol());
            return Err(OpError::fatal(cause));
        }
    })
}

fn is_float(value: &Value) -> bool {
    matches!(value, Value::Float(_))
}

fn arithmetic(
    left: &Value,
    right: &Value,
    on_ints: fn(i64, i64) -> OpResult<i64>,
    on_floats: fn(f64, f64) -> f64,
) -> OpResult<Value> {
    if is_float(left) || is_float(right) {
        ops::finite(on_floats(f64::from_value(left)?, f64::from_value(right)?)).map(Value::Float)
    } else {
        on_ints(i64::from_value(left)?, i64::from_value(right)?).map(Value::Int)
    }
}

pub(super) fn compare(left: &Value, right: &Value) -> OpResult<Ordering> {
    Ok(match left {
        Value::Set(set) => set.cmp(&IntSet::from_value(right)?),
        Value::String(text) => (**text).cmp(&String::from_value(right)?),
        Value::Ints(_) | Value::Array(_) => {
            return Err(OpError::fatal(
                "comparisons of arrays are not supported in data",
            ));
        }
        _ if is_float(left) || is_float(right) => {
            let order = f64::from_value(left)?.partial_cmp(&f64::from_value(right)?);
            order.unwrap_or(Ordering::Equal)
        }
        _ => i64::from_value(left)?.cmp(&i64::from_value(right)?),
    })
}
