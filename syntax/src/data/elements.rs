//! The elements of an array that is being built.

use crate::{Array, IntSet, OpError, OpResult, Value, ops};

/// Elements in order, kept as bare integers until another kind of value arrives. At most one of
/// the two lists has anything in it.
#[derive(Default)]
pub(super) struct Elements {
    ints: Vec<i64>,
    others: Vec<Value>,
}

impl Elements {
    #[inline]
    pub fn push_int(&mut self, int: i64) {
        if self.others.is_empty() {
            self.ints.push(int);
        } else {
            self.others.push(Value::Int(int));
        }
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        if let Value::Int(int) = value {
            return self.push_int(int);
        }
        if self.others.is_empty() {
            self.others
                .extend(std::mem::take(&mut self.ints).into_iter().map(Value::Int));
        }
        self.others.push(value);
    }

    /// An array of one dimension, indexed from 1.
    pub fn finish(self) -> Value {
        if self.others.is_empty() {
            Value::Ints(self.ints.into())
        } else {
            Value::Array(self.others.into())
        }
    }
}

/// The array that has each value at its index. The indices must fill a box exactly once.
pub(super) fn from_entries(mut entries: Vec<(Vec<i64>, Value)>) -> OpResult<Value> {
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));
    let (Some((first, _)), Some((last, _))) = (entries.first(), entries.last()) else {
        return Ok(Value::Ints(Array::default()));
    };
    let index_sets: Vec<_> = first
        .iter()
        .zip(last)
        .map(|(&lo, &hi)| IntSet::range(lo, hi))
        .collect();
    let (indices, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let fills_box = |array: &Array<Value>| {
        indices
            .iter()
            .enumerate()
            .all(|(offset, index)| array.offset(index) == Some(offset))
    };
    let array = Array::new(&index_sets, values).ok().filter(fills_box);
    array
        .map(Value::array)
        .ok_or_else(|| OpError::fatal("the array's indices have gaps or repeats"))
}

/// `count` indices in a row, from `first` on.
pub(super) fn indices_from(first: i64, count: usize) -> OpResult<IntSet> {
    Ok(IntSet::range(first, ops::add(first, count as i64 - 1)?))
}
