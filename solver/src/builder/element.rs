//! Array access with variable indices.

use multitac_syntax::{Array, IntSet};

use super::arithmetic::Extreme;
use super::draft::Draft;
use super::term::Int;
use crate::Function;

impl Draft {
    /// `array[indices]`, undefined outside the index sets. Only the items that the indices can
    /// reach are read, so a fixed index costs nothing for the rest of the array.
    pub fn element<T>(
        &mut self,
        array: &Array<T>,
        indices: &[Int],
        mut to_int: impl FnMut(&mut Self, &T) -> Int,
    ) -> Int {
        let mut offsets = vec![0];
        let mut position = Int::from(0);
        let mut first = 0;
        for (dimension, &index) in indices.iter().enumerate() {
            let index_set = array.index_set(dimension);
            let Some((index, min, max)) = self.confine(index, &index_set) else {
                return 0.into();
            };
            let (start, length) = (index_set.first().unwrap_or(0), index_set.len() as i64);
            let reached =
                |outer: i64| (min..=max).map(move |inner| outer * length + (inner - start));
            offsets = offsets.into_iter().flat_map(reached).collect();
            if min == max {
                continue;
            }
            let width = max - min + 1;
            // A lone variable index stays itself, so that schemas see `table[x]`.
            (position, first) = if offsets.len() as i64 == width {
                (index, min)
            } else {
                let terms = [
                    (width, position),
                    (-width, first.into()),
                    (1, index),
                    (-1, min.into()),
                ];
                (self.weighted_sum(terms), 0)
            };
        }
        let item = |offset: i64| to_int(self, &array.as_slice()[offset as usize]);
        let items: Vec<Int> = offsets.into_iter().map(item).collect();
        self.select(position, first, &items)
    }

    /// Assumes that `index` lies in `index_set`. Returns a term that equals it there and never
    /// leaves the returned bounds in a solution, or `None` if it cannot lie there.
    fn confine(&mut self, index: Int, index_set: &IntSet) -> Option<(Int, i64, i64)> {
        let reachable = self.domain(index).intersect(index_set);
        let Some((min, max)) = reachable.first().zip(reachable.last()) else {
            self.assume(false.into());
            return None;
        };
        if self.bounds(index) == (min, max) {
            return Some((index, min, max));
        }
        let index = self.resolve_int(index);
        let is_inside = self.member(index, &reachable);
        self.assume(is_inside);
        if self.contexts.is_empty() {
            return Some((index, min, max));
        }
        let raised = self.extreme(Extreme::Max, vec![index, min.into()]);
        Some((
            self.extreme(Extreme::Min, vec![raised, max.into()]),
            min,
            max,
        ))
    }

    /// `items[index - first]`, where no solution takes `index` past the items.
    pub fn select(&mut self, index: Int, first: i64, items: &[Int]) -> Int {
        if items.iter().all(|item| *item == items[0]) {
            return items[0];
        }
        if let Some(position) = self.fixed_value(index) {
            // Only after an error can the index lie elsewhere.
            let offset = usize::try_from(position.saturating_sub(first)).ok();
            return *offset
                .and_then(|offset| items.get(offset))
                .unwrap_or(&items[0]);
        }
        let (index, offset) = self.shifted_var_of(index);
        let first = first - offset;
        let table: Option<Vec<i64>> = items.iter().map(|&item| self.fixed_value(item)).collect();
        if let Some(table) = table {
            let domain = table.iter().copied().collect();
            return self.define_unless_fixed(
                Function::Lookup {
                    index,
                    first,
                    table,
                },
                domain,
            );
        }
        let bounds = items.iter().map(|&item| self.bounds(item));
        let (min, max) = bounds.fold((i64::MAX, i64::MIN), |(a, b), (c, d)| (a.min(c), b.max(d)));
        let items = items.iter().map(|&item| self.var_of(item)).collect();
        self.define(
            Function::Element {
                index,
                first,
                items,
            },
            IntSet::range(min, max),
        )
        .into()
    }
}
