//! Generators, comprehensions, and the calls that fold one: `forall`, `sum` and their kin.
//!
//! The fixed conjuncts of a `where` prune the loops. The variable ones cannot, so they form a
//! filter, under which the aggregate's neutral value stands in for the body.

use multitac_syntax::Span;
use multitac_syntax::ast::{self, BinaryOp, ExprKind as Ast};

use super::coerce::to_var;
use super::expr::connect;
use super::{Lowerer, Mode, Result};
use crate::plan::{Clause, Expr, ExprKind, Op, Scalar, Type};

#[derive(Default)]
pub(super) struct Loops {
    pub clauses: Vec<Clause>,
    /// The conjunction of the variable conditions.
    pub filter: Option<Expr>,
}

/// The array comprehension that is a call's only argument.
pub(super) fn sole_comprehension(arguments: &[ast::Expr]) -> Option<&ast::Comprehension> {
    match arguments {
        [
            ast::Expr {
                kind: Ast::Comprehension(comprehension),
                ..
            },
        ] if !comprehension.is_set && comprehension.index.is_none() => Some(comprehension),
        _ => None,
    }
}

impl Lowerer<'_> {
    /// Lowers generators, and leaves their names in scope.
    pub(super) fn loops(&mut self, generators: &[ast::Generator]) -> Result<Loops> {
        let mut loops = Loops::default();
        for generator in generators {
            self.bind_generator(generator, &mut loops.clauses)?;
            if let Some(condition) = &generator.condition {
                self.add_condition(condition, &mut loops)?;
            }
        }
        self.narrow_to_neighbours(&mut loops.clauses);
        Ok(loops)
    }

    fn bind_generator(
        &mut self,
        generator: &ast::Generator,
        clauses: &mut Vec<Clause>,
    ) -> Result<()> {
        // Every source is lowered before any of the generator's names can hide another name.
        let sources = generator.names.iter().map(|_| self.expr(&generator.source));
        let sources = sources.collect::<Result<Vec<Expr>>>()?;
        for (name, source) in generator.names.iter().zip(sources) {
            let ty = if generator.is_assignment {
                source.ty.clone()
            } else if source.ty.is_array() {
                source.ty.element()
            } else if source.ty.is(Scalar::Set) {
                source.ty.with_scalar(Scalar::Int)
            } else {
                return self.mismatch(&source, "a set or an array");
            };
            let local = self.declare(&name.name, ty);
            if let Some(superset) = self.superset(&source).cloned() {
                self.supersets.insert(local, superset);
            }
            clauses.push(if generator.is_assignment {
                Clause::Let(local, source)
            } else {
                Clause::For(local, source)
            });
        }
        Ok(())
    }

    fn add_condition(&mut self, condition: &ast::Expr, loops: &mut Loops) -> Result<()> {
        if let Ast::Binary {
            op: BinaryOp::And,
            left,
            right,
        } = &condition.kind
        {
            self.add_condition(left, loops)?;
            return self.add_condition(right, loops);
        }
        let condition = self.boolean(condition)?;
        let span = condition.span;
        if !condition.ty.is_var() {
            loops.clauses.push(Clause::Where(condition));
        } else if let Some(earlier) = loops.filter.take() {
            loops.filter = Some(connect(BinaryOp::And, earlier, condition, span));
        } else {
            loops.filter = Some(condition);
        }
        Ok(())
    }

    fn loops_and_body(&mut self, comprehension: &ast::Comprehension) -> Result<(Loops, Expr)> {
        self.scoped(|this| {
            let loops = this.loops(&comprehension.generators)?;
            Ok((loops, this.element(&comprehension.body)?))
        })
    }

    pub(super) fn comprehension(
        &mut self,
        comprehension: &ast::Comprehension,
        span: Span,
    ) -> Result<Expr> {
        if comprehension.index.is_some() {
            return self.unsupported(span, "comprehensions with indices");
        }
        let (loops, body) = self.loops_and_body(comprehension)?;
        if let Some(filter) = loops.filter {
            return self.refuse_filter(&filter);
        }
        let elements = Expr::comprehension(loops.clauses, body, span);
        if comprehension.is_set {
            return self.set_of(elements);
        }
        Ok(elements)
    }

    fn refuse_filter<T>(&self, filter: &Expr) -> Result<T> {
        let features = "option types and set variables, which this variable `where` calls for,";
        self.unsupported(filter.span, features)
    }

    /// Lowers `name(generators)(body)`, if `name` is one of the aggregates.
    pub(super) fn aggregate(
        &mut self,
        name: &str,
        comprehension: &ast::Comprehension,
        span: Span,
    ) -> Result<Option<Expr>> {
        if !["forall", "exists", "count", "sum", "product", "min", "max"].contains(&name) {
            return Ok(None);
        }
        let (Loops { clauses, filter }, mut body) = self.loops_and_body(comprehension)?;
        if let Some(filter) = filter {
            if name == "min" || name == "max" {
                let extremum = self.filtered_extremum(name, comprehension, clauses, filter, span);
                return extremum.map(Some);
            }
            body = self.filtered_body(name, filter, body, span)?;
        }
        if body.ty.is(Scalar::Bool) && (name == "forall" || name == "exists") {
            let kind = ExprKind::Quantifier {
                is_universal: name == "forall",
                clauses,
                body: Box::new(body),
            };
            return Ok(Some(Expr::new(kind, Type::of(Scalar::Bool), span)));
        }
        if name == "count" || (name == "sum" && body.is_boolean()) {
            let ones = self.as_integer(self.as_boolean(body)?)?;
            let ones = Expr::comprehension(clauses, ones, span);
            return self.apply("sum", vec![ones], span).map(Some);
        }
        let elements = Expr::comprehension(clauses, body, span);
        self.apply(name, vec![elements], span).map(Some)
    }

    fn filtered_body(&mut self, name: &str, filter: Expr, body: Expr, span: Span) -> Result<Expr> {
        match name {
            "forall" => Ok(connect(
                BinaryOp::Implies,
                filter,
                self.as_boolean(body)?,
                span,
            )),
            "product" => self.choose(filter, body, Expr::integer(1, span), span),
            "sum" if !body.is_boolean() => self.choose(filter, body, Expr::integer(0, span), span),
            _ => Ok(connect(BinaryOp::And, filter, self.as_boolean(body)?, span)),
        }
    }

    /// `min` or `max` of the values that pass a variable filter. In a model the result would be
    /// optional; in a rule it is undefined if none passes.
    fn filtered_extremum(
        &mut self,
        name: &str,
        comprehension: &ast::Comprehension,
        clauses: Vec<Clause>,
        filter: Expr,
        span: Span,
    ) -> Result<Expr> {
        if self.mode != Mode::Rule {
            return self.refuse_filter(&filter);
        }
        let present = Expr::comprehension(clauses, filter, span);
        // The values are a second array, whose loops need locals of their own.
        let (loops, body) = self.loops_and_body(comprehension)?;
        let mut value = to_var(self.as_integer(body)?);
        if let Some(filter) = loops.filter {
            value = value.guarded_by(filter);
        }
        let members = value.ty.members;
        let values = Expr::comprehension(loops.clauses, value, span);
        let op = if name == "min" {
            Op::VarMinWhere
        } else {
            Op::VarMaxWhere
        };
        Ok(Expr::op(op, [present, values], span).in_enum(members))
    }
}
