//! The trail as [`Domains`], for propagators and rules, and their literals as bounds.

use super::bound::{Bound, Side};
use super::equalities::Equalities;
use super::trail::{Position, Trail};
use crate::{Domains, Lit, Test, Var};

/// When a view looks at the trail.
pub trait Moment: Copy {
    fn limit(self, trail: &Trail, side: Side) -> i64;
}

#[derive(Clone, Copy)]
pub struct Now;

impl Moment for Now {
    #[inline]
    fn limit(self, trail: &Trail, side: Side) -> i64 {
        trail.limit(side)
    }
}

impl Moment for Position {
    #[inline]
    fn limit(self, trail: &Trail, side: Side) -> i64 {
        trail.limit_at(side, self)
    }
}

/// The equalities must have been in step with the bounds at `moment`.
#[derive(Clone, Copy)]
pub struct View<'a, M> {
    pub trail: &'a Trail,
    pub equalities: &'a Equalities,
    pub moment: M,
}

impl<M: Moment> View<'_, M> {
    #[inline]
    fn holds(&self, bound: Bound) -> bool {
        // Bounds only tighten, so the history is read only for one that holds now.
        self.trail.holds(bound) && self.moment.limit(self.trail, bound.side) <= bound.limit.into()
    }

    /// The one bound that says the same as `lit` at this moment and ever after, if there is one.
    #[inline]
    pub fn translate(&self, lit: Lit) -> Option<Bound> {
        let Lit { var, test, value } = lit;
        let equals = || {
            let (min, max) = (self.min(var), self.max(var));
            if value < min || value > max {
                return Some(!self.trail.truth);
            }
            self.equalities.find(var, value).or(match value {
                _ if value == min => Some(Bound::at_most(var, value)),
                _ if value == max => Some(Bound::at_least(var, value)),
                _ => None,
            })
        };
        match test {
            Test::AtMost => Some(Bound::at_most(var, value)),
            Test::AtLeast => Some(Bound::at_least(var, value)),
            Test::Equals => equals(),
            Test::Differs => equals().map(|equal| !equal),
        }
    }

    /// The bound for a literal that was known when the Booleans were handed out.
    pub fn mentioned(&self, lit: Lit) -> Bound {
        self.translate(lit)
            .expect("every mentioned value has a Boolean")
    }

    /// Appends bounds that hold at this moment and imply `lit`, which is entailed.
    #[inline]
    pub fn support(&self, lit: Lit, because: &mut Vec<Bound>) {
        let Lit { var, test, value } = lit;
        match test {
            Test::AtMost => because.push(Bound::at_most(var, value)),
            Test::AtLeast => because.push(Bound::at_least(var, value)),
            Test::Equals => match self.equalities.find(var, value) {
                Some(equal) if self.holds(equal) => because.push(equal),
                _ => because.extend([Bound::at_most(var, value), Bound::at_least(var, value)]),
            },
            Test::Differs => because.push(match self.equalities.find(var, value) {
                Some(equal) if self.holds(!equal) => !equal,
                _ if value < self.min(var) => Bound::at_least(var, value + 1),
                _ => Bound::at_most(var, value - 1),
            }),
        }
    }
}

impl<M: Moment> Domains for View<'_, M> {
    #[inline]
    fn min(&self, var: Var) -> i64 {
        -self.moment.limit(self.trail, Side::minus(var))
    }

    #[inline]
    fn max(&self, var: Var) -> i64 {
        self.moment.limit(self.trail, Side::plus(var))
    }

    #[inline]
    fn records_holes(&self, var: Var) -> bool {
        self.equalities.is_dense(var)
    }

    #[inline]
    fn contains(&self, var: Var, value: i64) -> bool {
        match self.equalities.find(var, value) {
            Some(equal) => !self.holds(!equal),
            None => self.min(var) <= value && value <= self.max(var),
        }
    }

    #[inline]
    fn size(&self, var: Var) -> u64 {
        let (min, max) = (self.min(var), self.max(var));
        let holes = self
            .equalities
            .between(var, min, max)
            .filter(|&equal| self.holds(!equal));
        max.abs_diff(min) + 1 - holes.count() as u64
    }

    /// Long sums ask this of every term, and left alone the compiler makes it a call.
    #[inline(always)]
    fn entails(&self, Lit { var, test, value }: Lit) -> bool {
        match test {
            Test::AtMost => self.holds(Bound::at_most(var, value)),
            Test::AtLeast => self.holds(Bound::at_least(var, value)),
            Test::Equals => {
                self.holds(Bound::at_most(var, value)) && self.holds(Bound::at_least(var, value))
            }
            Test::Differs => !self.contains(var, value),
        }
    }
}

/// Implements [`Domains`] for a type whose `view` method gives a [`View`].
macro_rules! domains_through_view {
    ($type:ty) => {
        impl Domains for $type {
            #[inline]
            fn min(&self, var: Var) -> i64 {
                self.view().min(var)
            }

            #[inline]
            fn max(&self, var: Var) -> i64 {
                self.view().max(var)
            }

            #[inline]
            fn records_holes(&self, var: Var) -> bool {
                self.view().records_holes(var)
            }

            #[inline]
            fn contains(&self, var: Var, value: i64) -> bool {
                self.view().contains(var, value)
            }

            #[inline]
            fn size(&self, var: Var) -> u64 {
                self.view().size(var)
            }

            #[inline(always)]
            fn entails(&self, lit: Lit) -> bool {
                self.view().entails(lit)
            }
        }
    };
}
pub(super) use domains_through_view;
