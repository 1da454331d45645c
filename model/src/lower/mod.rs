//! Checks a model's types and lowers it to a Plan, in one pass from the leaves up.
//!
//! Every Boolean that leaves [`Lowerer::expr`] is total: whatever is undefined inside it has been
//! caught. Constraints at the root go through `root` instead, which drops that outermost catch.
//! A function is checked when it is called, once for each list of argument types.

mod aggregates;
mod arrays;
mod builtins;
mod calls;
mod coerce;
mod conditionals;
mod declared;
mod expr;
mod functions;
mod globals;
mod items;
mod lets;
mod nodes;
mod polarity;
mod root;
mod rule;
mod search;

use std::borrow::Cow;
use std::collections::HashMap;

use multitac_syntax::{Diagnostic, SourceMap, Span};

pub use items::lower_model;
pub use rule::lower_rule;

use crate::plan::{
    Code, Declaration, EnumId, EnumType, Expr, ExprKind, GlobalId, Local, LocalId, Scalar, Stmt,
    Type,
};
use crate::program::Program;
use functions::Instances;

type Result<T> = std::result::Result<T, Diagnostic>;

/// Which of a model's programs is being lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Model,
    /// A variable stands for its value in a solution.
    Output,
    /// A variable may only be observed.
    Rule,
}

/// What a name at the top level of the model stands for.
#[derive(Clone, Copy, Debug)]
pub enum Named {
    Global(GlobalId),
    Member(EnumId, i64),
}

pub type Names = HashMap<String, Named>;

/// What one top-level item, or one function's body, can see besides the globals.
#[derive(Clone, Default)]
struct Frame {
    /// The locals that the model can name, innermost last.
    visible: Vec<LocalId>,
    /// Every local made so far.
    bound: Vec<LocalId>,
    /// What `$T` and `$$E` stand for. One in an index position stands for the dimensions.
    type_variables: Vec<(String, Type)>,
    /// Whether the text of an error message is being lowered.
    in_message: bool,
}

#[derive(Clone)]
struct Lowerer<'a> {
    program: &'a Program,
    sources: &'a SourceMap,
    mode: Mode,
    names: Cow<'a, Names>,
    enums: Cow<'a, [EnumType]>,
    declarations: Cow<'a, [Declaration]>,
    /// The globals whose declarations are being lowered, outermost first.
    pending_globals: Vec<&'a str>,
    code: Code,
    instances: Instances,
    frame: Frame,
    /// For some locals, a set without locals that is known to hold their value or their members.
    supersets: HashMap<LocalId, Expr>,
}

impl<'a> Lowerer<'a> {
    fn new(program: &'a Program, sources: &'a SourceMap, mode: Mode) -> Self {
        Self {
            program,
            sources,
            mode,
            names: Cow::default(),
            enums: Cow::default(),
            declarations: Cow::default(),
            pending_globals: Vec::new(),
            code: Code::default(),
            instances: Instances::default(),
            frame: Frame::default(),
            supersets: HashMap::new(),
        }
    }

    /// Hands over the locals and functions so far, and starts a program with none.
    fn take_code(&mut self) -> Code {
        self.instances = Instances::default();
        self.frame = Frame::default();
        self.supersets.clear();
        std::mem::take(&mut self.code)
    }

    fn error<T>(&self, span: Span, message: impl Into<String>) -> Result<T> {
        Err(self.sources.error(span, message))
    }

    /// Refuses a feature, named in the plural.
    fn unsupported<T>(&self, span: Span, features: &str) -> Result<T> {
        self.error(span, format!("{features} are {UNSUPPORTED}"))
    }

    /// A local that the model cannot name.
    fn temporary(&mut self, name: &str, ty: Type) -> LocalId {
        let local = LocalId(self.code.locals.len());
        let name = name.to_owned();
        self.code.locals.push(Local { name, ty });
        self.frame.bound.push(local);
        local
    }

    /// A local that the model can name until the enclosing [`Self::scoped`] ends.
    fn declare(&mut self, name: &str, ty: Type) -> LocalId {
        let local = self.temporary(name, ty);
        self.frame.visible.push(local);
        local
    }

    fn local(&self, local: LocalId, span: Span) -> Expr {
        let ty = self.code.locals[local.0].ty.clone();
        Expr::new(ExprKind::Local(local), ty, span)
    }

    fn find_local(&self, name: &str) -> Option<LocalId> {
        let mut visible = self.frame.visible.iter().rev().copied();
        visible.find(|local| self.code.locals[local.0].name == name)
    }

    /// Makes `value` safe to use twice, by binding it to a local unless it is a name already.
    fn share(&mut self, name: &str, value: Expr, statements: &mut Vec<Stmt>) -> Expr {
        if matches!(value.kind, ExprKind::Local(_) | ExprKind::Global(_)) {
            return value;
        }
        let local = self.temporary(name, value.ty.clone());
        let shared = self.local(local, value.span);
        statements.push(Stmt::Let(local, value));
        shared
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.frame.visible.len();
        let lowered = lower(self);
        self.frame.visible.truncate(outer);
        lowered
    }

    /// Runs `lower` with no local in sight, and returns the locals that it made too.
    fn in_new_frame<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<LocalId>)> {
        let outer = std::mem::take(&mut self.frame);
        let lowered = lower(self);
        let inner = std::mem::replace(&mut self.frame, outer);
        Ok((lowered?, inner.bound))
    }

    /// A type as a model would write it.
    fn describe(&self, ty: &Type) -> String {
        let integer = |members: Option<EnumId>| members.map_or("int", |id| &self.enums[id.0].name);
        let element = match ty.scalar {
            Scalar::Unit | Scalar::Names => "nothing".to_owned(),
            Scalar::Bool => "bool".to_owned(),
            Scalar::Float => "float".to_owned(),
            Scalar::String => "string".to_owned(),
            Scalar::VarBool => "var bool".to_owned(),
            Scalar::Int => integer(ty.members).to_owned(),
            Scalar::VarInt => format!("var {}", integer(ty.members)),
            Scalar::Set => format!("set of {}", integer(ty.members)),
        };
        if !ty.is_array() {
            return element;
        }
        let dimensions: Vec<&str> = ty.dimensions.iter().copied().map(integer).collect();
        format!("array[{}] of {element}", dimensions.join(", "))
    }
}

/// The words that every refusal of a feature ends with.
const UNSUPPORTED: &str = "not supported yet";
