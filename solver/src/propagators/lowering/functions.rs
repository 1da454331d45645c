//! Lowers definitions, in both directions: the arguments settle the result, and it narrows them.

use super::Lowering;
use crate::propagators::arithmetic::{Arithmetic, Operator};
use crate::propagators::element::{Element, Lookup};
use crate::propagators::extremum::Extremum;
use crate::{Definition, Function, Linear, Relation, Var};

/// A lookup with no more indices than this becomes clauses.
const SMALL_LOOKUP: u64 = 8;

impl Lowering<'_> {
    pub(super) fn definition(&mut self, definition: &Definition) {
        let result = definition.var;
        let holds = result.is_true();
        match definition.function {
            Function::Sum(ref sum, constant) => {
                let mut sum = sum.clone();
                sum.vars.push((-1, result));
                self.linear(
                    None,
                    &Linear {
                        sum,
                        relation: Relation::Equals,
                        bound: -constant,
                    },
                );
            }
            Function::All(ref lits) => {
                for &lit in lits {
                    self.clause([!holds, lit]);
                }
                self.clause(lits.iter().map(|&lit| !lit).chain([holds]));
            }
            Function::Same(left, right) => {
                self.clause([!holds, !left, right]);
                self.clause([!holds, left, !right]);
                self.clause([holds, left, right]);
                self.clause([holds, !left, !right]);
            }
            Function::Compare(ref linear) => {
                self.linear(Some(holds), linear);
                self.linear(Some(!holds), &linear.clone().negated());
            }
            Function::Lookup {
                index,
                first,
                ref table,
            } => self.lookup(index, first, table, result),
            Function::Element {
                index,
                first,
                ref items,
            } => {
                self.sink
                    .propagator(Element::new(index, first, items, result).into());
            }
            Function::Product(left, right) if left == right => {
                self.arithmetic(Operator::Square, [left, right, result])
            }
            Function::Product(left, right) => {
                self.arithmetic(Operator::Product, [left, right, result])
            }
            Function::Quotient(left, right) => {
                self.arithmetic(Operator::Quotient, [left, right, result])
            }
            Function::Remainder(left, right) => {
                self.arithmetic(Operator::Remainder, [left, right, result])
            }
            Function::Min(ref items) => self
                .sink
                .propagator(Extremum::new(items, result, true).into()),
            Function::Max(ref items) => self
                .sink
                .propagator(Extremum::new(items, result, false).into()),
        }
    }

    fn arithmetic(&mut self, operator: Operator, vars: [Var; 3]) {
        self.sink
            .propagator(Arithmetic::new(self.problem, operator, vars).into());
    }

    fn lookup(&mut self, index: Var, first: i64, table: &[i64], result: Var) {
        let (indices, results) = (self.problem.domain(index), self.problem.domain(result));
        let is_small = indices.len() <= SMALL_LOOKUP && results.len() <= 2 * SMALL_LOOKUP;
        if !(is_small && self.sink.records_holes(index) && self.sink.records_holes(result)) {
            return self
                .sink
                .propagator(Lookup::new(index, first, table, result).into());
        }
        let entry = |at: i64| table.get(usize::try_from(at - first).ok()?).copied();
        for at in indices {
            self.clause_if(
                Some(index.equals(at)),
                entry(at).map(|entry| result.equals(entry)),
            );
        }
        for value in results {
            let sources = indices.iter().filter(|&at| entry(at) == Some(value));
            self.clause_if(
                Some(result.equals(value)),
                sources.map(|at| index.equals(at)),
            );
        }
    }
}
