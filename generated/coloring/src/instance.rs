// Written by multitac 0.1.0 from a model and strategy with the hash 558461bf38d41966.

//! The input of one problem.

use multitac_solver::runtime::DataText;
use multitac_syntax::{Array, Data, Diagnostic, Dimension, Scalar, Shape};

use crate::model::Model;

/// The variables that a data file may fix, for which an [`Instance`] has no room.
pub(crate) const DECISIONS: &[&str] = &["color"];

/// The data of one problem. Arrays keep the model's index sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    // int: vertices  % Graph 3-colouring: the two ends of an edge take different colours.
    pub vertices: i64,
    // int: edges
    pub edges: i64,
    // array[Edge] of Vertex: tail
    pub tail: Array<i64>,
    // array[Edge] of Vertex: head
    pub head: Array<i64>,
}

impl Instance {
    pub(crate) fn from_model(model: Model) -> Self {
        Self {
            vertices: model.vertices,
            edges: model.edges,
            tail: model.tail,
            head: model.head,
        }
    }

    pub(crate) fn to_data(&self) -> std::result::Result<Data, Diagnostic> {
        let mut text = DataText::default();
        text.assign("vertices", self.vertices, Shape::scalar(Scalar::Int));
        text.assign("edges", self.edges, Shape::scalar(Scalar::Int));
        text.assign(
            "tail",
            self.tail.clone(),
            Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.assign(
            "head",
            self.head.clone(),
            Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.finish()
    }
}
