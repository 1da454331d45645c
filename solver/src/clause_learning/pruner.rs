//! Turns a general propagator's inferences into changes on the trail.
//!
//! The equalities are brought in step after each one, so a propagator always reads whole domains,
//! both now and when it looks back to explain.

use super::bound::Bound;
use super::equalities::Equalities;
use super::trail::{Position, Reason, Trail};
use super::view::{Now, View, domains_through_view};
use crate::propagators::{Conflict, Hint, Prune};
use crate::{Domains, Lit, Test, Var, Work};

const WORK_PER_INFERENCE: Work = 15;

/// A call to `infer`, or to `fail` if there is no literal.
#[derive(Clone, Copy)]
pub struct Inference {
    pub lit: Option<Lit>,
    pub propagator: u32,
    pub hint: Hint,
    pub at: Position,
}

/// The domains as one running propagator sees them.
pub struct Pruner<'a> {
    pub trail: &'a mut Trail,
    pub equalities: &'a mut Equalities,
    pub inferences: &'a mut Vec<Inference>,
    pub propagator: u32,
}

impl Pruner<'_> {
    #[inline]
    fn view(&self) -> View<'_, Now> {
        View {
            trail: self.trail,
            equalities: self.equalities,
            moment: Now,
        }
    }

    fn record(&mut self, lit: Option<Lit>, hint: Hint) -> Reason {
        let reason = Reason::Inference(self.inferences.len() as u32);
        self.trail.work += WORK_PER_INFERENCE;
        self.inferences.push(Inference {
            lit,
            propagator: self.propagator,
            hint,
            at: self.trail.end(),
        });
        reason
    }

    fn narrow(&mut self, lit: Lit, hint: Hint) -> Result<(), Conflict> {
        if self.entails(!lit) {
            let reason = self.record(Some(lit), hint);
            return Err(self.trail.fail(reason));
        }
        if let Some(bound) = self.view().translate(lit) {
            let reason = self.record(Some(lit), hint);
            self.trail.set(bound, reason)?;
        } else if lit.test == Test::Equals {
            let reason = self.record(Some(lit), hint);
            self.trail.set(Bound::at_most(lit.var, lit.value), reason)?;
            self.trail
                .set(Bound::at_least(lit.var, lit.value), reason)?;
        }
        self.equalities.propagate(self.trail)
    }
}

domains_through_view!(Pruner<'_>);

impl Prune for Pruner<'_> {
    #[inline]
    fn infer(&mut self, lit: Lit, hint: Hint) -> Result<(), Conflict> {
        if self.entails(lit) {
            Ok(())
        } else {
            self.narrow(lit, hint)
        }
    }

    fn fail(&mut self, hint: Hint) -> Conflict {
        let reason = self.record(None, hint);
        self.trail.fail(reason)
    }

    #[inline]
    fn spend(&mut self, work: Work) {
        self.trail.work += work;
    }
}
