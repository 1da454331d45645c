//! The list of propagators, as one type with static dispatch.

use super::all_different::{Pigeonhole, ValueTaken};
use super::arithmetic::Arithmetic;
use super::bin_packing::Packing;
use super::cardinality::Counting;
use super::clause::Clause;
use super::cumulative::Timetable;
use super::difference::Difference;
use super::disjunctive::TaskApart;
use super::edge_finding::EdgeFinding;
use super::element::{Element, Lookup};
use super::extremum::Extremum;
use super::linear::SumAtMost;
use super::member::Member;
use super::offset::Offset;
use super::sum_differs::SumDiffers;
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Var, Work};

/// A sum with more terms than this waits for the cheap propagators.
const SHORT_SUM: usize = 16;

/// A dear propagator should run only when no cheap one is waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Cheap,
    Dear,
}

macro_rules! propagators {
    ($($name:ident: $priority:ident,)*) => {
        pub enum Propagator {
            $($name($name),)*
        }

        $(impl From<$name> for Propagator {
            fn from(propagator: $name) -> Self {
                Self::$name(propagator)
            }
        })*

        impl Propagator {
            pub fn priority(&self) -> Priority {
                match self {
                    Self::SumAtMost(sum) if sum.term_count() > SHORT_SUM => Priority::Dear,
                    $(Self::$name(_) => Priority::$priority,)*
                }
            }
        }

        impl Propagate for Propagator {
            fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
                match self {
                    $(Self::$name(inner) => inner.watches(watch),)*
                }
            }

            #[inline]
            fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
                match self {
                    $(Self::$name(inner) => inner.propagate(domains),)*
                }
            }

            fn explain(
                &mut self,
                goal: Option<Lit>,
                hint: Hint,
                before: &impl Domains,
                because: &mut Vec<Lit>,
            ) -> Work {
                match self {
                    $(Self::$name(inner) => inner.explain(goal, hint, before, because),)*
                }
            }
        }
    };
}

propagators! {
    Arithmetic: Cheap,
    Clause: Cheap,
    Counting: Dear,
    Difference: Cheap,
    EdgeFinding: Dear,
    Element: Cheap,
    Extremum: Cheap,
    Lookup: Cheap,
    Member: Cheap,
    Offset: Cheap,
    Packing: Dear,
    Pigeonhole: Dear,
    SumAtMost: Cheap,
    SumDiffers: Cheap,
    TaskApart: Cheap,
    Timetable: Dear,
    ValueTaken: Cheap,
}
