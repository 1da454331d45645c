//! A variable or its negation, so that one piece of code serves both directions.

use std::ops::Neg;

use super::{Conflict, Event, Hint, Prune, narrow};
use crate::{Domains, Lit, Var};

#[derive(Clone, Copy, Debug)]
pub struct View {
    var: Var,
    negated: bool,
}

impl View {
    pub fn new(var: Var, negated: bool) -> Self {
        Self { var, negated }
    }

    pub fn var(self) -> Var {
        self.var
    }

    /// Turns a value of the variable into one of the view, or back.
    #[inline]
    pub fn signed(self, value: i64) -> i64 {
        if self.negated { -value } else { value }
    }

    #[inline]
    pub fn least(self, domains: &impl Domains) -> i64 {
        if self.negated {
            -domains.max(self.var)
        } else {
            domains.min(self.var)
        }
    }

    #[inline]
    pub fn greatest(self, domains: &impl Domains) -> i64 {
        -(-self).least(domains)
    }

    #[inline]
    pub fn at_least(self, value: i64) -> Lit {
        if self.negated {
            narrow::at_most(self.var, -value)
        } else {
            narrow::at_least(self.var, value)
        }
    }

    #[inline]
    pub fn at_most(self, value: i64) -> Lit {
        (-self).at_least(-value)
    }

    #[inline]
    pub fn raise_min(
        self,
        domains: &mut impl Prune,
        value: i64,
        hint: Hint,
    ) -> Result<(), Conflict> {
        if self.negated {
            narrow::lower_max(domains, self.var, -value, hint)
        } else {
            narrow::raise_min(domains, self.var, value, hint)
        }
    }

    #[inline]
    pub fn lower_max(
        self,
        domains: &mut impl Prune,
        value: i64,
        hint: Hint,
    ) -> Result<(), Conflict> {
        (-self).raise_min(domains, -value, hint)
    }

    /// The bound that the goal of an explanation puts on this view.
    #[inline]
    pub fn bound_in(self, goal: Option<Lit>) -> i64 {
        self.signed(narrow::inferred(goal).value)
    }

    pub fn watch_min(self, watch: &mut dyn FnMut(Var, Event)) {
        watch(
            self.var,
            if self.negated {
                Event::MaxFalls
            } else {
                Event::MinRises
            },
        );
    }
}

impl Neg for View {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(self.var, !self.negated)
    }
}
