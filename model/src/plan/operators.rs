//! What is known of each operator, as the table declares it.

use super::Scalar;
use super::table::operator_table;

/// How Rust spells an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A path that starts at `runtime`, `ops`, `Builder`, `Graph`, `Int`, `Bool`, `IntSet`, `Array` or a
    /// primitive type. An argument goes by value if its type is `Copy`, and else by reference.
    Function(&'static str),
    Infix(&'static str),
    Prefix(&'static str),
}

/// What an operator returns besides its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Nothing: the result is plain.
    Never,
    /// An `OpResult`, whose error stops evaluation.
    Fatal,
    /// An `OpResult`, whose error may be an undefined value.
    Undefined,
}

/// A parameter's or a result's type, without enums or the number of dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// `None` stands for any type, the same throughout one signature.
    pub scalar: Option<Scalar>,
    pub is_array: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct OpInfo {
    /// The MiniZinc functions and operators that it is an overload of.
    pub names: &'static [&'static str],
    pub callee: Callee,
    /// Whether `&Builder` comes before the parameters.
    pub takes_builder: bool,
    /// Whether `&runtime::Graph` does. Only a rule's own expression holds such operators.
    pub takes_graph: bool,
    /// Whether it may add a condition to the innermost Boolean context.
    pub is_conditional: bool,
    /// Whether it is a global constraint, which only the root context may call.
    pub is_global: bool,
    pub failure: Failure,
    pub parameters: &'static [Shape],
    pub result: Shape,
    /// Whether the result belongs to the enum that the arguments share.
    pub keeps_enum: bool,
}

#[derive(Clone, Copy)]
enum Mode {
    Fixed,
    Builds,
    Conditional,
    Root,
    Graph,
}

macro_rules! keyword {
    (fixed) => {
        Mode::Fixed
    };
    (builds) => {
        Mode::Builds
    };
    (conditional) => {
        Mode::Conditional
    };
    (root) => {
        Mode::Root
    };
    (graph) => {
        Mode::Graph
    };
    (total) => {
        Failure::Never
    };
    (fails) => {
        Failure::Fatal
    };
    (partial) => {
        Failure::Undefined
    };
    (keeps) => {
        true
    };
    () => {
        false
    };
}

macro_rules! callee {
    ((infix $symbol:tt)) => {
        Callee::Infix(stringify!($symbol))
    };
    ((prefix $symbol:tt)) => {
        Callee::Prefix(stringify!($symbol))
    };
    (($module:ident :: $name:ident)) => {
        Callee::Function(concat!(stringify!($module), "::", stringify!($name)))
    };
}

macro_rules! shape {
    ([Any]) => {
        Shape {
            scalar: None,
            is_array: true,
        }
    };
    ([$scalar:ident]) => {
        Shape {
            scalar: Some(Scalar::$scalar),
            is_array: true,
        }
    };
    ($scalar:ident) => {
        Shape {
            scalar: Some(Scalar::$scalar),
            is_array: false,
        }
    };
}

macro_rules! describe {
    ($($section:ident {$(
        $op:ident $names:tt $mode:ident $failure:ident $callee:tt
        ($($parameter:tt),*) -> $result:tt $($keeps:ident)?;
    )+})+) => {
        /// A call of one runtime function. [`Op::info`] says which, and how.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($($op,)+)+
        }

        impl Op {
            pub const ALL: &[Op] = &[$($(Op::$op,)+)+];
        }

        static INFO: &[OpInfo] = &[$($(OpInfo {
            names: &$names,
            callee: callee!($callee),
            takes_builder: !matches!(keyword!($mode), Mode::Fixed | Mode::Graph),
 takes_graph: matches!(keyword!($mode), Mode::Graph),
            is_conditional: matches!(keyword!($mode), Mode::Conditional),
            is_global: matches!(keyword!($mode), Mode::Root),
            failure: keyword!($failure),
            parameters: &[$(shape!($parameter)),*],
            result: shape!($result),
            keeps_enum: keyword!($($keeps)?),
        },)+)+];
    };
}

operator_table!(describe);

impl Op {
    pub fn info(self) -> &'static OpInfo {
        &INFO[self as usize]
    }
}
