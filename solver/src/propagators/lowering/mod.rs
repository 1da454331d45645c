//! Turns the constraints and definitions of a problem into the primitives of a [`Sink`].
//!
//! Within the problem's domains, the primitives hold exactly when the problem does. What those
//! domains already settle is left out.

mod functions;
mod globals;
mod linear;

use super::Sink;
use super::cumulative::Timetable;
use super::member::Member;
use crate::{Constraint, Lit, Problem, Test};

/// Hands `sink` every constraint and definition of a problem that is not refuted.
pub fn lower(problem: &Problem, sink: &mut dyn Sink) {
    for var in problem.vars() {
        let domain = problem.domain(var);
        if !domain.is_range() && !sink.records_holes(var) {
            sink.propagator(Member::new(var, domain).into());
        }
    }
    let mut lowering = Lowering {
        problem,
        sink,
        clause: Vec::new(),
    };
    for definition in problem.definitions() {
        lowering.definition(definition);
    }
    for constraint in problem.constraints() {
        if !lowering.sink.adopts(constraint) {
            lowering.constraint(constraint);
        }
    }
}

struct Lowering<'a> {
    problem: &'a Problem,
    sink: &'a mut dyn Sink,
    clause: Vec<Lit>,
}

impl Lowering<'_> {
    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Clause(lits) => self.clause(lits.iter().copied()),
            Constraint::Member(..) => {}
            Constraint::NotEqual(left, right) => self.not_equal(*left, *right),
            Constraint::Difference { before, gap, after } => {
                self.difference(None, *before, *gap, *after)
            }
            Constraint::Linear(linear) => self.linear(None, linear),
            Constraint::AllDifferent(vars) => self.all_different(vars),
            Constraint::Disjunctive(tasks) => self.disjunctive(tasks),
            Constraint::Cumulative(cumulative) => self
                .sink
                .propagator(Timetable::new(cumulative, &|var| self.problem.bounds(var)).into()),
            Constraint::BinPacking(packing) => self.bin_packing(packing),
            Constraint::Cardinality(cardinality) => self.cardinality(cardinality),
        }
    }

    /// Whether `lit` holds, if the domain of its variable settles that.
    fn truth(&self, lit: Lit) -> Option<bool> {
        let (min, max) = self.problem.bounds(lit.var);
        let is_settled = match lit.test {
            Test::AtMost | Test::AtLeast => lit.accepts(min) == lit.accepts(max),
            Test::Equals | Test::Differs => {
                min == max || !self.problem.domain(lit.var).contains(lit.value)
            }
        };
        is_settled.then(|| lit.accepts(min))
    }

    fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        for lit in lits {
            match self.truth(lit) {
                Some(true) => return,
                Some(false) => {}
                None => self.clause.push(lit),
            }
        }
        self.clause.sort_unstable();
        self.clause.dedup();
        self.sink.clause(&self.clause);
    }

    /// Some literal holds wherever `condition` does.
    fn clause_if(&mut self, condition: Option<Lit>, lits: impl IntoIterator<Item = Lit>) {
        self.clause(
            lits.into_iter()
                .chain(condition.map(|condition| !condition)),
        );
    }
}
