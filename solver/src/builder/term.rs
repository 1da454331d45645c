//! The handles that stand for `var int` and `var bool` values while a problem is built.

use std::ops::Not;

use crate::{Lit, Var};

/// An integer expression over variables. It means something only to the builder that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int(pub(super) IntForm);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum IntForm {
    Const(i64),
    /// A variable plus a constant.
    Shifted(Var, i64),
    /// A sum that has no variable of its own, since a constraint may absorb it.
    Pending(u32),
}

impl Int {
    /// The variable, if the handle is exactly one.
    pub fn var(self) -> Option<Var> {
        match self.0 {
            IntForm::Shifted(var, 0) => Some(var),
            _ => None,
        }
    }

    /// The literal that says `self = value`, if the handle is a variable plus a constant.
    pub fn equals(self, value: i64) -> Option<Lit> {
        match self.0 {
            IntForm::Shifted(var, offset) => Some(var.equals(value.checked_sub(offset)?)),
            _ => None,
        }
    }

    /// The value in a solution. It is known for constants, declared variables and whatever
    /// [`Builder::define_int`](super::Builder::define_int) returned.
    pub fn value(self, values: &[i64]) -> Option<i64> {
        match self.0 {
            IntForm::Const(value) => Some(value),
            IntForm::Shifted(var, offset) => Some(values[var.index()] + offset),
            IntForm::Pending(_) => None,
        }
    }
}

impl Default for Int {
    fn default() -> Self {
        0.into()
    }
}

impl From<i64> for Int {
    fn from(value: i64) -> Self {
        Self(IntForm::Const(value))
    }
}

impl From<Var> for Int {
    fn from(var: Var) -> Self {
        Self(IntForm::Shifted(var, 0))
    }
}

/// A Boolean expression over variables. It means something only to the builder that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bool(pub(super) BoolForm);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BoolForm {
    Const(bool),
    Lit(Lit),
    /// A formula that has no variable of its own, since it may yet be required outright.
    Pending {
        node: u32,
        holds: bool,
    },
}

impl Bool {
    /// The literal, if the handle is exactly one. That of a declared Boolean is `var >= 1`.
    pub fn lit(self) -> Option<Lit> {
        match self.0 {
            BoolForm::Lit(lit) => Some(lit),
            _ => None,
        }
    }

    /// The value in a solution. It is known for constants, declared variables and whatever
    /// [`Builder::define_bool`](super::Builder::define_bool) returned.
    pub fn value(self, values: &[i64]) -> Option<bool> {
        match self.0 {
            BoolForm::Const(value) => Some(value),
            BoolForm::Lit(lit) => Some(lit.holds(values)),
            BoolForm::Pending { .. } => None,
        }
    }

    /// The value, if it does not depend on any variable.
    pub fn fixed_value(self) -> Option<bool> {
        match self.0 {
            BoolForm::Const(value) => Some(value),
            _ => None,
        }
    }
}

impl Default for Bool {
    fn default() -> Self {
        false.into()
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self(BoolForm::Const(value))
    }
}

impl Not for Bool {
    type Output = Self;

    fn not(self) -> Self {
        Self(match self.0 {
            BoolForm::Const(value) => BoolForm::Const(!value),
            BoolForm::Lit(lit) => BoolForm::Lit(!lit),
            BoolForm::Pending { node, holds } => BoolForm::Pending {
                node,
                holds: !holds,
            },
        })
    }
}
