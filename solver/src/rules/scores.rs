//! One learned rule, grounded on one problem.

use std::ops::Range;

use super::Counters;
use crate::{Domains, Problem, Var, Work};

/// The score of whatever a rule does not speak of, which therefore comes last.
const UNSCORED: i64 = i64::MIN;

/// The score of a variable, or of one of its values: a counter plus a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub var: Var,
    pub value: i64,
    pub counter: Option<Var>,
    pub constant: i64,
}

#[derive(Clone, Debug)]
pub struct Scores {
    counters: Counters,
    /// Sorted by variable, then by value.
    targets: Vec<Target>,
    /// For each variable of the problem, its part of `targets`.
    spans: Vec<Range<usize>>,
    setup_work: Work,
}

impl Scores {
    pub(crate) fn new(
        var_count: usize,
        mut targets: Vec<Target>,
        counters: Counters,
        setup_work: Work,
    ) -> Self {
        targets.sort_by_key(|target| (target.var, target.value));
        let mut spans = vec![0..0; var_count];
        let mut start = 0;
        for group in targets.chunk_by(|left, right| left.var == right.var) {
            spans[group[0].var.index()] = start..start + group.len();
            start += group.len();
        }
        Self {
            counters,
            targets,
            spans,
            setup_work,
        }
    }

    /// The scores of a rule under which everything ties.
    pub(crate) fn indifferent(var_count: usize) -> Self {
        let counters = Counters::new(Problem::default(), Vec::new());
        Self::new(var_count, Vec::new(), counters, 0)
    }

    /// The price of grounding the rule.
    pub fn setup_work(&self) -> Work {
        self.setup_work
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.counters.is_static()
    }

    #[inline]
    pub fn refresh(&mut self, domains: &impl Domains) -> Work {
        self.counters.refresh(domains)
    }

    #[inline]
    pub fn of_variable(&self, var: Var) -> i64 {
        self.targets_of(var)
            .first()
            .map_or(UNSCORED, |target| self.score(target))
    }

    #[inline]
    pub fn of_value(&self, var: Var, value: i64) -> i64 {
        let targets = self.targets_of(var);
        let found = targets.binary_search_by_key(&value, |target| target.value);
        found.map_or(UNSCORED, |position| self.score(&targets[position]))
    }

    #[inline]
    fn targets_of(&self, var: Var) -> &[Target] {
        &self.targets[self.spans[var.index()].clone()]
    }

    #[inline]
    fn score(&self, target: &Target) -> i64 {
        target.constant
            + target
                .counter
                .map_or(0, |counter| self.counters.value(counter))
    }
}
