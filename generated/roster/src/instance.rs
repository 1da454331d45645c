// Written by multitac 0.1.0 from a model and strategy with the hash de606ace44e7a9eb.

//! The input of one problem.

use multitac_solver::runtime::DataText;
use multitac_syntax::{Array, Data, Diagnostic, Dimension, EnumType, Scalar, Shape};

use crate::model::Model;

/// The variables that a data file may fix, for which an [`Instance`] has no room.
pub(crate) const DECISIONS: &[&str] = &["shift", "objective"];

/// The data of one problem. Arrays keep the model's index sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    // int: nurses
    pub nurses: i64,
    // int: days
    pub days: i64,
    // array[Day, Shift] of int: needed
    pub needed: Array<i64>,
    // array[Nurse] of int: min_shifts
    pub min_shifts: Array<i64>,
    // array[Nurse] of int: max_shifts
    pub max_shifts: Array<i64>,
    // array[Nurse] of int: max_nights
    pub max_nights: Array<i64>,
    // array[Nurse, Day, Shift] of int: dislike
    pub dislike: Array<i64>,
}

impl Instance {
    pub(crate) fn from_model(model: Model) -> Self {
        Self {
            nurses: model.nurses,
            days: model.days,
            needed: model.needed,
            min_shifts: model.min_shifts,
            max_shifts: model.max_shifts,
            max_nights: model.max_nights,
            dislike: model.dislike,
        }
    }

    pub(crate) fn to_data(&self) -> std::result::Result<Data, Diagnostic> {
        let mut text = DataText::default();
        text.assign("nurses", self.nurses, Shape::scalar(Scalar::Int));
        text.assign("days", self.days, Shape::scalar(Scalar::Int));
        text.assign(
            "needed",
            self.needed.clone(),
            Shape::scalar(Scalar::Int)
                .indexed_by(Dimension::ANY)
                .indexed_by(Dimension {
                    index_set: None,
                    labels: Some(EnumType::new("Shift", ["Early", "Late", "Night", "Off"])),
                }),
        );
        text.assign(
            "min_shifts",
            self.min_shifts.clone(),
            Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.assign(
            "max_shifts",
            self.max_shifts.clone(),
            Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.assign(
            "max_nights",
            self.max_nights.clone(),
            Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY),
        );
        text.assign(
            "dislike",
            self.dislike.clone(),
            Shape::scalar(Scalar::Int)
                .indexed_by(Dimension::ANY)
                .indexed_by(Dimension::ANY)
                .indexed_by(Dimension {
                    index_set: None,
                    labels: Some(EnumType::new("Shift", ["Early", "Late", "Night", "Off"])),
                }),
        );
        text.finish()
    }
}
