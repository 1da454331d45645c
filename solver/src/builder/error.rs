//! Why a problem cannot be built.

use crate::{Family, MAX_SUM, MAX_VALUE};

/// The most variables and constraints that a problem may have, each.
pub const MAX_ITEMS: usize = 100_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct BuildError {
    /// The part of the model that was being built.
    pub family: Family,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(
        "a variable or a term over variables ranges over {0}..{1}, but the limit is \
         -{MAX_VALUE}..{MAX_VALUE}; declare tighter domains or scale the data down"
    )]
    TooWide(i64, i64),
    #[error(
        "a sum over variables can exceed {MAX_SUM}; declare tighter domains or scale the data down"
    )]
    Overflow,
    #[error("the problem needs more than {MAX_ITEMS} variables, constraints or bins")]
    TooLarge,
    #[error("the arrays given to `{0}` must have the same index set")]
    Mismatch(&'static str),
    #[error("the {1} given to `{0}` must not be negative")]
    Negative(&'static str, &'static str),
}
