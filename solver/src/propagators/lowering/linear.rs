//! Lowers comparisons of sums, to the simplest primitive that says the same.

use super::Lowering;
use crate::propagators::SumAtMost;
use crate::propagators::offset::Offset;
use crate::propagators::sum_differs::SumDiffers;
use crate::propagators::view::View;
use crate::{Linear, Lit, Relation, Sum, Var};

impl Lowering<'_> {
    /// `linear` holds wherever `condition` does.
    pub(super) fn linear(&mut self, mut condition: Option<Lit>, linear: &Linear) {
        match condition.and_then(|condition| self.truth(condition)) {
            Some(false) => return,
            Some(true) => condition = None,
            None => {}
        }
        let linear = self.without_settled_terms(linear);
        match linear.relation {
            Relation::AtMost => self.at_most(condition, linear),
            Relation::Equals => self.equals(condition, linear),
            Relation::Differs => self.differs(condition, linear),
        }
    }

    fn without_settled_terms(&self, linear: &Linear) -> Linear {
        let mut open = Linear {
            sum: Sum::default(),
            ..*linear
        };
        for &(weight, var) in &linear.sum.vars {
            match self.problem.fixed_value(var) {
                Some(value) => open.bound -= weight * value,
                None => open.sum.vars.push((weight, var)),
            }
        }
        for &(weight, lit) in &linear.sum.lits {
            match self.truth(lit) {
                Some(holds) => open.bound -= weight * i64::from(holds),
                None => open.sum.lits.push((weight, lit)),
            }
        }
        open
    }

    fn range(&self, sum: &Sum) -> (i64, i64) {
        let mut least = 0;
        let mut greatest = sum.lits.iter().map(|&(weight, _)| weight).sum();
        for &(weight, var) in &sum.vars {
            let (min, max) = self.problem.bounds(var);
            least += (weight * min).min(weight * max);
            greatest += (weight * min).max(weight * max);
        }
        (least, greatest)
    }

    fn at_most(&mut self, condition: Option<Lit>, linear: Linear) {
        let difference = linear.as_difference();
        let Linear { sum, bound, .. } = linear;
        let (least, greatest) = self.range(&sum);
        if greatest <= bound {
            return;
        }
        let one_false_will_do = sum
            .lits
            .iter()
            .all(|&(weight, _)| greatest - weight <= bound);
        if least > bound {
            self.clause_if(condition, []);
        } else if let Some((before, after)) = difference {
            self.difference(condition, before, -bound, after);
        } else if let ([(weight, var)], []) = (&sum.vars[..], &sum.lits[..]) {
            let limit = View::new(*var, *weight < 0).at_most(bound.div_euclid(weight.abs()));
            self.clause_if(condition, [limit]);
        } else if sum.vars.is_empty() && one_false_will_do {
            self.clause_if(condition, sum.lits.iter().map(|&(_, lit)| !lit));
        } else {
            self.sink
                .propagator(SumAtMost::new(self.problem, condition, sum, bound).into());
        }
    }

    fn equals(&mut self, condition: Option<Lit>, linear: Linear) {
        // Bounds alone would creep through a wide domain before they found that out.
        if !can_reach(&linear) {
            return self.clause_if(condition, []);
        }
        match (&linear.sum.vars[..], &linear.sum.lits[..]) {
            ([(weight, var)], []) => {
                return self.clause_if(condition, [var.equals(linear.bound / weight)]);
            }
            (&[left, right], []) if self.carries_holes(left) && self.carries_holes(right) => {
                let sides = [left, right].map(|(weight, var)| View::new(var, weight < 0));
                self.sink
                    .propagator(Offset::new(condition, sides, linear.bound).into());
            }
            _ => {}
        }
        self.at_most(condition, linear.clone().mirrored());
        self.at_most(condition, linear);
    }

    fn carries_holes(&self, (weight, var): (i64, Var)) -> bool {
        weight.abs() == 1 && self.sink.records_holes(var) && self.problem.domain(var).len() > 2
    }

    fn differs(&mut self, condition: Option<Lit>, linear: Linear) {
        let (least, greatest) = self.range(&linear.sum);
        if !can_reach(&linear) || !(least..=greatest).contains(&linear.bound) {
            return;
        }
        if let (Some((left, right)), 0, None) = (linear.as_difference(), linear.bound, condition) {
            return self.not_equal(left, right);
        }
        match (&linear.sum.vars[..], &linear.sum.lits[..]) {
            ([], []) => self.clause_if(condition, []),
            ([(weight, var)], []) => {
                self.clause_if(condition, [var.differs(linear.bound / weight)])
            }
            _ => self
                .sink
                .propagator(SumDiffers::new(condition, linear.sum, linear.bound).into()),
        }
    }

    pub(super) fn not_equal(&mut self, left: Var, right: Var) {
        match (
            self.problem.fixed_value(left),
            self.problem.fixed_value(right),
        ) {
            _ if left == right => self.clause([]),
            (Some(value), _) => self.clause([right.differs(value)]),
            (_, Some(value)) => self.clause([left.differs(value)]),
            _ => self.sink.not_equal(left, right),
        }
    }

    pub(super) fn difference(&mut self, condition: Option<Lit>, before: Var, gap: i64, after: Var) {
        let (early, late) = (self.problem.bounds(before), self.problem.bounds(after));
        let (least_lead, greatest_lead) = match before == after {
            true => (0, 0),
            false => (late.0 - early.1, late.1 - early.0),
        };
        match condition {
            _ if gap <= least_lead => {}
            _ if gap > greatest_lead => self.clause_if(condition, []),
            Some(condition) => self.sink.difference_if(condition, before, gap, after),
            None => self.sink.difference(before, gap, after),
        }
    }
}

/// Whether the greatest common divisor of the weights divides the bound.
fn can_reach(linear: &Linear) -> bool {
    let of_vars = linear.sum.vars.iter().map(|&(weight, _)| weight);
    let weights = of_vars.chain(linear.sum.lits.iter().map(|&(weight, _)| weight));
    let step = weights.fold(0, gcd);
    gcd(step, linear.bound) == step
}

fn gcd(left: i64, right: i64) -> i64 {
    if right == 0 {
        left.abs()
    } else {
        gcd(right, left % right)
    }
}
