//! What a search rule calls while it is grounded on a problem.

use std::cell::RefCell;
use std::collections::BTreeMap;

use multitac_syntax::{Array, IntSet};

use super::{Handle, Result};
use crate::rules::MOST_LISTED_VALUES;
use crate::{Builder, Family, Int, Neighbours, Problem, Scores};

/// Runs a rule's code on a scratch builder, and compiles what it builds.
///
/// A rule must never cost an answer, so one whose scores do not fit on this data prefers nothing.
pub fn ground(problem: &Problem, rule: impl FnOnce(&Builder) -> Result<()>) -> Scores {
    let builder = Builder::for_rule(problem);
    let scores = rule(&builder)
        .ok()
        .and_then(|()| builder.into_scores().ok());
    scores.unwrap_or_else(|| Scores::indifferent(problem.var_count()))
}

/// Scores each variable of `targets` by its index.
pub fn score_variables<T: Handle>(
    builder: &Builder,
    targets: &Array<T>,
    mut score: impl FnMut(&[i64]) -> Result<Int>,
) -> Result<()> {
    for (offset, target) in targets.iter().enumerate() {
        builder.score_variable(target.to_int(builder), score(&targets.index_at(offset))?);
    }
    Ok(())
}

/// Scores each declared value of each variable of `targets`. A Boolean's values are 0 and 1.
/// A variable with too many values to list gets no scores.
pub fn score_values<T: Handle>(
    builder: &Builder,
    targets: &Array<T>,
    mut score: impl FnMut(&[i64], i64) -> Result<Int>,
) -> Result<()> {
    for (offset, target) in targets.iter().enumerate() {
        let (target, index) = (target.to_int(builder), targets.index_at(offset));
        let domain = builder.domain(target);
        if domain.len() > MOST_LISTED_VALUES {
            continue;
        }
        for value in &domain {
            builder.score_value(target, value, score(&index, value)?);
        }
    }
    Ok(())
}

/// A problem's constraint graph for each constraint item, built when a rule first asks for it.
pub struct Graph<'a> {
    problem: &'a Problem,
    families: RefCell<BTreeMap<i64, Neighbours>>,
}

impl<'a> Graph<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let families = RefCell::default();
        Self { problem, families }
    }

    fn with<R>(&self, item: i64, read: impl FnOnce(&Neighbours) -> R) -> R {
        let mut families = self.families.borrow_mut();
        let build = || self.problem.neighbours(Family(item as u32));
        read(families.entry(item).or_insert_with(build))
    }

    /// Whether two declared variables occur in one constraint of the `item`th constraint item.
    pub fn shares_constraint(&self, left: Int, right: Int, item: i64) -> bool {
        let pair = left.var().zip(right.var());
        pair.is_some_and(|(left, right)| self.with(item, |graph| graph.contains(left, right)))
    }

    /// The indices, in one dimension, of the variables of `array` that share a constraint of the
    /// `item`th constraint item with `variable`. The array's variables are in rising order.
    pub fn sharing_indices<T: Handle>(
        &self,
        variable: Int,
        array: &Array<T>,
        dimension: i64,
        item: i64,
    ) -> IntSet {
        let neighbours = variable
            .var()
            .map(|var| self.with(item, |graph| graph.of(var)));
        let index_of = |neighbour| {
            let handles = array.as_slice();
            let offset = handles.binary_search_by_key(&Some(neighbour), |each| each.variable());
            Some(array.index_at(offset.ok()?)[dimension as usize])
        };
        neighbours
            .into_iter()
            .flatten()
            .filter_map(index_of)
            .collect()
    }
}
