//! The primitives that a problem is lowered to.
//!
//! Each has a default that falls back on a general [`Propagator`], so a schema overrides only what
//! it handles natively.

use super::Propagator;
use super::all_different::ValueTaken;
use super::clause::Clause;
use super::difference::Difference;
use super::disjunctive::TaskApart;
use crate::{Constraint, Lit, Task, Var};

/// Receives what [`lower`](super::lower) makes of a problem. Every propagator must run once at
/// the root, and then whenever one of its watches fires.
pub trait Sink {
    /// As [`Domains::records_holes`](crate::Domains::records_holes). If so, the schema starts `var`
    /// on exactly its domain. If not, it starts on the bounds and a propagator skips the holes.
    fn records_holes(&self, var: Var) -> bool;

    fn propagator(&mut self, propagator: Propagator);

    /// Offered each constraint before it is lowered. If the schema takes it on, it is not.
    fn adopts(&mut self, _constraint: &Constraint) -> bool {
        false
    }

    /// A propagator that only prunes sooner. The other primitives are complete without it.
    fn redundant(&mut self, propagator: Propagator) {
        self.propagator(propagator);
    }

    /// Some literal holds. There may be one literal or none, and several of one variable, but no
    /// literal is repeated or settled by the problem's domains.
    fn clause(&mut self, lits: &[Lit]) {
        self.propagator(Clause::new(lits).into());
    }

    /// Two distinct variables take different values.
    fn not_equal(&mut self, left: Var, right: Var) {
        for propagator in ValueTaken::for_each(&[left, right]) {
            self.propagator(propagator.into());
        }
    }

    /// `before + gap <= after`, for two distinct variables whose bounds do not settle it.
    fn difference(&mut self, before: Var, gap: i64, after: Var) {
        self.propagator(Difference::new(None, before, gap, after).into());
    }

    /// As [`difference`](Self::difference), but only where `condition` holds.
    fn difference_if(&mut self, condition: Lit, before: Var, gap: i64, after: Var) {
        self.propagator(Difference::new(Some(condition), before, gap, after).into());
    }

    /// Of any two tasks, one ends before the other starts. Reasoning on larger sets of them comes
    /// apart, as [`redundant`](Self::redundant) propagators.
    fn disjunctive(&mut self, tasks: &[Task]) {
        for propagator in TaskApart::for_each(tasks) {
            self.propagator(propagator.into());
        }
    }
}
