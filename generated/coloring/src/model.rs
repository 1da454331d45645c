// Written by multitac 0.1.0 from a model and strategy with the hash 558461bf38d41966.

//! The model's parameters and variables.

use multitac_solver::runtime::{Loader, Result, Source};
use multitac_solver::{Builder, Family, Int};
use multitac_syntax::{Array, IntSet, Scalar, Shape};

pub(crate) static SOURCE: Source = Source {
    files: &[("coloring.mzn", include_str!("../model/coloring.mzn"))],
    items: &[
        (0, 0, 0),
        (0, 280, 342),
        (0, 69, 82),
        (0, 84, 94),
        (0, 96, 128),
        (0, 130, 157),
        (0, 159, 183),
        (0, 185, 212),
        (0, 214, 241),
        (0, 244, 277),
        (0, 0, 0),
    ],
    is_recursive: false,
};

/// The names that data may assign.
pub(crate) const NAMES: &[&str] = &[
    "vertices", "edges", "Vertex", "Edge", "Color", "tail", "head", "color",
];

/// Every parameter of one instance, and a handle for every variable.
#[derive(Clone, Debug, Default)]
pub struct Model {
    // int: vertices  % Graph 3-colouring: the two ends of an edge take different colours.
    pub vertices: i64,
    // int: edges
    pub edges: i64,
    // set of int: Vertex = 1..vertices
    pub vertex: IntSet,
    // set of int: Edge = 1..edges
    pub edge: IntSet,
    // set of int: Color = 1..3
    pub color_set: IntSet,
    // array[Edge] of Vertex: tail
    pub tail: Array<i64>,
    // array[Edge] of Vertex: head
    pub head: Array<i64>,
    // array[Vertex] of var Color: color
    pub color: Array<Int>,
}

impl Model {
    /// Reads and checks the parameters and declares the variables, in dependency order.
    pub(crate) fn load(&mut self, builder: &Builder, loader: &mut Loader) -> Result<()> {
        // int: vertices
        builder.family(Family(2));
        let declared = SOURCE.declared(builder, "vertices", Shape::scalar(Scalar::Int));
        self.vertices = loader.input(&declared)?;

        // int: edges
        builder.family(Family(3));
        let declared = SOURCE.declared(builder, "edges", Shape::scalar(Scalar::Int));
        self.edges = loader.input(&declared)?;

        // set of int: Vertex = 1..vertices
        builder.family(Family(4));
        let declared = SOURCE.declared(builder, "Vertex", Shape::set(Scalar::Int));
        let defined = IntSet::range(1, self.vertices);
        self.vertex = loader.defined(&declared, defined)?;

        // set of int: Edge = 1..edges
        builder.family(Family(5));
        let declared = SOURCE.declared(builder, "Edge", Shape::set(Scalar::Int));
        let defined = IntSet::range(1, self.edges);
        self.edge = loader.defined(&declared, defined)?;

        // set of int: Color = 1..3
        builder.family(Family(6));
        let declared = SOURCE.declared(builder, "Color", Shape::set(Scalar::Int));
        let defined = IntSet::range(1, 3);
        self.color_set = loader.defined(&declared, defined)?;

        // array[Edge] of Vertex: tail
        builder.family(Family(7));
        let mut declared = SOURCE.declared(
            builder,
            "tail",
            Shape::scalar(Scalar::Int).indexed_by(self.edge.clone()),
        );
        declared.domain = Some(self.vertex.clone());
        self.tail = loader.input(&declared)?;

        // array[Edge] of Vertex: head
        builder.family(Family(8));
        let mut declared = SOURCE.declared(
            builder,
            "head",
            Shape::scalar(Scalar::Int).indexed_by(self.edge.clone()),
        );
        declared.domain = Some(self.vertex.clone());
        self.head = loader.input(&declared)?;

        // array[Vertex] of var Color: color
        builder.family(Family(9));
        let mut declared = SOURCE.declared(
            builder,
            "color",
            Shape::scalar(Scalar::Int).indexed_by(self.vertex.clone()),
        );
        declared.domain = Some(self.color_set.clone());
        self.color = loader.decisions(builder, &declared)?;
        Ok(())
    }
}
