//! Lowers an expression by its kind: names, literals and operators here, the rest elsewhere.

use multitac_syntax::Span;
use multitac_syntax::ast::{self, BinaryOp, ExprKind as Ast, StringPart, UnaryOp};

use super::coerce::to_var;
use super::{Lowerer, Mode, Named, Result};
use crate::plan::{Expr, ExprKind, GlobalId, Op, Scalar, Type};
use crate::with_stack;

impl Lowerer<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let lowered = with_stack(|| self.uncaught_expr(expr))?;
        Ok(if lowered.is_boolean() {
            lowered.caught()
        } else {
            lowered
        })
    }

    pub(super) fn exprs(&mut self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// A fixed or variable Boolean.
    pub(super) fn boolean(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let lowered = self.expr(expr)?;
        self.as_boolean(lowered)
    }

    pub(super) fn expr_of(&mut self, expr: &ast::Expr, scalar: Scalar) -> Result<Expr> {
        let lowered = self.expr(expr)?;
        self.coerce_to(lowered, scalar)
    }

    fn uncaught_expr(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let span = expr.span;
        match &expr.kind {
            Ast::Bool(value) => Ok(Expr::boolean(*value, span)),
            Ast::Int(value) => Ok(Expr::integer(*value, span)),
            Ast::Float(value) => {
                let ty = Type::of(Scalar::Float);
                Ok(Expr::new(ExprKind::Float(*value), ty, span))
            }
            Ast::String(text) => Ok(Expr::string(text, span)),
            Ast::Interpolation(parts) => self.interpolation(parts, span),
            Ast::Ident(name) => self.name(name, span),
            Ast::Set(members) => {
                let members = self.array_literal(members, span)?;
                self.set_of(members)
            }
            Ast::Array(elements) => self.array_literal(elements, span),
            Ast::Array2d {
                rows,
                row_indices,
                column_indices,
            } if row_indices.is_empty() && column_indices.is_empty() => {
                let lengths = [rows.len(), rows.first().map_or(0, Vec::len)];
                self.table_literal(&lengths, rows.iter().flatten(), span)
            }
            Ast::Array3d { lengths, elements } => self.table_literal(lengths, elements, span),
            Ast::Comprehension(comprehension) => self.comprehension(comprehension, span),
            Ast::Index { array, indices } => self.access(array, indices, span),
            Ast::If {
                branches,
                otherwise,
            } => self.conditional(branches, otherwise.as_deref(), span),
            Ast::Let { items, body } => self.let_expr(items, body, false, span),
            Ast::Call { name, arguments } => self.call(&name.name, arguments, false, span),
            Ast::Unary { op, operand } => self.unary(*op, operand, span),
            Ast::Binary { op, left, right } => self.binary(*op, left, right, span),
            Ast::Annotated { value, .. } => self.expr(value),
            Ast::Array2d { .. } | Ast::IndexedArray { .. } => {
                self.unsupported(span, "array literals with indices")
            }
            Ast::Infinity => self.unsupported(span, "infinities outside a range"),
            Ast::Anonymous => self.unsupported(span, "anonymous variables in a model"),
            Ast::Absent => self.unsupported(span, "option types"),
            Ast::Tuple(_) | Ast::Record(_) | Ast::Field { .. } => {
                self.unsupported(span, "tuples and records")
            }
            Ast::NamedArgument { .. } => self.unsupported(span, "named arguments"),
            Ast::OpenRange { .. } => self.unsupported(span, "open ranges outside a slice"),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Result<Expr> {
        if let Some(local) = self.find_local(name) {
            return Ok(self.local(local, span));
        }
        match self.resolve_global(name, span)? {
            Named::Member(id, position) => Ok(Expr::integer(position, span).in_enum(Some(id))),
            Named::Global(id) => {
                let global = self.global(id, span);
                if self.mode == Mode::Rule && global.ty.is_var() {
                    let message = format!(
                        "a rule reads the variable `{name}` only through `is_fixed`, `fix`, \
                         `lb`, `ub` or `shares_constraint`"
                    );
                    return self.error(span, message);
                }
                Ok(global)
            }
        }
    }

    pub(super) fn global(&self, id: GlobalId, span: Span) -> Expr {
        let declared = &self.declarations[id.0].ty;
        let ty = match self.mode {
            Mode::Output => declared.par(),
            Mode::Model | Mode::Rule => declared.clone(),
        };
        Expr::new(ExprKind::Global(id), ty, span)
    }

    fn interpolation(&mut self, parts: &[StringPart], span: Span) -> Result<Expr> {
        let mut pieces = Vec::new();
        for part in parts {
            pieces.push(match part {
                StringPart::Text(text) => Expr::string(text, span),
                StringPart::Shown(value) => {
                    let value = self.expr(value)?;
                    self.show(value)?
                }
            });
        }
        let pieces = Expr::list(Scalar::String, pieces, span);
        Ok(Expr::op(Op::ConcatStrings, [pieces], span))
    }

    fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Result<Expr> {
        let operand = self.expr(operand)?;
        match (op, &operand.kind) {
            (UnaryOp::Plus, _) if operand.ty.is(Scalar::Float) => Ok(operand),
            (UnaryOp::Plus, _) => self.as_integer(operand),
            (UnaryOp::Minus, &ExprKind::Int(value @ 0..)) => Ok(Expr::integer(-value, span)),
            _ => self.apply(op.symbol(), vec![operand], span),
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        use BinaryOp::*;
        match op {
            And | Or | Implies => {
                let (left, right) = (self.boolean(left)?, self.boolean(right)?);
                Ok(connect(op, left, right, span))
            }
            ImpliedBy => self.binary(Implies, right, left, span),
            Gt => self.binary(Lt, right, left, span),
            Ge => self.binary(Le, right, left, span),
            Superset => self.binary(Subset, right, left, span),
            Range | RangeOpenLow | RangeOpenHigh | RangeOpenBoth => {
                let (low, high) = (self.range_end(left)?, self.range_end(right)?);
                Ok(range(op, low, high, span))
            }
            WeakEq | WeakNe | WeakAdd | WeakSub | WeakMul | WeakFloatDiv | WeakDiv => {
                self.unsupported(span, "option types")
            }
            Default => self.unsupported(span, "`default` expressions"),
            _ => {
                let operands = vec![self.expr(left)?, self.expr(right)?];
                self.apply(op.symbol(), operands, span)
            }
        }
    }

    /// One end of a range. An infinite one is the furthest integer.
    pub(super) fn range_end(&mut self, end: &ast::Expr) -> Result<Expr> {
        let span = end.span;
        match &end.kind {
            Ast::Infinity => return Ok(Expr::integer(i64::MAX, span)),
            Ast::Unary {
                op: UnaryOp::Minus,
                operand,
            } if operand.kind == Ast::Infinity => return Ok(Expr::integer(i64::MIN, span)),
            _ => {}
        }
        let end = self.expr(end)?;
        if end.ty.is(Scalar::Float) {
            return self.unsupported(span, "ranges of floats and float variables");
        }
        if end.ty.is(Scalar::VarInt) {
            return self.unsupported(span, "ranges with a variable end and set variables");
        }
        self.coerce_to(end, Scalar::Int)
    }
}

/// `low..high`, less the ends that the range operator `op` leaves out.
pub(super) fn range(op: BinaryOp, low: Expr, high: Expr, span: Span) -> Expr {
    let moved = |end: Expr, is_open: bool, step: Op| {
        if !is_open {
            return end;
        }
        let members = end.ty.members;
        Expr::op(step, [end, Expr::integer(1, span)], span).in_enum(members)
    };
    let both = op == BinaryOp::RangeOpenBoth;
    let low = moved(low, both || op == BinaryOp::RangeOpenLow, Op::Add);
    let high = moved(high, both || op == BinaryOp::RangeOpenHigh, Op::Sub);
    Expr::op(Op::Range, [low, high], span)
}

/// `/\`, `\/` or `->` of two Booleans. A fixed left side that settles it skips the right one.
pub(super) fn connect(op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
    if left.ty.is_var() {
        let op = match op {
            BinaryOp::And => Op::VarAnd,
            BinaryOp::Or => Op::VarOr,
            _ => Op::VarImplies,
        };
        return Expr::op(op, [left, to_var(right)], span);
    }
    if right.ty.is_var() {
        let settled = to_var(Expr::boolean(op != BinaryOp::And, span));
        return match op {
            BinaryOp::Or => Expr::choice(left, settled, right, span),
            _ => Expr::choice(left, right, settled, span),
        };
    }
    let kind = match op {
        BinaryOp::And => ExprKind::And(Box::new(left), Box::new(right)),
        BinaryOp::Or => ExprKind::Or(Box::new(left), Box::new(right)),
        _ => ExprKind::Or(Box::new(left.negated()), Box::new(right)),
    };
    Expr::new(kind, Type::of(Scalar::Bool), span)
}
