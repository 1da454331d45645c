// Written by multitac 0.1.0 from a model and strategy with the hash de606ace44e7a9eb.

//! The model's parameters and variables.

use multitac_solver::runtime::{Loader, Result, Source};
use multitac_solver::{Builder, Family, Int, runtime};
use multitac_syntax::{Array, Dimension, EnumType, IntSet, Scalar, Shape, ops};

pub(crate) static SOURCE: Source = Source {
    files: &[("roster.mzn", include_str!("../model/roster.mzn"))],
    items: &[
        (0, 1374, 1383),
        (0, 482, 571),
        (0, 573, 730),
        (0, 732, 895),
        (0, 963, 1052),
        (0, 1054, 1201),
        (0, 1203, 1279),
        (0, 95, 133),
        (0, 136, 147),
        (0, 149, 158),
        (0, 160, 189),
        (0, 191, 216),
        (0, 218, 250),
        (0, 252, 283),
        (0, 285, 316),
        (0, 318, 349),
        (0, 351, 391),
        (0, 394, 431),
        (0, 433, 479),
        (0, 0, 0),
    ],
    is_recursive: false,
};

/// The names that data may assign.
pub(crate) const NAMES: &[&str] = &[
    "Shift",
    "nurses",
    "days",
    "Nurse",
    "Day",
    "needed",
    "min_shifts",
    "max_shifts",
    "max_nights",
    "dislike",
    "shift",
    "objective",
];

/// The members of an enum of the model, as the integers that stand for them.
pub struct Shift;

impl Shift {
    pub const EARLY: i64 = 1;
    pub const LATE: i64 = 2;
    pub const NIGHT: i64 = 3;
    pub const OFF: i64 = 4;
}

/// Every parameter of one instance, and a handle for every variable.
#[derive(Clone, Debug, Default)]
pub struct Model {
    // enum Shift = {Early, Late, Night, Off}  % A ward roster: cover every shift, keep the rest rules, and grant as many wishes as possible.
    pub shift_set: IntSet,
    pub shift_names: EnumType,
    // int: nurses
    pub nurses: i64,
    // int: days
    pub days: i64,
    // set of int: Nurse = 1..nurses
    pub nurse: IntSet,
    // set of int: Day = 1..days
    pub day: IntSet,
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
    // array[Nurse, Day] of var Shift: shift
    pub shift: Array<Int>,
    // var 0..nurses * days * max(dislike): objective
    pub objective: Int,
}

impl Model {
    /// Reads and checks the parameters and declares the variables, in dependency order.
    pub(crate) fn load(&mut self, builder: &Builder, loader: &mut Loader) -> Result<()> {
        // enum Shift = {Early, Late, Night, Off}
        self.shift_names = loader.defined_enum(
            EnumType::new("Shift", ["Early", "Late", "Night", "Off"]),
            SOURCE.span(Family(7)),
        )?;
        self.shift_set = self.shift_names.as_set();

        // int: nurses
        builder.family(Family(8));
        let declared = SOURCE.declared(builder, "nurses", Shape::scalar(Scalar::Int));
        self.nurses = loader.input(&declared)?;

        // int: days
        builder.family(Family(9));
        let declared = SOURCE.declared(builder, "days", Shape::scalar(Scalar::Int));
        self.days = loader.input(&declared)?;

        // set of int: Nurse = 1..nurses
        builder.family(Family(10));
        let declared = SOURCE.declared(builder, "Nurse", Shape::set(Scalar::Int));
        let defined = IntSet::range(1, self.nurses);
        self.nurse = loader.defined(&declared, defined)?;

        // set of int: Day = 1..days
        builder.family(Family(11));
        let declared = SOURCE.declared(builder, "Day", Shape::set(Scalar::Int));
        let defined = IntSet::range(1, self.days);
        self.day = loader.defined(&declared, defined)?;

        // array[Day, Shift] of int: needed
        builder.family(Family(12));
        let declared = SOURCE.declared(
            builder,
            "needed",
            Shape::scalar(Scalar::Int)
                .indexed_by(self.day.clone())
                .indexed_by(Dimension {
                    index_set: Some(self.shift_set.clone()),
                    labels: Some(self.shift_names.clone()),
                }),
        );
        self.needed = loader.input(&declared)?;

        // array[Nurse] of int: min_shifts
        builder.family(Family(13));
        let declared = SOURCE.declared(
            builder,
            "min_shifts",
            Shape::scalar(Scalar::Int).indexed_by(self.nurse.clone()),
        );
        self.min_shifts = loader.input(&declared)?;

        // array[Nurse] of int: max_shifts
        builder.family(Family(14));
        let declared = SOURCE.declared(
            builder,
            "max_shifts",
            Shape::scalar(Scalar::Int).indexed_by(self.nurse.clone()),
        );
        self.max_shifts = loader.input(&declared)?;

        // array[Nurse] of int: max_nights
        builder.family(Family(15));
        let declared = SOURCE.declared(
            builder,
            "max_nights",
            Shape::scalar(Scalar::Int).indexed_by(self.nurse.clone()),
        );
        self.max_nights = loader.input(&declared)?;

        // array[Nurse, Day, Shift] of int: dislike
        builder.family(Family(16));
        let declared = SOURCE.declared(
            builder,
            "dislike",
            Shape::scalar(Scalar::Int)
                .indexed_by(self.nurse.clone())
                .indexed_by(self.day.clone())
                .indexed_by(Dimension {
                    index_set: Some(self.shift_set.clone()),
                    labels: Some(self.shift_names.clone()),
                }),
        );
        self.dislike = loader.input(&declared)?;

        // array[Nurse, Day] of var Shift: shift
        builder.family(Family(17));
        let mut declared = SOURCE.declared(
            builder,
            "shift",
            Shape::scalar(Scalar::Enum(self.shift_names.clone()))
                .indexed_by(self.nurse.clone())
                .indexed_by(self.day.clone()),
        );
        declared.domain = Some(self.shift_set.clone());
        self.shift = loader.decisions(builder, &declared)?;

        // var 0..nurses * days * max(dislike): objective
        builder.family(Family(18));
        let mut declared = SOURCE.declared(builder, "objective", Shape::scalar(Scalar::Int));
        declared.domain = Some(IntSet::range(
            0,
            ops::mul(
                ops::mul(self.nurses, self.days)?,
                runtime::max(&self.dislike)?,
            )?,
        ));
        self.objective = loader.decision(builder, &declared)?;
        Ok(())
    }
}
