//! `let` expressions. Their constraints and domains join the enclosing Boolean context.

use multitac_syntax::Span;
use multitac_syntax::ast::{self, LetItem};

use super::coerce::to_var;
use super::{Lowerer, Mode, Result};
use crate::plan::{Expr, LocalId, Op, Scalar, Stmt};

/// Whether the statements leave it to the search whether what follows them is defined. A fixed
/// value after them must become variable, so that a context of variables forms around it.
pub(super) fn are_conditional(statements: &[Stmt]) -> bool {
    let mut is_conditional = false;
    for statement in statements {
        statement.for_each_expr(&mut |part| is_conditional |= part.effects.conditional);
    }
    is_conditional
}

impl Lowerer<'_> {
    /// `is_root` says that the constraints hold whatever the context.
    pub(super) fn let_expr(
        &mut self,
        items: &[LetItem],
        body: &ast::Expr,
        is_root: bool,
        span: Span,
    ) -> Result<Expr> {
        self.scoped(|this| {
            let mut statements = Vec::new();
            this.let_items(items, is_root, &mut statements)?;
            let mut body = this.expr(body)?;
            if are_conditional(&statements) {
                body = to_var(body);
            }
            Ok(Expr::block(statements, body, span))
        })
    }

    /// Lowers the items of a `let`, and leaves their names in scope.
    pub(super) fn let_items(
        &mut self,
        items: &[LetItem],
        is_root: bool,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        for item in items {
            match item {
                LetItem::Declaration(declaration) => {
                    self.let_declaration(declaration, statements)?
                }
                LetItem::Constraint(condition) if is_root => {
                    self.constrain(condition, statements)?
                }
                LetItem::Constraint(condition) => {
                    let condition = self.boolean(condition)?.uncaught();
                    let span = condition.span;
                    let op = if condition.ty.is_var() {
                        Op::Assume
                    } else {
                        Op::Defined
                    };
                    statements.push(Stmt::Do(Expr::op(op, [condition], span)));
                }
            }
        }
        Ok(())
    }

    fn let_declaration(
        &mut self,
        declaration: &ast::Declaration,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Some(value) = &declaration.value else {
            let (local, variable) = self.free_variable(declaration)?;
            statements.push(Stmt::Let(local, variable));
            return Ok(());
        };
        let value = self.expr(value)?;
        let declared = self.declared(&declaration.ty, Some(&value.ty))?;
        let value = self.coerce(value, &declared.ty)?;
        let local = self.declare(&declaration.name.name, declared.ty.clone());
        statements.push(Stmt::Let(local, value));
        self.check_local(local, declared, declaration.span, statements);
        Ok(())
    }

    fn free_variable(&mut self, declaration: &ast::Declaration) -> Result<(LocalId, Expr)> {
        let (name, span) = (&declaration.name.name, declaration.span);
        let declared = self.declared(&declaration.ty, None)?;
        if !declared.ty.is_var() || self.mode != Mode::Model {
            return self.error(span, format!("`{name}` needs a value here"));
        }
        self.check_bounded(&declared, span)?;
        let index_sets = declared.index_sets.into_iter().flatten().collect();
        let index_sets = Expr::list(Scalar::Set, index_sets, span);
        let variable = match (declared.domain, declared.ty.is_array()) {
            (Some(domain), false) => Expr::op(Op::NewInt, [domain], span),
            (Some(domain), true) => Expr::op(Op::NewInts, [index_sets, domain], span),
            (None, false) => Expr::op(Op::NewBool, [], span),
            (None, true) => Expr::op(Op::NewBools, [index_sets], span),
        };
        let local = self.declare(name, declared.ty.clone());
        Ok((local, variable.retyped(declared.ty)))
    }
}
