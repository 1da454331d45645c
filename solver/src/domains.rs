//! A read-only view of where a search stands.

use crate::{Lit, Test, Var};

/// The values that each variable may still take. No domain is empty.
pub trait Domains {
    fn min(&self, var: Var) -> i64;

    fn max(&self, var: Var) -> i64;

    /// Whether single values can be ruled out of `var`. If not, its domain is *wide*: only its
    /// bounds are kept.
    fn records_holes(&self, var: Var) -> bool;

    /// May say yes to a ruled-out value strictly between the bounds of a wide domain.
    fn contains(&self, var: Var, value: i64) -> bool;

    /// The number of values for which [`contains`](Self::contains) says yes.
    fn size(&self, var: Var) -> u64;

    #[inline]
    fn is_fixed(&self, var: Var) -> bool {
        self.min(var) == self.max(var)
    }

    /// Whether `lit` holds for every value left.
    #[inline]
    fn entails(&self, lit: Lit) -> bool {
        let Lit { var, test, value } = lit;
        match test {
            Test::Equals => self.min(var) == value && self.max(var) == value,
            Test::Differs => !self.contains(var, value),
            Test::AtMost => self.max(var) <= value,
            Test::AtLeast => self.min(var) >= value,
        }
    }

    /// The values left, in rising order.
    #[inline]
    fn values(&self, var: Var) -> impl Iterator<Item = i64> {
        (self.min(var)..=self.max(var)).filter(move |&value| self.contains(var, value))
    }
}
