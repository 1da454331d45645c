// Written by multitac 0.1.0 from a model and strategy with the hash 558461bf38d41966.

//! A solution, and how it is printed.

use multitac_solver::runtime;
use multitac_syntax::print::Named;
use multitac_syntax::{Array, Diagnostic, Dimension, Scalar, Shape};

use crate::model::Model;

/// A value for every variable of the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    // array[Vertex] of var Color: color
    pub color: Array<i64>,
}

impl Solution {
    pub(crate) fn read(model: &Model, values: &[i64]) -> Self {
        Self {
            color: runtime::values_in(&model.color, values),
        }
    }

    /// What the `dzn` and `json` output modes print.
    pub(crate) fn named_values(&self, _: &Model) -> Vec<Named<'static>> {
        Vec::from([Named {
            name: "color",
            value: self.color.clone().into(),
            shape: Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        }])
    }

    /// What the model's output items print, if it has any.
    pub(crate) fn text(&self, _: &Model) -> std::result::Result<Option<String>, Diagnostic> {
        Ok(None)
    }
}
