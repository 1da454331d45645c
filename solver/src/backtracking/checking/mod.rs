//! Plain checking: assignments are judged, and nothing is ever inferred from a constraint.
//!
//! A declared variable has its whole domain until it is assigned. The bounds of a defined variable
//! follow from those of its arguments, and every running total agrees with the current bounds.

mod counting;
mod judge;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Constraint, Domains, Function, Linear, Lit, Problem, Relation, Sum, Var};
use counting::as_linears;

/// The least and the greatest value that something may still take.
type Span = (i64, i64);

/// One term of a running total: `weight` times a variable, or `weight` while `test` holds.
#[derive(Clone, Copy)]
struct Term {
    total: usize,
    weight: i64,
    test: Option<Lit>,
}

/// What must be looked at again when a variable narrows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    Definition(Var),
    Constraint(usize),
    Comparison {
        total: usize,
        relation: Relation,
        bound: i64,
    },
}

/// A partial assignment that can tell whether it visibly breaks a constraint.
pub struct Checking<'a> {
    problem: &'a Problem,
    spans: Vec<Span>,
    totals: Vec<Span>,
    /// For a variable that is defined by a sum, the position of its total.
    total_of: Vec<usize>,
    terms: Vec<Vec<Term>>,
    readers: Vec<Vec<Reader>>,
    /// Each narrowed variable with its former span.
    trail: Vec<(Var, Span)>,
    /// For each assignment, the length of the trail and the verdict before it.
    marks: Vec<(usize, bool)>,
    stale: BinaryHeap<Reverse<Var>>,
    consistent: bool,
}

