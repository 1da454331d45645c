//! The operators on `var int` and `var bool` values, as a model's code calls them.

use multitac_syntax::{Array, IntSet};

use super::arithmetic::Extreme;
use super::{Bool, Builder, Int, Term};
use crate::Relation;

fn ints(terms: impl IntoIterator<Item = impl Term>) -> Vec<Int> {
    terms.into_iter().map(Into::into).collect()
}

/// Collected first, since an iterator may itself call the builder.
fn bools(conditions: impl IntoIterator<Item = impl Into<Bool>>) -> Vec<Bool> {
    conditions.into_iter().map(Into::into).collect()
}

impl Builder {
    pub fn add(&self, left: impl Term, right: impl Term) -> Int {
        self.draft().add(left.into(), right.into())
    }

    pub fn sub(&self, left: impl Term, right: impl Term) -> Int {
        self.draft()
            .weighted_sum([(1, left.into()), (-1, right.into())])
    }

    pub fn neg(&self, term: impl Term) -> Int {
        self.draft().weighted_sum([(-1, term.into())])
    }

    pub fn mul(&self, left: impl Term, right: impl Term) -> Int {
        self.draft().multiply(left.into(), right.into())
    }

    /// Rounds towards zero. Undefined for a divisor of zero.
    pub fn div(&self, dividend: impl Term, divisor: impl Term) -> Int {
        self.draft().divide(dividend.into(), divisor.into())
    }

    /// Has the sign of the dividend. Undefined for a divisor of zero.
    pub fn modulo(&self, dividend: impl Term, divisor: impl Term) -> Int {
        self.draft().remainder(dividend.into(), divisor.into())
    }

    pub fn abs(&self, term: impl Term) -> Int {
        self.draft().absolute(term.into())
    }

    pub fn sum(&self, terms: impl IntoIterator<Item = impl Term>) -> Int {
        let terms = ints(terms);
        self.draft()
            .weighted_sum(terms.into_iter().map(|term| (1, term)))
    }

    /// Undefined for no terms.
    pub fn min(&self, terms: impl IntoIterator<Item = impl Term>) -> Int {
        let terms = ints(terms);
        self.draft().extreme(Extreme::Min, terms)
    }

    /// Undefined for no terms.
    pub fn max(&self, terms: impl IntoIterator<Item = impl Term>) -> Int {
        let terms = ints(terms);
        self.draft().extreme(Extreme::Max, terms)
    }

    /// `array[indices]`, with one index for each dimension. Undefined outside the index sets.
    pub fn element(&self, array: &Array<impl Term>, indices: &[Int]) -> Int {
        self.draft().element(array, indices, |_, &item| item.into())
    }

    /// `array[indices]`. Being a Boolean context itself, it is false outside the index sets.
    pub fn bool_element(&self, array: &Array<impl Copy + Into<Bool>>, indices: &[Int]) -> Bool {
        self.open_context();
        let item = self
            .draft()
            .element(array, indices, |draft, &item| draft.indicator(item.into()));
        self.close_context(self.le(1, item))
    }

    pub fn bool_to_int(&self, condition: impl Into<Bool>) -> Int {
        self.draft().indicator(condition.into())
    }

    pub fn if_then_else(
        &self,
        condition: impl Into<Bool>,
        then: impl Term,
        otherwise: impl Term,
    ) -> Int {
        self.draft()
            .choose(condition.into(), then.into(), otherwise.into())
    }

    pub fn eq(&self, left: impl Term, right: impl Term) -> Bool {
        self.draft()
            .compare(left.into(), Relation::Equals, right.into())
    }

    pub fn ne(&self, left: impl Term, right: impl Term) -> Bool {
        self.draft()
            .compare(left.into(), Relation::Differs, right.into())
    }

    pub fn le(&self, left: impl Term, right: impl Term) -> Bool {
        self.draft()
            .compare(left.into(), Relation::AtMost, right.into())
    }

    pub fn lt(&self, left: impl Term, right: impl Term) -> Bool {
        !self.le(right, left)
    }

    pub fn ge(&self, left: impl Term, right: impl Term) -> Bool {
        self.le(right, left)
    }

    pub fn gt(&self, left: impl Term, right: impl Term) -> Bool {
        !self.le(left, right)
    }

    pub fn member(&self, term: impl Term, set: &IntSet) -> Bool {
        self.draft().member(term.into(), set)
    }

    pub fn and(&self, left: impl Into<Bool>, right: impl Into<Bool>) -> Bool {
        self.draft().all([left.into(), right.into()])
    }

    pub fn or(&self, left: impl Into<Bool>, right: impl Into<Bool>) -> Bool {
        self.draft().any([left.into(), right.into()])
    }

    pub fn all(&self, conditions: impl IntoIterator<Item = impl Into<Bool>>) -> Bool {
        let conditions = bools(conditions);
        self.draft().all(conditions)
    }

    pub fn any(&self, conditions: impl IntoIterator<Item = impl Into<Bool>>) -> Bool {
        let conditions = bools(conditions);
        self.draft().any(conditions)
    }

    pub fn implies(&self, premise: impl Into<Bool>, conclusion: impl Into<Bool>) -> Bool {
        self.or(!premise.into(), conclusion)
    }

    pub fn iff(&self, left: impl Into<Bool>, right: impl Into<Bool>) -> Bool {
        self.draft().same(left.into(), right.into())
    }

    pub fn xor(&self, left: impl Into<Bool>, right: impl Into<Bool>) -> Bool {
        !self.iff(left, right)
    }

    /// The least value of [`Self::domain`].
    pub fn lower_bound(&self, term: impl Term) -> i64 {
        self.domain(term).first().unwrap_or(0)
    }

    /// The greatest value of [`Self::domain`].
    pub fn upper_bound(&self, term: impl Term) -> i64 {
        self.domain(term).last().unwrap_or(0)
    }

    /// A set, never empty, that holds the value of `term` in every solution. It heeds declared
    /// domains and the one-variable constraints so far.
    pub fn domain(&self, term: impl Term) -> IntSet {
        self.draft().known_domain(term.into())
    }

    pub fn fixed_value(&self, term: impl Term) -> Option<i64> {
        let domain = self.domain(term);
        domain.first().filter(|_| domain.len() == 1)
    }
}
