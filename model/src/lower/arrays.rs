//! Array and set literals, and access by fixed indices, variable indices and slices.

use multitac_syntax::Span;
use multitac_syntax::ast::{self, ExprKind as Ast};

use super::coerce::to_var;
use super::expr::range;
use super::{Lowerer, Result};
use crate::plan::{Expr, ExprKind, Op, Role, Scalar};

impl Lowerer<'_> {
    pub(super) fn array_literal<'e>(
        &mut self,
        elements: impl IntoIterator<Item = &'e ast::Expr>,
        span: Span,
    ) -> Result<Expr> {
        let elements = elements.into_iter().map(|element| self.element(element));
        let elements = elements.collect::<Result<_>>()?;
        let (elements, ty) = self.unify(elements, span)?;
        Ok(Expr::list(ty.scalar, elements, span))
    }

    /// A value that is to go into an array.
    pub(super) fn element(&mut self, element: &ast::Expr) -> Result<Expr> {
        let element = self.expr(element)?;
        if element.ty.is_array() {
            return self.unsupported(element.span, "arrays of arrays");
        }
        Ok(element)
    }

    /// A literal of several dimensions, each indexed from 1.
    pub(super) fn table_literal<'e>(
        &mut self,
        lengths: &[usize],
        elements: impl IntoIterator<Item = &'e ast::Expr>,
        span: Span,
    ) -> Result<Expr> {
        let from_one = |&length: &usize| {
            let ends = [1, length as i64].map(|end| Expr::integer(end, span));
            Expr::op(Op::Range, ends, span)
        };
        let elements = self.array_literal(elements, span)?;
        Ok(elements.reshaped(lengths.iter().map(from_one).collect(), span))
    }

    /// The set of an array's elements.
    pub(super) fn set_of(&self, members: Expr) -> Result<Expr> {
        let span = members.span;
        match members.ty.scalar {
            Scalar::VarInt | Scalar::VarBool => self.unsupported(span, "set variables"),
            Scalar::Float => self.unsupported(span, "sets of floats"),
            Scalar::Bool if !members.is_empty_literal() => {
                self.unsupported(span, "sets of Booleans")
            }
            _ => {
                let members = self.coerce_to_array(members, Scalar::Int)?;
                Ok(Expr::op(Op::ArrayToSet, [members], span))
            }
        }
    }

    pub(super) fn access(
        &mut self,
        array: &ast::Expr,
        indices: &[ast::Expr],
        span: Span,
    ) -> Result<Expr> {
        let array = self.expr(array)?;
        let array = self.as_array(array)?;
        self.access_lowered(array, indices, span)
    }

    pub(super) fn access_lowered(
        &mut self,
        mut array: Expr,
        indices: &[ast::Expr],
        span: Span,
    ) -> Result<Expr> {
        let dimensions = array.ty.dimensions.len();
        if dimensions != indices.len() {
            let given = indices.len();
            let message = format!("an array of {dimensions} dimension(s) takes no {given} indices");
            return self.error(span, message);
        }
        let mut statements = Vec::new();
        let is_open = |index: &ast::Expr| matches!(index.kind, Ast::OpenRange { .. });
        if indices.iter().any(is_open) {
            array = self.share("array", array, &mut statements);
        }
        let mut lowered = Vec::new();
        for (dimension, index) in indices.iter().enumerate() {
            lowered.push(self.index(&array, dimension, index)?);
        }
        let accessed = if lowered.iter().any(|index| index.ty.is(Scalar::Set)) {
            self.slice(array, lowered, span)?
        } else if lowered.iter().any(|index| index.ty.is_var()) {
            self.variable_access(array, lowered, span)?
        } else {
            self.fixed_access(array, lowered, span)
        };
        Ok(Expr::block(statements, accessed, span))
    }

    /// An integer, or the set that a slice takes of one dimension.
    fn index(&mut self, array: &Expr, dimension: usize, index: &ast::Expr) -> Result<Expr> {
        let span = index.span;
        if let Ast::OpenRange { op, low, high } = &index.kind {
            let whole = array.clone().index_set(dimension, span);
            if *op == ast::BinaryOp::Range && low.is_none() && high.is_none() {
                return Ok(whole);
            }
            let mut end = |given: &Option<Box<ast::Expr>>, extreme| match given {
                Some(end) => self.range_end(end),
                None => Ok(Expr::op(extreme, [whole.clone()], span)),
            };
            return Ok(range(
                *op,
                end(low, Op::SetMin)?,
                end(high, Op::SetMax)?,
                span,
            ));
        }
        let mut index = self.expr(index)?;
        if !index.ty.is(Scalar::Set) {
            index = self.as_integer(index)?;
        }
        match array.ty.dimensions[dimension] {
            Some(id) if index.ty.members != Some(id) => {
                self.mismatch(&index, &self.enums[id.0].name)
            }
            _ => Ok(index),
        }
    }

    fn fixed_access(&self, array: Expr, indices: Vec<Expr>, span: Span) -> Expr {
        let is_inside = |(dimension, index): (usize, &Expr)| {
            let sets = self
                .declared_index_set(&array, dimension)
                .zip(self.superset(index));
            let is_known = sets.is_some_and(|(declared, known)| is_same_set(declared, known));
            is_known && !index.effects.undefined
        };
        let is_total = indices.iter().enumerate().all(is_inside);
        let ty = array.ty.element();
        let array = Box::new(array);
        let mut access = Expr::new(ExprKind::Index { array, indices }, ty, span);
        // Most accesses are of this kind, and then need no Boolean context.
        access.effects.undefined &= !is_total;
        access
    }

    fn declared_index_set(&self, array: &Expr, dimension: usize) -> Option<&Expr> {
        match array.kind {
            ExprKind::Global(id) => self.declarations[id.0].index_sets[dimension].as_ref(),
            _ => None,
        }
    }

    /// A set without locals that holds an integer, a set's members or an array's elements.
    pub(super) fn superset<'s>(&'s self, value: &'s Expr) -> Option<&'s Expr> {
        match &value.kind {
            _ if value.ty.is_var() => None,
            _ if value.ty.is(Scalar::Set) && is_same_set(value, value) => Some(value),
            ExprKind::Local(local) => self.supersets.get(local),
            ExprKind::Global(id) => match &self.declarations[id.0] {
                declaration if matches!(declaration.role, Role::Decision) => None,
                declaration => declaration.domain.as_ref(),
            },
            ExprKind::Index { array, .. } => self.superset(array),
            _ => None,
        }
    }

    fn variable_access(&self, array: Expr, indices: Vec<Expr>, span: Span) -> Result<Expr> {
        let op = match array.ty.scalar {
            Scalar::Int => Op::Element,
            Scalar::VarInt => Op::VarElement,
            Scalar::Bool => Op::BoolElement,
            Scalar::VarBool => Op::VarBoolElement,
            Scalar::Set => return self.unsupported(span, "set variables"),
            Scalar::Float => return self.unsupported(span, "float variables"),
            _ => return self.error(span, "an array of strings takes no variable index"),
        };
        let members = array.ty.members;
        let indices = indices.into_iter().map(to_var).collect();
        let indices = Expr::list(Scalar::VarInt, indices, span);
        Ok(Expr::op(op, [array, indices], span).in_enum(members))
    }

    /// The part of an array that the indices select. Each set becomes a dimension of the result.
    fn slice(&mut self, array: Expr, indices: Vec<Expr>, span: Span) -> Result<Expr> {
        let (mut statements, mut selected, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for index in indices {
            if index.ty.is_var() {
                return self.unsupported(index.span, "variable indices in a slice");
            }
            let index = self.share("index", index, &mut statements);
            if index.ty.is(Scalar::Set) {
                kept.push(index.clone());
                selected.push(index);
            } else {
                selected.push(Expr::op(Op::Range, [index.clone(), index], span));
            }
        }
        let selected = Expr::list(Scalar::Set, selected, span);
        let elements = Expr::op(Op::Slice, [array, selected], span);
        Ok(Expr::block(statements, elements.reshaped(kept, span), span))
    }
}

/// Whether two expressions are spelt alike, from literals, globals and fixed operators alone.
fn is_same_set(left: &Expr, right: &Expr) -> bool {
    match (&left.kind, &right.kind) {
        (ExprKind::Int(left), ExprKind::Int(right)) => left == right,
        (ExprKind::Global(left), ExprKind::Global(right)) => left == right,
        (ExprKind::Op(op, left), ExprKind::Op(other, right)) => {
            let mut pairs = left.iter().zip(right);
            op == other
                && !op.info().takes_builder
                && pairs.all(|(left, right)| is_same_set(left, right))
        }
        _ => false,
    }
}