impl<'a> Checking<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let var_count = problem.var_count();
        let mut checking = Self {
            problem,
            spans: problem.vars().map(|var| problem.bounds(var)).collect(),
            totals: Vec::new(),
            total_of: vec![0; var_count],
            terms: vec![Vec::new(); var_count],
            readers: vec![Vec::new(); var_count],
            trail: Vec::new(),
            marks: Vec::new(),
            stale: BinaryHeap::new(),
            consistent: !problem.is_refuted(),
        };
        for definition in problem.definitions() {
            let (var, function) = (definition.var, &definition.function);
            if let Function::Sum(sum, _) | Function::Compare(Linear { sum, .. }) = function {
                checking.total_of[var.index()] = checking.add_total(sum);
            }
            function.for_each_var(&mut |read| checking.add_reader(read, Reader::Definition(var)));
            checking.stale.push(Reverse(var));
        }
        for (position, constraint) in problem.constraints().iter().enumerate() {
            checking.add_constraint(position, constraint);
        }
        checking.consistent = checking.consistent
            && checking.update_definitions()
            && problem.vars().all(|var| checking.readers_allow(var));
        checking
    }

    fn add_constraint(&mut self, position: usize, constraint: &Constraint) {
        let Some(linears) = as_linears(constraint, self.problem) else {
            let reader = Reader::Constraint(position);
            return constraint.for_each_var(&mut |var| self.add_reader(var, reader));
        };
        for linear in linears.iter() {
            let reader = Reader::Comparison {
                total: self.add_total(&linear.sum),
                relation: linear.relation,
                bound: linear.bound,
            };
            linear
                .sum
                .for_each_var(&mut |var| self.add_reader(var, reader));
            if linear.sum.term_count() == 0 {
                self.consistent &= linear.holds(&[]);
            }
        }
    }

    fn add_reader(&mut self, var: Var, reader: Reader) {
        let readers = &mut self.readers[var.index()];
        if readers.last() != Some(&reader) {
            readers.push(reader);
        }
    }

    fn add_total(&mut self, sum: &Sum) -> usize {
        let total = self.totals.len();
        let vars = sum.vars.iter().map(|&(weight, var)| (var, weight, None));
        let lits = sum
            .lits
            .iter()
            .map(|&(weight, lit)| (lit.var, weight, Some(lit)));
        let (mut low, mut high) = (0, 0);
        for (var, weight, test) in vars.chain(lits) {
            let term = Term {
                total,
                weight,
                test,
            };
            let (least, most) = term.span(self.spans[var.index()]);
            low += least;
            high += most;
            self.terms[var.index()].push(term);
        }
        self.totals.push((low, high));
        total
    }

    /// Gives `var` a value, and tells whether the assignments are still consistent.
    /// Either way, the assignment stands until it is [undone](Self::undo).
    pub fn assign(&mut self, var: Var, value: i64) -> bool {
        let start = self.trail.len();
        self.marks.push((start, self.consistent));
        self.consistent = self.consistent
            && self.narrow(var, (value, value))
            && self.update_definitions()
            && self.trail[start..]
                .iter()
                .all(|&(changed, _)| self.readers_allow(changed));
        self.stale.clear();
        self.consistent
    }

    /// Takes back the latest assignment, if there is one.
    pub fn undo(&mut self) {
        let Some((start, consistent)) = self.marks.pop() else {
            return;
        };
        for position in (start..self.trail.len()).rev() {
            let (var, span) = self.trail[position];
            self.set_span(var, span);
        }
        self.trail.truncate(start);
        self.consistent = consistent;
    }

    /// Whether the assignments so far and `var = value` visibly break no constraint.
    pub fn is_consistent(&mut self, var: Var, value: i64) -> bool {
        let consistent = self.assign(var, value);
        self.undo();
        consistent
    }

    /// Returns false if no value of `var` lies within `span`.
    fn narrow(&mut self, var: Var, span: Span) -> bool {
        let old = self.spans[var.index()];
        let (min, max) = (old.0.max(span.0), old.1.min(span.1));
        if min > max || (min == max && !self.problem.domain(var).contains(min)) {
            return false;
        }
        if (min, max) != old {
            self.trail.push((var, old));
            self.set_span(var, (min, max));
            for reader in &self.readers[var.index()] {
                if let Reader::Definition(defined) = *reader {
                    self.stale.push(Reverse(defined));
                }
            }
        }
        true
    }

    fn set_span(&mut self, var: Var, span: Span) {
        let old = std::mem::replace(&mut self.spans[var.index()], span);
        for term in &self.terms[var.index()] {
            let (before, after) = (term.span(old), term.span(span));
            let total = &mut self.totals[term.total];
            total.0 += after.0 - before.0;
            total.1 += after.1 - before.1;
        }
    }

    /// Arguments have lower indices, so each definition is evaluated once.
    fn update_definitions(&mut self) -> bool {
        let mut previous = None;
        while let Some(Reverse(var)) = self.stale.pop() {
            let is_repeat = previous.replace(var) == Some(var);
            if !is_repeat
                && !self
                    .evaluate(var)
                    .is_some_and(|span| self.narrow(var, span))
            {
                return false;
            }
        }
        true
    }

    fn readers_allow(&self, var: Var) -> bool {
        self.readers[var.index()]
            .iter()
            .all(|&reader| match reader {
                Reader::Definition(_) => true,
                Reader::Constraint(position) => {
                    self.allows(&self.problem.constraints()[position], var)
                }
                Reader::Comparison {
                    total,
                    relation,
                    bound,
                } => judge::compare(self.totals[total], relation, bound) != judge::FALSE,
            })
    }
}

impl Term {
    fn span(self, of_var: Span) -> Span {
        let (min, max) = self.test.map_or(of_var, |lit| judge::truth(lit, of_var));
        let (at_min, at_max) = (self.weight * min, self.weight * max);
        (at_min.min(at_max), at_min.max(at_max))
    }
}

/// A declared variable is fixed once it is assigned, and has its whole domain until then.
impl Domains for Checking<'_> {
    fn min(&self, var: Var) -> i64 {
        self.spans[var.index()].0
    }

    fn max(&self, var: Var) -> i64 {
        self.spans[var.index()].1
    }

    fn records_holes(&self, _: Var) -> bool {
        false
    }

    fn contains(&self, var: Var, value: i64) -> bool {
        (self.min(var)..=self.max(var)).contains(&value) && self.problem.domain(var).contains(value)
    }

    fn size(&self, var: Var) -> u64 {
        let (min, max) = self.spans[var.index()];
        let ranges = self.problem.domain(var).ranges();
        ranges
            .map(|(first, last)| (last.min(max) - first.max(min) + 1).max(0) as u64)
            .sum()
    }
}
