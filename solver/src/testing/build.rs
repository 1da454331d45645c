//! Hands a [`Model`] to the [`Builder`], as a model's code would.

use multitac_syntax::{Array, IntSet};

use super::model::{
    Access, Binary, Comparison, Condition, Connective, Fold, Model, Number, Requirement,
};
use crate::{Bool, BuildError, Builder, Int, Problem, Var};

pub struct Built {
    pub problem: Problem,
    /// The model's variables, in its own order.
    pub vars: Vec<Var>,
}

impl Model {
    pub fn build(&self) -> Result<Built, BuildError> {
        let builder = Builder::new();
        let vars: Vec<Int> = self
            .domains
            .iter()
            .map(|domain| builder.int_var(domain))
            .collect();
        let writer = Writer {
            builder: &builder,
            vars: &vars,
        };
        for requirement in &self.requirements {
            writer.require(requirement);
        }
        match &self.objective {
            Some((objective, true)) => builder.maximize(writer.number(objective)),
            Some((objective, false)) => builder.minimize(writer.number(objective)),
            None => {}
        }
        for &position in &self.shown {
            builder.show(vars[position]);
        }
        for (positions, variable, value) in &self.annotation {
            builder.branch(
                positions.iter().map(|&position| vars[position]),
                *variable,
                *value,
            );
        }
        Ok(Built {
            vars: vars.iter().filter_map(|var| var.var()).collect(),
            problem: builder.finish()?,
        })
    }
}

struct Writer<'a> {
    builder: &'a Builder,
    vars: &'a [Int],
}

fn fixed(numbers: &[i64]) -> Array<i64> {
    numbers.to_vec().into()
}

impl Writer<'_> {
    fn numbers(&self, numbers: &[Number]) -> Array<Int> {
        numbers.iter().map(|number| self.number(number)).collect()
    }

    fn access<T, U>(&self, access: &Access<T>, write: impl Fn(&T) -> U) -> (Array<U>, Vec<Int>) {
        let indices = access.indices.iter();
        let index_sets: Vec<_> = indices
            .clone()
            .map(|&(_, first, last)| IntSet::range(first, last))
            .collect();
        let items = Array::new(&index_sets, access.items.iter().map(write).collect());
        let items = items.expect("the generator fills its arrays");
        (
            items,
            indices.map(|(index, ..)| self.number(index)).collect(),
        )
    }

    fn number(&self, number: &Number) -> Int {
        let builder = self.builder;
        match number {
            Number::Const(value) => (*value).into(),
            Number::Var(position) => self.vars[*position],
            Number::Neg(inner) => builder.neg(self.number(inner)),
            Number::Abs(inner) => builder.abs(self.number(inner)),
            Number::Binary(operator, sides) => {
                let (left, right) = (self.number(&sides[0]), self.number(&sides[1]));
                match operator {
                    Binary::Add => builder.add(left, right),
                    Binary::Sub => builder.sub(left, right),
                    Binary::Mul => builder.mul(left, right),
                    Binary::Div => builder.div(left, right),
                    Binary::Mod => builder.modulo(left, right),
                }
            }
            Number::Fold(fold, terms) => {
                let terms = terms.iter().map(|term| self.number(term));
                match fold {
                    Fold::Sum => builder.sum(terms),
                    Fold::Min => builder.min(terms),
                    Fold::Max => builder.max(terms),
                }
            }
            Number::Element(access) => {
                let (items, indices) = self.access(access, |item| self.number(item));
                builder.element(&items, &indices)
            }
            Number::Indicator(condition) => builder.bool_to_int(self.condition(condition)),
            Number::Choose(condition, branches) => {
                let (then, otherwise) = (self.number(&branches[0]), self.number(&branches[1]));
                builder.if_then_else(self.condition(condition), then, otherwise)
            }
        }
    }

    fn condition(&self, condition: &Condition) -> Bool {
        self.builder.open_context();
        self.builder.close_context(self.bare_condition(condition))
    }

    /// Leaves what must be defined to the enclosing context.
    fn bare_condition(&self, condition: &Condition) -> Bool {
        let builder = self.builder;
        match condition {
            Condition::Compare(comparison, [left, right]) => {
                let (left, right) = (self.number(left), self.number(right));
                match comparison {
                    Comparison::Eq => builder.eq(left, right),
                    Comparison::Ne => builder.ne(left, right),
                    Comparison::Le => builder.le(left, right),
                    Comparison::Lt => builder.lt(left, right),
                    Comparison::Ge => builder.ge(left, right),
                    Comparison::Gt => builder.gt(left, right),
                }
            }
            Condition::Member(number, set) => builder.member(self.number(number), set),
            Condition::Element(access) => {
                let (items, indices) = self.access(access, |item| self.condition(item));
                builder.bool_element(&items, &indices)
            }
            Condition::Not(inner) => !self.condition(inner),
            Condition::All(parts) => builder.all(parts.iter().map(|part| self.condition(part))),
            Condition::Any(parts) => builder.any(parts.iter().map(|part| self.condition(part))),
            Condition::Connect(connective, sides) => {
                let (left, right) = (self.condition(&sides[0]), self.condition(&sides[1]));
                match connective {
                    Connective::Implies => builder.implies(left, right),
                    Connective::Iff => builder.iff(left, right),
                    Connective::Xor => builder.xor(left, right),
                }
            }
        }
    }

    fn require(&self, requirement: &Requirement) {
        let builder = self.builder;
        match requirement {
            Requirement::Holds(condition) => builder.require(self.bare_condition(condition)),
            Requirement::AllDifferent(terms) => builder.all_different(&self.numbers(terms)),
            Requirement::Disjunctive {
                starts,
                durations,
                is_strict,
            } => {
                let (starts, durations) = (self.numbers(starts), self.numbers(durations));
                if *is_strict {
                    builder.disjunctive_strict(&starts, &durations);
                } else {
                    builder.disjunctive(&starts, &durations);
                }
            }
            Requirement::Cumulative {
                starts,
                durations,
                demands,
                capacity,
            } => {
                let (starts, durations) = (self.numbers(starts), self.numbers(durations));
                builder.cumulative(
                    &starts,
                    &durations,
                    &self.numbers(demands),
                    self.number(capacity),
                );
            }
            Requirement::BinPacking((bins, sizes), capacity) => {
                builder.bin_packing(*capacity, &self.numbers(bins), &fixed(sizes));
            }
            Requirement::BinCapacities((bins, sizes), capacities) => {
                builder.bin_packing_capacity(
                    &fixed(capacities),
                    &self.numbers(bins),
                    &fixed(sizes),
                );
            }
            Requirement::BinLoads((bins, sizes), loads) => {
                builder.bin_packing_load(&self.numbers(loads), &self.numbers(bins), &fixed(sizes));
            }
            Requirement::Cardinality {
                terms,
                values,
                counts,
            } => {
                builder.global_cardinality(
                    &self.numbers(terms),
                    &fixed(values),
                    &self.numbers(counts),
                );
            }
        }
    }
}
