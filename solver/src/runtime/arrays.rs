//! Operators on the shape of an array, whatever its elements are. Dimensions count from 0.

use multitac_syntax::{Array, IntSet, OpError, OpResult};

/// The most elements that an array of variables may have.
const LONGEST_ARRAY: u64 = 100_000_000;

pub fn length<T>(array: &Array<T>) -> i64 {
    array.len() as i64
}

pub fn index_set<T>(array: &Array<T>, dimension: i64) -> IntSet {
    array.index_set(dimension as usize)
}

pub fn reshape<T>(array: &Array<T>, index_sets: &Array<IntSet>) -> OpResult<Array<T>> {
    array.reshape(index_sets.as_slice())
}

/// The elements whose indices lie in `selected`, as a list. Undefined beyond the index sets.
pub fn slice<T: Clone>(array: &Array<T>, selected: &Array<IntSet>) -> OpResult<Array<T>> {
    let mut offsets = vec![0];
    for (wanted, whole) in selected.iter().zip(array.index_sets()) {
        if !wanted.is_subset(&whole) {
            let cause = format!("the slice {wanted} is outside the index set {whole}");
            return Err(OpError::undefined(cause));
        }
        let (first, length) = (whole.first().unwrap_or(0), whole.len() as usize);
        let inside = |outer: usize| {
            let steps = wanted.iter().map(move |index| (index - first) as usize);
            steps.map(move |step| outer * length + step)
        };
        offsets = offsets.into_iter().flat_map(inside).collect();
    }
    let elements = offsets.into_iter().map(|offset| &array.as_slice()[offset]);
    Ok(elements.cloned().collect())
}

/// Checks a local array, or an argument, against one of its declared index sets.
pub fn check_index_set<T>(array: &Array<T>, dimension: i64, declared: &IntSet) -> OpResult<()> {
    let found = index_set(array, dimension);
    if found == *declared || (array.is_empty() && array.dimensions() > 1) {
        return Ok(());
    }
    Err(OpError::fatal(format!(
        "the index set is {found}, but is declared as {declared}"
    )))
}

/// An array over `index_sets` that holds what `make` returns for each place, in order.
pub(super) fn filled<T>(index_sets: &[IntSet], make: impl FnMut(usize) -> T) -> OpResult<Array<T>> {
    let places = index_sets
        .iter()
        .map(IntSet::len)
        .fold(1, u64::saturating_mul);
    if places > LONGEST_ARRAY {
        let cause = format!("an array of variables has at most {LONGEST_ARRAY} elements");
        return Err(OpError::fatal(cause));
    }
    Array::new(index_sets, (0..places as usize).map(make).collect())
}
