// Written by multitac 0.1.0 from a model and strategy with the hash de606ace44e7a9eb.

//! A solution, and how it is printed.

use multitac_solver::runtime;
use multitac_solver::runtime::Handle;
use multitac_syntax::print::Named;
use multitac_syntax::{Array, Diagnostic, Dimension, Scalar, Shape};

use crate::model::Model;

/// A value for every variable of the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    // array[Nurse, Day] of var Shift: shift
    pub shift: Array<i64>,
    // var 0..nurses * days * max(dislike): objective
    pub objective: i64,
}

impl Solution {
    pub(crate) fn read(model: &Model, values: &[i64]) -> Self {
        Self {
            shift: runtime::values_in(&model.shift, values),
            objective: Handle::value_in(model.objective, values),
        }
    }

    /// What the `dzn` and `json` output modes print.
    pub(crate) fn named_values(&self, model: &Model) -> Vec<Named<'static>> {
        Vec::from([
            Named {
                name: "shift",
                value: self.shift.clone().into(),
                shape: Shape::scalar(Scalar::Enum(model.shift_names.clone()))
                    .indexed_by(Dimension::ANY)
                    .indexed_by(Dimension::ANY),
            },
            Named {
                name: "objective",
                value: self.objective.into(),
                shape: Shape::scalar(Scalar::Int),
            },
        ])
    }

    /// What the model's output items print, if it has any.
    pub(crate) fn text(&self, _: &Model) -> std::result::Result<Option<String>, Diagnostic> {
        Ok(None)
    }
}
