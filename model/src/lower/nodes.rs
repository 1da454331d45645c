//! Constructors of Plan expressions. None of them checks or coerces its operands.

use multitac_syntax::Span;

use crate::plan::{Clause, EnumId, Expr, ExprKind, Op, Scalar, Stmt, Type};

impl Expr {
    pub(super) fn boolean(value: bool, span: Span) -> Self {
        Self::new(ExprKind::Bool(value), Type::of(Scalar::Bool), span)
    }

    pub(super) fn integer(value: i64, span: Span) -> Self {
        Self::new(ExprKind::Int(value), Type::of(Scalar::Int), span)
    }

    pub(super) fn string(text: &str, span: Span) -> Self {
        let kind = ExprKind::String(text.to_owned());
        Self::new(kind, Type::of(Scalar::String), span)
    }

    /// A list of elements that all have the type `scalar`.
    pub(super) fn list(scalar: Scalar, elements: Vec<Self>, span: Span) -> Self {
        let ty = Type::of(scalar).in_enum(shared_enum(&elements)).list();
        Self::new(ExprKind::List(elements), ty, span)
    }

    /// A call of an operator. An array result has one dimension, unless the caller retypes it.
    pub(super) fn op(op: Op, arguments: impl Into<Vec<Self>>, span: Span) -> Self {
        let arguments = arguments.into();
        let info = op.info();
        let element = match info.result.scalar {
            Some(scalar) if info.keeps_enum => Type::of(scalar).in_enum(shared_enum(&arguments)),
            Some(scalar) => Type::of(scalar),
            None => arguments[0].ty.element(),
        };
        let ty = if info.result.is_array {
            element.list()
        } else {
            element
        };
        Self::new(ExprKind::Op(op, arguments), ty, span)
    }

    pub(super) fn block(statements: Vec<Stmt>, value: Self, span: Span) -> Self {
        if statements.is_empty() {
            return value;
        }
        let ty = value.ty.clone();
        Self::new(ExprKind::Block(statements, Box::new(value)), ty, span)
    }

    /// Statements as an expression with no value.
    pub(super) fn unit(statements: Vec<Stmt>, span: Span) -> Self {
        Self::block(statements, Self::op(Op::Nothing, [], span), span)
    }

    /// A choice by a fixed condition between two values of one type.
    pub(super) fn choice(condition: Self, then: Self, otherwise: Self, span: Span) -> Self {
        let ty = then.ty.clone();
        let kind = ExprKind::If {
            condition: Box::new(condition),
            then: Box::new(then),
            otherwise: Box::new(otherwise),
        };
        Self::new(kind, ty, span)
    }

    pub(super) fn comprehension(clauses: Vec<Clause>, body: Self, span: Span) -> Self {
        let ty = body.ty.list();
        let body = Box::new(body);
        Self::new(ExprKind::Comprehension { clauses, body }, ty, span)
    }

    /// The index set of an array's dimension, counted from 0.
    pub(super) fn index_set(self, dimension: usize, span: Span) -> Self {
        let members = self.ty.dimensions[dimension];
        let dimension = Self::integer(dimension as i64, span);
        Self::op(Op::IndexSet, [self, dimension], span).in_enum(members)
    }

    /// The same elements over the given index sets.
    pub(super) fn reshaped(self, index_sets: Vec<Self>, span: Span) -> Self {
        let dimensions = index_sets.iter().map(|set| set.ty.members).collect();
        let ty = self.ty.element().indexed_by(dimensions);
        let index_sets = Self::list(Scalar::Set, index_sets, span);
        Self::op(Op::Reshape, [self, index_sets], span).retyped(ty)
    }

    pub(super) fn negated(self) -> Self {
        let span = self.span;
        let op = if self.ty.is_var() {
            Op::VarNot
        } else {
            Op::Not
        };
        Self::op(op, [self], span)
    }

    /// The same value under another type with the same representation.
    pub(super) fn retyped(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub(super) fn in_enum(mut self, members: Option<EnumId>) -> Self {
        self.ty.members = members;
        self
    }

    pub(super) fn is_boolean(&self) -> bool {
        self.ty.par().is(Scalar::Bool)
    }

    /// Whether anything is left for a Boolean context around this value to catch.
    fn needs_catch(&self) -> bool {
        self.effects.undefined || (self.effects.conditional && self.ty.is_var())
    }

    /// This value, with false or zero in place of an undefined one.
    pub(super) fn caught(self) -> Self {
        if !self.needs_catch() {
            return self;
        }
        let (ty, span) = (self.ty.clone(), self.span);
        Self::new(ExprKind::Catch(Box::new(self)), ty, span)
    }

    /// This Boolean, leaving what is undefined in it to the enclosing context.
    pub(super) fn uncaught(self) -> Self {
        match self.kind {
            ExprKind::Catch(body) => *body,
            _ => self,
        }
    }

    /// This variable integer, which may be undefined wherever `condition` is false.
    pub(super) fn guarded_by(self, condition: Self) -> Self {
        if !self.effects.is_partial() {
            return self;
        }
        let (ty, span) = (self.ty.clone(), self.span);
        let kind = ExprKind::Guarded {
            condition: Box::new(condition),
            value: Box::new(self),
        };
        Self::new(kind, ty, span)
    }

    /// Whether this is `[]` or `{}` in some shape, which takes on any element type.
    pub(super) fn is_empty_literal(&self) -> bool {
        match &self.kind {
            ExprKind::List(elements) => elements.is_empty(),
            ExprKind::Op(Op::Reshape | Op::ArrayToSet, parts) => parts[0].is_empty_literal(),
            _ => false,
        }
    }
}

/// The enum that all of `values` belong to.
pub(super) fn shared_enum(values: &[Expr]) -> Option<EnumId> {
    let typed = values.iter().filter(|value| !value.is_empty_literal());
    let members = typed.map(|value| value.ty.members);
    members.reduce(|left, right| left.filter(|_| left == right))?
}
