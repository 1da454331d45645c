//! The Plan: a model as a small typed program over the solver's builder.
//!
//! The lowering has settled everything that a Plan holds: overloads, coercions, what is fixed and
//! what is variable, contexts, and where an undefined value is caught. The interpreter and the
//! Rust emitter only walk it, in the order of its fields, and call the same runtime function for
//! each [`Op`].

mod expr;
mod operators;
pub(crate) mod table;
mod types;

use multitac_solver::Family;
use multitac_syntax::{SourceMap, Span};

pub use expr::{Clause, Effects, Expr, ExprKind, Stmt};
pub use operators::{Callee, Failure, Op, OpInfo, Shape};
pub use types::{Inst, Scalar, Type};

macro_rules! index_types {
    ($($(#[$doc:meta])* $name:ident;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);
    )+};
}

index_types! {
    /// A position in [`Plan::declarations`].
    GlobalId;
    /// A position in [`Plan::enums`].
    EnumId;
    /// A position in [`Code::locals`].
    LocalId;
    /// A position in [`Code::functions`].
    FunctionId;
}

/// A model, ready to run on data.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The texts that every span points into. The model's own file is the first.
    pub sources: SourceMap,
    pub enums: Vec<EnumType>,
    /// In dependency order: each refers only to those before it.
    pub declarations: Vec<Declaration>,
    /// The parameters of type `ann`. The data may assign them, to no effect.
    pub annotation_names: Vec<String>,
    /// In the order of the source.
    pub constraints: Vec<ConstraintItem>,
    pub goal: Goal,
    /// The model's search annotations, as calls on the builder.
    pub search: Vec<Stmt>,
    /// What the declarations, constraints, goal and search refer to.
    pub code: Code,
    pub output: OutputPlan,
}

impl Plan {
    pub fn declaration(&self, id: GlobalId) -> &Declaration {
        &self.declarations[id.0]
    }

    /// The declaration with the given name.
    pub fn find(&self, name: &str) -> Option<GlobalId> {
        let is_named = |declaration: &Declaration| declaration.name == name;
        self.declarations.iter().position(is_named).map(GlobalId)
    }

    /// The family of the constraint item at `position`: they count from 1. The goal's is 0.
    pub fn constraint_family(&self, position: usize) -> Family {
        Family(position as u32 + 1)
    }

    /// The family of what a declaration requires: these follow those of the constraint items.
    pub fn declaration_family(&self, id: GlobalId) -> Family {
        self.constraint_family(self.constraints.len() + id.0)
    }

    /// The item that a family of constraints comes from, if the model has one.
    pub fn family_span(&self, family: Family) -> Option<Span> {
        let Some(position) = (family.0 as usize).checked_sub(1) else {
            return self.goal.objective().map(|objective| objective.span);
        };
        let constraints = self.constraints.iter().map(|item| item.span);
        let declarations = self.declarations.iter().map(|item| item.span);
        constraints.chain(declarations).nth(position)
    }

    /// Whether data may assign this name.
    pub fn declares(&self, name: &str) -> bool {
        self.find(name).is_some() || self.annotation_names.iter().any(|own| own == name)
    }

    /// The source text that a span covers.
    pub fn text(&self, span: Span) -> &str {
        self.sources.snippet(span)
    }
}

/// The locals and functions of one program: a Plan, its output or a rule.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Each is bound in one place. Names may repeat, and a compiler-made one may hide another.
    pub locals: Vec<Local>,
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
}

/// A function or predicate, instantiated for one list of argument types. A predicate called at the
/// root has an instance of its own, whose type is [`Scalar::Unit`]. Names may repeat.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<LocalId>,
    /// Every local that the body binds, the parameters included.
    pub locals: Vec<LocalId>,
    /// Its type and effects are those of a call.
    pub body: Expr,
    /// Whether a call of it may reach it again. Such calls are counted by `runtime::Depth`.
    pub is_recursive: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct EnumType {
    pub name: String,
    /// The declaration that holds the set `1..n` of its members.
    pub declaration: GlobalId,
    /// The members' names, unless the data gives them.
    pub members: Option<Vec<String>>,
}

/// A parameter, a variable or an enum at the top level of the model.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub ty: Type,
    /// The declared set of each dimension, or `None` where the model says `int`.
    pub index_sets: Vec<Option<Expr>>,
    /// The set that holds each integer, or includes each set.
    pub domain: Option<Expr>,
    pub role: Role,
    pub span: Span,
    /// The comments above it and beside it.
    pub comments: Vec<String>,
}

/// Where a declaration's value comes from.
#[derive(Clone, Debug)]
pub enum Role {
    /// A parameter that the data gives.
    Input,
    /// A parameter or a variable that the model defines. An undefined parameter is an error, and
    /// an undefined variable makes the model fail.
    Defined(Expr),
    /// A variable for the search, which the data may fix. It has every index set, and a domain
    /// unless it is Boolean.
    Decision,
    /// The set of an enum's members.
    Enum(EnumId),
}

/// A `constraint` item. An undefined value that reaches it makes the model fail.
#[derive(Clone, Debug)]
pub struct ConstraintItem {
    /// The name in `constraint :: "name" ...`.
    pub name: Option<String>,
    pub body: Vec<Stmt>,
    pub span: Span,
    pub comments: Vec<String>,
}

/// An objective has the type [`Scalar::VarInt`]. If it is undefined, the model fails.
#[derive(Clone, Debug)]
pub enum Goal {
    Satisfy,
    Minimize(Expr),
    Maximize(Expr),
}

impl Goal {
    pub fn objective(&self) -> Option<&Expr> {
        match self {
            Self::Satisfy => None,
            Self::Minimize(objective) | Self::Maximize(objective) => Some(objective),
        }
    }
}

/// How a solution is shown. Nothing here is variable: a global that is a variable stands for its
/// value in the solution.
#[derive(Clone, Debug, Default)]
pub struct OutputPlan {
    /// What the `dzn` and `json` modes print, in the order of the source.
    pub shown: Vec<GlobalId>,
    /// The variables that solutions are told apart by.
    pub distinguishing: Vec<GlobalId>,
    /// The string that the output items make. Without one, `shown` is printed as data.
    pub text: Option<Expr>,
    pub code: Code,
}

/// A search rule: a score for each element of a decision array, or for each of its values.
///
/// Its globals are those of the model's Plan. The search state is read through `observe`
/// operators, whose results are variables of a scratch builder.
#[derive(Clone, Debug)]
pub struct RulePlan {
    pub text: String,
    /// The model's sources, and the rule's text.
    pub sources: SourceMap,
    pub target: GlobalId,
    /// One for each dimension of the target.
    pub indices: Vec<LocalId>,
    /// The name of the value, in a rule that orders values.
    pub value: Option<LocalId>,
    /// An integer, of which more is preferred. It is 0 where it is undefined.
    pub score: Expr,
    pub code: Code,
}

impl RulePlan {
    /// Whether it orders a variable's values, rather than the variables.
    pub fn orders_values(&self) -> bool {
        self.value.is_some()
    }

    /// Whether it reads no search state.
    pub fn is_static(&self) -> bool {
        !self.score.ty.is_var()
    }
}
