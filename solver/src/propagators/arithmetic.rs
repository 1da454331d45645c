//! Products, quotients and remainders, on bounds of either sign.
//!
//! An explanation starts from all six bounds and drops each one that the same interval arithmetic
//! can do without.

use super::interval::{self, Interval};
use super::narrow::{lower_max, raise_min, watch_bounds};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Problem, Test, Var, Work};

const LEFT: usize = 0;
const RIGHT: usize = 1;
const RESULT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Product,
    /// A product whose factors are one variable.
    Square,
    Quotient,
    Remainder,
}

pub struct Arithmetic {
    operator: Operator,
    /// The left argument, the right argument and the result. A hint is a position here.
    vars: [Var; 3],
    root: Box<[Interval; 3]>,
}

impl Arithmetic {
    pub fn new(problem: &Problem, operator: Operator, vars: [Var; 3]) -> Self {
        let root = vars
            .map(|var| problem.bounds(var))
            .map(|(min, max)| Interval::new(min, max));
        Self {
            operator,
            vars,
            root: Box::new(root),
        }
    }

    fn bounds(&self, domains: &impl Domains) -> [Interval; 3] {
        self.vars
            .map(|var| Interval::new(domains.min(var), domains.max(var)))
    }

    /// Where the variable at `target` must lie.
    fn allowed(&self, target: usize, [left, right, result]: [Interval; 3]) -> Interval {
        match (self.operator, target) {
            (Operator::Product, LEFT) => interval::factor(result, right),
            (Operator::Product, RIGHT) => interval::factor(result, left),
            (Operator::Product, _) => interval::product(left, right),
            (Operator::Square, RESULT) => interval::square(left),
            (Operator::Square, _) => interval::root(left, result),
            (Operator::Quotient, LEFT) => interval::dividend_of_quotient(right, result),
            (Operator::Quotient, RIGHT) => interval::divisor_of_quotient(left, right, result),
            (Operator::Quotient, _) => interval::quotient(left, right),
            (Operator::Remainder, LEFT) => interval::dividend_of_remainder(left, right, result),
            (Operator::Remainder, RIGHT) => interval::divisor_of_remainder(right, result),
            (Operator::Remainder, _) => interval::remainder(left, right),
        }
    }

    fn implies(&self, bounds: [Interval; 3], target: usize, goal: Option<Lit>) -> bool {
        let allowed = self.allowed(target, bounds);
        allowed.is_empty()
            || goal.is_some_and(|goal| match goal.test {
                Test::AtLeast => allowed.min >= goal.value,
                _ => allowed.max <= goal.value,
            })
    }
}

impl Propagate for Arithmetic {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for var in self.vars {
            watch_bounds(var, watch);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(90);
        for target in [RESULT, LEFT, RIGHT] {
            let allowed = self.allowed(target, self.bounds(domains));
            if allowed.is_empty() {
                return Err(domains.fail(target as Hint));
            }
            raise_min(domains, self.vars[target], allowed.min, target as Hint)?;
            lower_max(domains, self.vars[target], allowed.max, target as Hint)?;
        }
        Ok(())
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let mut bounds = self.bounds(before);
        for (position, var) in self.vars.into_iter().enumerate() {
            for test in [Test::AtLeast, Test::AtMost] {
                let mut relaxed = bounds;
                let (bound, root) = match test {
                    Test::AtLeast => (&mut relaxed[position].min, self.root[position].min),
                    _ => (&mut relaxed[position].max, self.root[position].max),
                };
                let value = std::mem::replace(bound, root);
                if value == root || self.implies(relaxed, hint as usize, goal) {
                    bounds = relaxed;
                } else {
                    because.push(Lit::new(var, test, value));
                }
            }
        }
        150
    }
}
