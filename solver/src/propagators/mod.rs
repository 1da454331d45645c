//! Propagation that the schemas share.
//!
//! A propagator keeps no state that backtracking would have to undo: it reads the domains afresh.
//! Once all its variables are fixed, it fails exactly when its constraint does not hold.

mod all_different;
mod arithmetic;
mod bin_packing;
mod cardinality;
mod clause;
pub(crate) mod cumulative;
mod difference;
mod disjunctive;
pub(crate) mod edge_finding;
mod element;
mod extremum;
mod interval;
mod linear;
mod lowering;
mod member;
mod narrow;
mod offset;
mod propagator;
mod sink;
mod sum_differs;
mod view;

pub use linear::SumAtMost;
pub use lowering::lower;
pub use propagator::{Priority, Propagator};
pub use sink::Sink;

use crate::{Domains, Lit, Test, Var, Work};

/// The domains have no solution. The cause is recorded with whoever owns them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

/// A propagator's note to itself, handed back when it is asked to explain an inference.
pub type Hint = u32;

/// The changes to a variable that wake a propagator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    MinRises,
    MaxFalls,
    Fixed,
    /// Any value is lost.
    Shrinks,
}

impl Event {
    /// The change that can make `lit` hold.
    pub fn entailing(lit: Lit) -> Self {
        match lit.test {
            Test::Equals => Self::Fixed,
            Test::Differs => Self::Shrinks,
            Test::AtMost => Self::MaxFalls,
            Test::AtLeast => Self::MinRises,
        }
    }
}

/// Domains that a propagator may narrow.
pub trait Prune: Domains {
    /// Makes `lit` hold at once, or fails if it cannot. A hole in a wide domain is not recorded,
    /// but ruling out one of its bounds moves that bound. `lit` may hold already.
    /// A change wakes every propagator that watches it, the running one included.
    fn infer(&mut self, lit: Lit, hint: Hint) -> Result<(), Conflict>;

    /// Reports that the constraint cannot hold.
    fn fail(&mut self, hint: Hint) -> Conflict;

    fn spend(&mut self, work: Work);

    /// Bit `i` says whether `var` [contains](Domains::contains) `first + i`. Worth overriding.
    #[inline]
    fn window(&self, var: Var, first: i64) -> u64
    where
        Self: Sized,
    {
        narrow::read_window(self, var, first)
    }
}

pub trait Propagate {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event));

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict>;

    /// Appends literals that `before` entails and that, with the constraint, imply `goal`.
    ///
    /// `before` is the domains just before the `infer` or `fail` that was given `hint`. `goal` is
    /// `None` for `fail`; otherwise it is the inferred literal or, for a bound, a weaker bound that
    /// `before` does not entail either. Returns the work done.
    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work;
}
