//! The operators that are not linear. Each gets a defined variable.

use multitac_syntax::IntSet;

use super::draft::Draft;
use super::term::{Bool, Int};
use crate::{Function, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extreme {
    Min,
    Max,
}

fn hull(values: impl IntoIterator<Item = i64> + Clone) -> IntSet {
    let min = values.clone().into_iter().min().unwrap_or(0);
    IntSet::range(min, values.into_iter().max().unwrap_or(0))
}

impl Draft {
    pub fn multiply(&mut self, left: Int, right: Int) -> Int {
        match (self.fixed_value(left), self.fixed_value(right)) {
            (Some(weight), _) => return self.weighted_sum([(weight, right)]),
            (_, Some(weight)) => return self.weighted_sum([(weight, left)]),
            _ => {}
        }
        let (left, right) = (self.var_of(left), self.var_of(right));
        let ((a, b), (c, d)) = (self.var_bounds(left), self.var_bounds(right));
        let mut domain = hull([a * c, a * d, b * c, b * d]);
        if left == right {
            domain = domain.intersect(&IntSet::range(0, i64::MAX));
        }
        self.define(Function::Product(left.min(right), left.max(right)), domain)
            .into()
    }

    pub fn divide(&mut self, dividend: Int, divisor: Int) -> Int {
        if self.fixed_value(divisor) == Some(1) {
            return dividend;
        }
        let (dividend, divisor) = (self.var_of(dividend), self.nonzero(divisor));
        let (min, max) = self.var_bounds(dividend);
        let (low, high) = self.var_bounds(divisor);
        // A quotient is extreme where the divisor is extreme or next to zero.
        let divisors = [low, high, -1, 1].into_iter();
        let divisors = divisors.filter(|&value| value != 0 && (low..=high).contains(&value));
        let domain = hull(divisors.flat_map(|value| [min / value, max / value]));
        self.define_unless_fixed(Function::Quotient(dividend, divisor), domain)
    }

    pub fn remainder(&mut self, dividend: Int, divisor: Int) -> Int {
        let (dividend, divisor) = (self.var_of(dividend), self.nonzero(divisor));
        let (min, max) = self.var_bounds(dividend);
        let (low, high) = self.var_bounds(divisor);
        if min == max && low == high {
            return min.checked_rem(low).unwrap_or(0).into();
        }
        let largest = (low.abs().max(high.abs()) - 1).max(0);
        let domain = IntSet::range(min.clamp(-largest, 0), max.clamp(0, largest));
        self.define_unless_fixed(Function::Remainder(dividend, divisor), domain)
    }

    pub fn define_unless_fixed(&mut self, function: Function, domain: IntSet) -> Int {
        match domain.first() {
            Some(value) if domain.len() == 1 => value.into(),
            _ => self.define(function, domain).into(),
        }
    }

    /// A variable that equals `divisor` wherever that is not zero, and is never zero in a solution.
    fn nonzero(&mut self, divisor: Int) -> Var {
        if self.fixed_value(divisor) == Some(0) {
            self.assume(false.into());
            return self.constant(1);
        }
        let var = self.var_of(divisor);
        let is_zero = self.literal(var.equals(0));
        self.assume(!is_zero);
        if self.contexts.is_empty() {
            return var;
        }
        let correction = self.indicator(is_zero);
        let safe = self.add(var.into(), correction);
        self.var_of(safe)
    }

    /// The least or greatest of `terms`, which is undefined if there are none.
    pub fn extreme(&mut self, which: Extreme, mut terms: Vec<Int>) -> Int {
        let pick = |left: i64, right: i64| match which {
            Extreme::Min => left.min(right),
            Extreme::Max => left.max(right),
        };
        let bounds = terms.iter().map(|&term| self.bounds(term));
        let Some((min, max)) = bounds.reduce(|(a, b), (c, d)| (pick(a, c), pick(b, d))) else {
            self.assume(false.into());
            return 0.into();
        };
        if min == max {
            return min.into();
        }
        terms.retain(|&term| self.bounds(term).0 <= max && self.bounds(term).1 >= min);
        if let [only] = terms[..] {
            return only;
        }
        let mut vars: Vec<Var> = terms.into_iter().map(|term| self.var_of(term)).collect();
        vars.sort_unstable();
        vars.dedup();
        let function = match which {
            Extreme::Min => Function::Min(vars),
            Extreme::Max => Function::Max(vars),
        };
        self.define(function, IntSet::range(min, max)).into()
    }

    pub fn absolute(&mut self, term: Int) -> Int {
        let (min, max) = self.bounds(term);
        if min >= 0 {
            return term;
        }
        let negated = self.weighted_sum([(-1, term)]);
        if max <= 0 {
            return negated;
        }
        let both = vec![self.var_of(term), self.var_of(negated)];
        self.define(Function::Max(both), IntSet::range(0, max.max(-min)))
            .into()
    }

    pub fn choose(&mut self, condition: Bool, then: Int, otherwise: Int) -> Int {
        let index = self.indicator(condition);
        if let (Some(then), Some(otherwise)) = (self.fixed_value(then), self.fixed_value(otherwise))
            && let Some(step) = then.checked_sub(otherwise)
        {
            return self.weighted_sum([(1, otherwise.into()), (step, index)]);
        }
        self.select(index, 0, &[otherwise, then])
    }
}
