//! Decides which variables get a Boolean for every value.
//!
//! Those that a constraint treats value by value do, if they are narrow enough. A quantity such as
//! a start time does not, however narrow: its Booleans would only slow every change of a bound.

use crate::{Constraint, Function, Linear, Lit, Problem, Relation, Test, Var};

const WIDEST: u64 = 1024;
/// A variable that is only compared with some constants gets Booleans for just those, above this.
const WIDEST_COMPARED: u64 = 64;
/// The Booleans of all variables together.
const BUDGET: u64 = 1 << 20;

struct Widths(Vec<u64>);

impl Widths {
    fn allow(&mut self, vars: &[Var], width: u64) {
        for var in vars {
            self.0[var.index()] = width.max(self.0[var.index()]);
        }
    }

    fn literal(&mut self, lit: Lit) {
        if matches!(lit.test, Test::Equals | Test::Differs) {
            self.allow(&[lit.var], WIDEST_COMPARED);
        }
    }

    fn linear(&mut self, linear: &Linear, may_differ: bool) {
        linear
            .sum
            .lits
            .iter()
            .for_each(|&(_, lit)| self.literal(lit));
        if may_differ || (linear.relation == Relation::Equals && linear.sum.vars.len() == 2) {
            linear
                .sum
                .vars
                .iter()
                .for_each(|&(_, var)| self.allow(&[var], WIDEST_COMPARED));
        }
    }

    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Clause(lits) => lits.iter().for_each(|&lit| self.literal(lit)),
            Constraint::NotEqual(left, right) => self.allow(&[*left, *right], WIDEST),
            Constraint::Linear(linear) => self.linear(linear, linear.relation == Relation::Differs),
            Constraint::AllDifferent(vars) => self.allow(vars, WIDEST),
            Constraint::BinPacking(packing) => self.allow(&packing.bin_of_item, WIDEST),
            Constraint::Cardinality(cardinality) => self.allow(&cardinality.vars, WIDEST),
            _ => {}
        }
    }

    fn function(&mut self, result: Var, function: &Function) {
        match function {
            Function::Sum(sum, _) => {
                sum.lits.iter().for_each(|&(_, lit)| self.literal(lit));
                // A shifted copy is there to stand in for its original in some constraint.
                if let ([(_, original)], []) = (&sum.vars[..], &sum.lits[..]) {
                    self.allow(&[*original], self.0[result.index()]);
                }
            }
            Function::All(lits) => lits.iter().for_each(|&lit| self.literal(lit)),
            Function::Same(left, right) => [*left, *right]
                .into_iter()
                .for_each(|lit| self.literal(lit)),
            Function::Compare(linear) => self.linear(linear, linear.relation != Relation::AtMost),
            Function::Lookup { index, .. } | Function::Element { index, .. } => {
                self.allow(&[*index], WIDEST)
            }
            _ => {}
        }
    }
}

/// For each variable, whether single values can be ruled out of it.
pub fn dense_variables(problem: &Problem) -> Vec<bool> {
    let mut widths = Widths(vec![0; problem.var_count()]);
    for constraint in problem.constraints() {
        widths.constraint(constraint);
    }
    for definition in problem.definitions().iter().rev() {
        widths.function(definition.var, &definition.function);
    }
    let mut budget = BUDGET;
    let is_dense = |var: Var| {
        let (min, max) = problem.bounds(var);
        let width = max.abs_diff(min) + 1;
        if width <= 2 {
            return true;
        }
        let fits = width <= widths.0[var.index()].min(budget);
        budget -= if fits { width } else { 0 };
        fits
    };
    problem.vars().map(is_dense).collect()
}
