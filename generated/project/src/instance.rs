// Written by multitac 0.1.0 from a model and strategy with the hash f47aaeda734a7371.

//! The input of one problem.

use multitac_solver::runtime::DataText;
use multitac_syntax::{Array, Data, Diagnostic, Dimension, IntSet, Scalar, Shape};

use crate::model::Model;

/// The variables that a data file may fix, for which an [`Instance`] has no room.
pub(crate) const DECISIONS: &[&str] = &["start", "objective"];

/// The data of one problem. Arrays keep the model's index sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    // int: n_res
    pub n_res: i64,
    // int: n_tasks
    pub n_tasks: i64,
    // array[Resource] of int: rc  % capacity
    pub rc: Array<i64>,
    // array[Task] of int: d  % duration
    pub d: Array<i64>,
    // array[Resource, Task] of int: rr  % demand
    pub rr: Array<i64>,
    // array[Task] of set of Task: suc  % successors
    pub suc: Array<IntSet>,
}

impl Instance {
    pub(crate) fn from_model(model: Model) -> Self {
        Self {
            n_res: model.n_res,
            n_tasks: model.n_tasks,
            rc: model.rc,
            d: model.d,
            rr: model.rr,
            suc: model.suc,
        }
    }

    pub(crate) fn to_data(&self) -> std::result::Result<Data, Diagnostic> {
        let mut text = DataText::default();
        text.assign("n_res", self.n_res, Shape::scalar(Scalar::Int));
        text.assign("n_tasks", self.n_tasks, Shape::scalar(Scalar::Int));
        text.assign(
            "rc",
            self.rc.clone(),
            Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.assign(
            "d",
            self.d.clone(),
            Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.assign(
            "rr",
            self.rr.clone(),
            Shape::scalar(Scalar::Int)
                .indexed_by(Dimension::ANY)
                .indexed_by(Dimension::ANY),
        );
        text.assign(
            "suc",
            self.suc.clone(),
            Shape::set(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.finish()
    }
}
