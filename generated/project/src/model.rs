// Written by multitac 0.1.0 from a model and strategy with the hash f47aaeda734a7371.

//! The model's parameters and variables.

use multitac_solver::runtime::{Loader, Result, Source};
use multitac_solver::{Builder, Family, Int, runtime};
use multitac_syntax::{Array, IntSet, Scalar, Shape};

pub(crate) static SOURCE: Source = Source {
    files: &[("project.mzn", include_str!("../model/project.mzn"))],
    items: &[
        (0, 865, 874),
        (0, 570, 640),
        (0, 642, 700),
        (0, 702, 787),
        (0, 189, 199),
        (0, 201, 213),
        (0, 215, 246),
        (0, 248, 277),
        (0, 279, 305),
        (0, 329, 350),
        (0, 379, 411),
        (0, 427, 458),
        (0, 480, 501),
        (0, 504, 540),
        (0, 542, 567),
        (0, 0, 0),
    ],
    is_recursive: false,
};

/// The names that data may assign.
pub(crate) const NAMES: &[&str] = &[
    "n_res",
    "n_tasks",
    "Resource",
    "Task",
    "rc",
    "d",
    "rr",
    "suc",
    "horizon",
    "start",
    "objective",
];

/// Every parameter of one instance, and a handle for every variable.
#[derive(Clone, Debug, Default)]
pub struct Model {
    // int: n_res
    pub n_res: i64,
    // int: n_tasks
    pub n_tasks: i64,
    // set of int: Resource = 1..n_res
    pub resource: IntSet,
    // set of int: Task = 1..n_tasks
    pub task: IntSet,
    // array[Resource] of int: rc  % capacity
    pub rc: Array<i64>,
    // array[Task] of int: d  % duration
    pub d: Array<i64>,
    // array[Resource, Task] of int: rr  % demand
    pub rr: Array<i64>,
    // array[Task] of set of Task: suc  % successors
    pub suc: Array<IntSet>,
    // int: horizon = sum(d)
    pub horizon: i64,
    // array[Task] of var 0..horizon: start
    pub start: Array<Int>,
    // var 0..horizon: objective
    pub objective: Int,
}

impl Model {
    /// Reads and checks the parameters and declares the variables, in dependency order.
    pub(crate) fn load(&mut self, builder: &Builder, loader: &mut Loader) -> Result<()> {
        // int: n_res
        builder.family(Family(4));
        let declared = SOURCE.declared(builder, "n_res", Shape::scalar(Scalar::Int));
        self.n_res = loader.input(&declared)?;

        // int: n_tasks
        builder.family(Family(5));
        let declared = SOURCE.declared(builder, "n_tasks", Shape::scalar(Scalar::Int));
        self.n_tasks = loader.input(&declared)?;

        // set of int: Resource = 1..n_res
        builder.family(Family(6));
        let declared = SOURCE.declared(builder, "Resource", Shape::set(Scalar::Int));
        let defined = IntSet::range(1, self.n_res);
        self.resource = loader.defined(&declared, defined)?;

        // set of int: Task = 1..n_tasks
        builder.family(Family(7));
        let declared = SOURCE.declared(builder, "Task", Shape::set(Scalar::Int));
        let defined = IntSet::range(1, self.n_tasks);
        self.task = loader.defined(&declared, defined)?;

        // array[Resource] of int: rc
        builder.family(Family(8));
        let declared = SOURCE.declared(
            builder,
            "rc",
            Shape::scalar(Scalar::Int).indexed_by(self.resource.clone()),
        );
        self.rc = loader.input(&declared)?;

        // array[Task] of int: d
        builder.family(Family(9));
        let declared = SOURCE.declared(
            builder,
            "d",
            Shape::scalar(Scalar::Int).indexed_by(self.task.clone()),
        );
        self.d = loader.input(&declared)?;

        // array[Resource, Task] of int: rr
        builder.family(Family(10));
        let declared = SOURCE.declared(
            builder,
            "rr",
            Shape::scalar(Scalar::Int)
                .indexed_by(self.resource.clone())
                .indexed_by(self.task.clone()),
        );
        self.rr = loader.input(&declared)?;

        // array[Task] of set of Task: suc
        builder.family(Family(11));
        let mut declared = SOURCE.declared(
            builder,
            "suc",
            Shape::set(Scalar::Int).indexed_by(self.task.clone()),
        );
        declared.domain = Some(self.task.clone());
        self.suc = loader.input(&declared)?;

        // int: horizon = sum(d)
        builder.family(Family(12));
        let declared = SOURCE.declared(builder, "horizon", Shape::scalar(Scalar::Int));
        let defined = runtime::sum(&self.d)?;
        self.horizon = loader.defined(&declared, defined)?;

        // array[Task] of var 0..horizon: start
        builder.family(Family(13));
        let mut declared = SOURCE.declared(
            builder,
            "start",
            Shape::scalar(Scalar::Int).indexed_by(self.task.clone()),
        );
        declared.domain = Some(IntSet::range(0, self.horizon));
        self.start = loader.decisions(builder, &declared)?;

        // var 0..horizon: objective
        builder.family(Family(14));
        let mut declared = SOURCE.declared(builder, "objective", Shape::scalar(Scalar::Int));
        declared.domain = Some(IntSet::range(0, self.horizon));
        self.objective = loader.decision(builder, &declared)?;
        Ok(())
    }
}
