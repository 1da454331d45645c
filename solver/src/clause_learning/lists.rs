//! Many lists that never change, in one allocation.

use std::ops::Range;

pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    /// Puts each item into the list that its key names, keeping their order.
    pub fn new(count: usize, mut keyed: Vec<(usize, T)>) -> Self {
        keyed.sort_by_key(|&(key, _)| key);
        let mut starts = vec![0; count + 1];
        for &(key, _) in &keyed {
            starts[key + 1] += 1;
        }
        for key in 0..count {
            starts[key + 1] += starts[key];
        }
        let items = keyed.into_iter().map(|(_, item)| item).collect();
        Self { starts, items }
    }

    /// Where a list lies in [`all`](Self::all).
    #[inline]
    pub fn span(&self, key: usize) -> Range<usize> {
        self.starts[key] as usize..self.starts[key + 1] as usize
    }

    #[inline]
    pub fn of(&self, key: usize) -> &[T] {
        &self.items[self.span(key)]
    }

    #[inline]
    pub fn all(&self) -> &[T] {
        &self.items
    }
}
