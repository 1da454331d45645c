//! Weighted sums of variables and literals, and comparisons of them.
//!
//! In a built problem no weight is zero, no term occurs twice, and the absolute values of all
//! terms and the constant add up to at most [`MAX_SUM`], so `i64` arithmetic on them is exact.

use super::{Lit, Var};

pub const MAX_SUM: i64 = 1 << 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub vars: Vec<(i64, Var)>,
    /// A literal adds its weight when it holds. These weights are positive.
    pub lits: Vec<(i64, Lit)>,
}

impl Sum {
    pub fn evaluate(&self, values: &[i64]) -> i64 {
        let vars = self
            .vars
            .iter()
            .map(|&(weight, var)| weight * values[var.index()]);
        let true_lits = self.lits.iter().filter(|(_, lit)| lit.holds(values));
        vars.sum::<i64>() + true_lits.map(|&(weight, _)| weight).sum::<i64>()
    }

    pub fn term_count(&self) -> usize {
        self.vars.len() + self.lits.len()
    }

    pub fn for_each_var(&self, visit: &mut dyn FnMut(Var)) {
        self.vars.iter().for_each(|&(_, var)| visit(var));
        self.lits.iter().for_each(|&(_, lit)| visit(lit.var));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    AtMost,
    Equals,
    Differs,
}

impl Relation {
    #[inline]
    pub fn holds(self, total: i64, bound: i64) -> bool {
        match self {
            Self::AtMost => total <= bound,
            Self::Equals => total == bound,
            Self::Differs => total != bound,
        }
    }
}

/// `sum relation bound`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub sum: Sum,
    pub relation: Relation,
    pub bound: i64,
}

impl Linear {
    pub fn holds(&self, values: &[i64]) -> bool {
        self.relation.holds(self.sum.evaluate(values), self.bound)
    }

    /// The same sides compared the other way round: `>=` for `<=`.
    pub fn mirrored(mut self) -> Self {
        self.bound = -self.bound;
        for (weight, _) in &mut self.sum.vars {
            *weight = -*weight;
        }
        // -w * [l] = w * [not l] - w keeps the weights of literals positive.
        for (weight, lit) in &mut self.sum.lits {
            *lit = !*lit;
            self.bound += *weight;
        }
        self
    }

    /// The comparison that holds exactly when this one does not.
    pub fn negated(mut self) -> Self {
        match self.relation {
            Relation::Equals => self.relation = Relation::Differs,
            Relation::Differs => self.relation = Relation::Equals,
            Relation::AtMost => {
                self.bound += 1;
                return self.mirrored();
            }
        }
        self
    }

    /// `(x, y)` if the sum is exactly `x - y`.
    pub fn as_difference(&self) -> Option<(Var, Var)> {
        match (&self.sum.vars[..], &self.sum.lits[..]) {
            ([(1, x), (-1, y)] | [(-1, y), (1, x)], []) => Some((*x, *y)),
            _ => None,
        }
    }
}
