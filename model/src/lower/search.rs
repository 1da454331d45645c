//! Search annotations. They are advice: one that is unknown, that needs a missing feature or that
//! would constrain the model is dropped, so none can change an answer.

use multitac_syntax::ast::{self, BinaryOp, ExprKind as Ast};

use super::{Lowerer, Result, UNSUPPORTED};
use crate::plan::{Expr, Op, Scalar, Stmt};

/// How many named annotations may lead to one another, which also ends a cycle of them.
const LONGEST_CHAIN: usize = 8;

impl Lowerer<'_> {
    pub(super) fn search_annotations(&mut self, annotations: &[ast::Expr]) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        for annotation in annotations {
            let before = self.clone();
            match self.search(annotation, LONGEST_CHAIN) {
                Ok(steps) if !self.may_constrain(&steps) => statements.extend(steps),
                Err(error) if !error.message().ends_with(UNSUPPORTED) => return Err(error),
                _ => *self = before,
            }
        }
        Ok(statements)
    }

    fn may_constrain(&self, steps: &[Stmt]) -> bool {
        let mut may_constrain = false;
        for step in steps {
            step.for_each_expr(&mut |part| {
                may_constrain |= part.effects.conditional || self.has_free_variable(part);
            });
        }
        may_constrain
    }

    /// Lowers an annotation, or an array of them.
    fn search(&mut self, annotation: &ast::Expr, chain: usize) -> Result<Vec<Stmt>> {
        match &annotation.kind {
            Ast::Call { name, arguments } => match (name.name.as_str(), &arguments[..]) {
                ("seq_search", [steps]) => self.search(steps, chain),
                ("int_search" | "bool_search", [variables, variable, value, ..]) => {
                    let variables = self.expr(variables)?;
                    let variables = self.coerce_to_array(variables, Scalar::VarInt)?;
                    let arguments = [variables, self.choice(variable), self.choice(value)];
                    let branch = Expr::op(Op::Branch, arguments, annotation.span);
                    Ok(vec![Stmt::Do(branch)])
                }
                _ => Ok(Vec::new()),
            },
            Ast::Ident(name) => match self.program.definition(name) {
                Some(definition) if chain > 0 => {
                    let (steps, _) =
                        self.in_new_frame(|this| this.search(definition, chain - 1))?;
                    Ok(steps)
                }
                _ => Ok(Vec::new()),
            },
            Ast::Array(steps) => self.search_sequence(steps, chain),
            Ast::Binary {
                op: BinaryOp::Concat,
                left,
                right,
            } => self.search_sequence([&**left, &**right], chain),
            Ast::Comprehension(comprehension) => self.scoped(|this| {
                let clauses = this.loops(&comprehension.generators)?.clauses;
                let body = this.search(&comprehension.body, chain)?;
                Ok(vec![Stmt::For { clauses, body }])
            }),
            Ast::If {
                branches,
                otherwise,
            } => {
                let mut rest = self.search_sequence(otherwise.as_deref(), chain)?;
                for (condition, then) in branches.iter().rev() {
                    rest = vec![Stmt::If {
                        condition: self.expr_of(condition, Scalar::Bool)?,
                        then: self.search(then, chain)?,
                        otherwise: rest,
                    }];
                }
                Ok(rest)
            }
            _ => Ok(Vec::new()),
        }
    }

    fn search_sequence<'e>(
        &mut self,
        annotations: impl IntoIterator<Item = &'e ast::Expr>,
        chain: usize,
    ) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        for annotation in annotations {
            statements.extend(self.search(annotation, chain)?);
        }
        Ok(statements)
    }

    /// The name of a variable or value choice, which may itself be given a name by the model.
    fn choice(&self, annotation: &ast::Expr) -> Expr {
        let name_of = |expr: &ast::Expr| match &expr.kind {
            Ast::Ident(name) => Some(name.clone()),
            _ => None,
        };
        let name = name_of(annotation).unwrap_or_default();
        let defined = self.program.definition(&name).and_then(name_of);
        Expr::string(&defined.unwrap_or(name), annotation.span)
    }
}
