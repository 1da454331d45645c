//! Immutable arrays of any number of dimensions.
//!
//! The elements lie in row-major order, and their count is the product of the axes' lengths.

use std::sync::Arc;

use crate::IntSet;
use crate::ops::{OpError, OpResult};

/// An array with an index range for each dimension, cheap to clone.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Array<T> {
    axes: Arc<[Axis]>,
    elements: Arc<[T]>,
}

/// An index range. An empty one starts at 1, so that all empty ranges are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Axis {
    first: i64,
    len: usize,
}

impl Axis {
    fn index_set(self) -> IntSet {
        IntSet::range(self.first, self.first + (self.len as i64 - 1))
    }
}

fn axes_for(index_sets: &[IntSet], element_count: usize) -> OpResult<Arc<[Axis]>> {
    let mut axes = Vec::with_capacity(index_sets.len());
    for set in index_sets {
        if !set.is_range() {
            return Err(OpError::fatal(format!(
                "the index set {set} is not a range"
            )));
        }
        let len = isize::try_from(set.len()).map_err(|_| OpError::Overflow)? as usize;
        let first = set.first().unwrap_or(1);
        axes.push(Axis { first, len });
    }
    let places = axes
        .iter()
        .map(|axis| axis.len)
        .fold(1, usize::saturating_mul);
    if places != element_count {
        return Err(OpError::fatal(format!(
            "the index sets [{}] call for {places} elements, but the array has {element_count}",
            describe(&axes)
        )));
    }
    Ok(axes.into())
}

fn describe(axes: &[Axis]) -> String {
    let sets: Vec<_> = axes
        .iter()
        .map(|axis| axis.index_set().to_string())
        .collect();
    sets.join(", ")
}

#[cold]
fn out_of_range(index: &[i64], axes: &[Axis]) -> OpError {
    OpError::undefined(format!(
        "the index {index:?} is outside the array's index sets [{}]",
        describe(axes)
    ))
}

impl<T> Array<T> {
    /// An array over `index_sets`, with `elements` in row-major order.
    pub fn new(index_sets: &[IntSet], elements: Vec<T>) -> OpResult<Self> {
        Ok(Self {
            axes: axes_for(index_sets, elements.len())?,
            elements: elements.into(),
        })
    }

    /// The same elements over other index sets: MiniZinc's `array1d`, `array2d` and so on.
    pub fn reshape(&self, index_sets: &[IntSet]) -> OpResult<Self> {
        Ok(Self {
            axes: axes_for(index_sets, self.len())?,
            elements: Arc::clone(&self.elements),
        })
    }

    /// The same elements in one dimension, indexed from 1.
    pub fn flatten(&self) -> Self {
        Self::list(Arc::clone(&self.elements))
    }

    fn list(elements: Arc<[T]>) -> Self {
        let len = elements.len();
        Self {
            axes: Arc::new([Axis { first: 1, len }]),
            elements,
        }
    }

    /// The number of dimensions.
    #[inline]
    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    /// The index set of a dimension, counted from 0. It is empty past the last dimension.
    pub fn index_set(&self, dimension: usize) -> IntSet {
        let axis = self.axes.get(dimension);
        axis.map(|axis| axis.index_set()).unwrap_or_default()
    }

    pub fn index_sets(&self) -> Vec<IntSet> {
        self.axes.iter().map(|axis| axis.index_set()).collect()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.elements.is_empty()
    }

    /// Where the element at `index` lies in [`Self::as_slice`].
    #[inline]
    pub fn offset(&self, index: &[i64]) -> Option<usize> {
        if index.len() != self.axes.len() || self.is_empty() {
            return None;
        }
        let mut offset = 0;
        for (&value, axis) in index.iter().zip(self.axes.iter()) {
            // A value below the range wraps to one above it, so one comparison checks both ends.
            let step = value.wrapping_sub(axis.first) as u64;
            if step >= axis.len as u64 {
                return None;
            }
            offset = offset * axis.len + step as usize;
        }
        Some(offset)
    }

    /// The index of the element that lies at `offset` in [`Self::as_slice`].
    pub fn index_at(&self, mut offset: usize) -> Vec<i64> {
        let mut index = vec![0; self.axes.len()];
        for (value, axis) in index.iter_mut().zip(self.axes.iter()).rev() {
            let len = axis.len.max(1);
            *value = axis.first + (offset % len) as i64;
            offset /= len;
        }
        index
    }

    #[inline]
    pub fn get(&self, index: &[i64]) -> Option<&T> {
        self.elements.get(self.offset(index)?)
    }

    /// Like [`Self::get`], with an index out of range reported as undefined.
    #[inline]
    pub fn at(&self, index: &[i64]) -> OpResult<&T> {
        self.get(index)
            .ok_or_else(|| out_of_range(index, &self.axes))
    }

    /// The elements in row-major order.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.elements
    }

    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.elements.iter()
    }

    /// An array of the same shape, with `convert` applied to each element.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Array<U> {
        Array {
            axes: Arc::clone(&self.axes),
            elements: self.iter().map(convert).collect(),
        }
    }

    /// Like [`Self::map`], stopping at the first error.
    pub fn try_map<U, E>(&self, convert: impl FnMut(&T) -> Result<U, E>) -> Result<Array<U>, E> {
        Ok(Array {
            axes: Arc::clone(&self.axes),
            elements: self.iter().map(convert).collect::<Result<_, E>>()?,
        })
    }
}

impl<T> Clone for Array<T> {
    fn clone(&self) -> Self {
        Self {
            axes: Arc::clone(&self.axes),
            elements: Arc::clone(&self.elements),
        }
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

/// One dimension, indexed from 1.
impl<T> From<Vec<T>> for Array<T> {
    fn from(elements: Vec<T>) -> Self {
        Self::list(elements.into())
    }
}

/// One dimension, indexed from 1.
impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self::list(elements.into_iter().collect())
    }
}

impl<'a, T> IntoIterator for &'a Array<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
