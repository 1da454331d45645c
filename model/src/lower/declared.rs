//! Declared types, and the checks that their index sets and domains stand for.

use multitac_syntax::Span;
use multitac_syntax::ast::{self, BaseType, TypeInst};

use super::{Lowerer, Mode, Result};
use crate::plan::{Clause, Expr, ExprKind, LocalId, Op, Scalar, Stmt, Type};

pub(super) struct Declared {
    pub ty: Type,
    pub index_sets: Vec<Option<Expr>>,
    pub domain: Option<Expr>,
}

/// Whether the only index is a `$T`, which stands for any number of dimensions.
pub(super) fn has_any_rank(declared: &TypeInst) -> bool {
    match &declared.indices[..] {
        [index] => matches!(&index.ty.base, BaseType::Variable(name) if !name.starts_with("$$")),
        _ => false,
    }
}

/// The fixed element type that is written, unless it is left to a value or is not supported.
pub(super) fn written_scalar(declared: &TypeInst) -> Option<Scalar> {
    match &declared.base {
        _ if declared.is_set => Some(Scalar::Set),
        BaseType::Bool => Some(Scalar::Bool),
        BaseType::Int | BaseType::Domain(_) => Some(Scalar::Int),
        BaseType::Variable(name) if name.starts_with("$$") => Some(Scalar::Int),
        BaseType::Float => Some(Scalar::Float),
        BaseType::String => Some(Scalar::String),
        _ => None,
    }
}

impl Lowerer<'_> {
    /// Lowers a written type. `value`, the type of the definition, fills in what is left open.
    pub(super) fn declared(
        &mut self,
        written: &TypeInst,
        value: Option<&Type>,
    ) -> Result<Declared> {
        self.refuse_unsupported_type(written)?;
        let (element, domain) = self.declared_element(written, value)?;
        let mut dimensions = Vec::new();
        let mut index_sets = Vec::new();
        for (position, index) in written.indices.iter().enumerate() {
            let mut index_set = None;
            match &index.ty.base {
                _ if index.binder.is_some() => {
                    return self.unsupported(index.ty.span, "named indices in a type");
                }
                BaseType::Int => dimensions.push(None),
                BaseType::Inferred => {
                    let given = value.and_then(|ty| ty.dimensions.get(position));
                    dimensions.push(given.copied().flatten());
                }
                BaseType::Variable(name) => {
                    let bound = self.type_variable(name, index.ty.span)?;
                    match bound.is_array() {
                        true => dimensions.extend(&bound.dimensions),
                        false => dimensions.push(bound.members),
                    }
                }
                BaseType::Domain(set) => {
                    let set = self.expr_of(set, Scalar::Set)?;
                    dimensions.push(set.ty.members);
                    index_set = Some(set);
                }
                _ => return self.error(index.ty.span, "an index set holds integers or an enum"),
            }
            index_sets.push(index_set);
        }
        if written.indices.is_empty() && written.base == BaseType::Inferred {
            dimensions = value.map(|ty| ty.dimensions.clone()).unwrap_or_default();
        }
        index_sets.resize(dimensions.len(), None);
        Ok(Declared {
            ty: element.indexed_by(dimensions),
            index_sets,
            domain,
        })
    }

    fn refuse_unsupported_type(&self, written: &TypeInst) -> Result<()> {
        let is_var = written.inst == ast::Inst::Var && self.mode != Mode::Output;
        let features = match &written.base {
            _ if written.is_optional => "option types",
            _ if written.is_set && is_var => "set variables",
            _ if written.cardinality.is_some() => "cardinalities in set types",
            BaseType::Float if is_var => "float variables",
            BaseType::Bool | BaseType::Float if written.is_set => "sets of Booleans or floats",
            BaseType::Annotation => "annotations as values",
            BaseType::Tuple(_) | BaseType::Record(_) | BaseType::Concat(_) => "tuples and records",
            BaseType::Array(_) => "arrays of arrays",
            _ => return Ok(()),
        };
        self.unsupported(written.span, features)
    }

    fn declared_element(
        &mut self,
        written: &TypeInst,
        value: Option<&Type>,
    ) -> Result<(Type, Option<Expr>)> {
        let mut domain = None;
        let mut ty = match (&written.base, value) {
            (BaseType::Domain(set), _) => {
                let set = domain.insert(self.expr_of(set, Scalar::Set)?);
                set.ty.element()
            }
            (BaseType::Variable(name), _) => self.type_variable(name, written.span)?.element(),
            (BaseType::Inferred, Some(value)) => value.element(),
            (BaseType::Inferred, None) => {
                return self.error(written.span, "`any` needs a value to take its type from");
            }
            _ => Type::of(Scalar::Int),
        };
        ty.scalar = written_scalar(written).unwrap_or(ty.scalar.par());
        let is_var = match written.inst {
            ast::Inst::Par => false,
            ast::Inst::Var => self.mode != Mode::Output,
            ast::Inst::Any => value.is_some_and(Type::is_var),
        };
        if is_var {
            match ty.scalar.var() {
                Some(scalar) => ty.scalar = scalar,
                // A fixed float or set may stand where `var $T` is written.
                None if written_scalar(written).is_none() => {}
                None => return self.error(written.span, "this type has no variables"),
            }
        }
        Ok((ty, domain))
    }

    fn type_variable(&self, name: &str, span: Span) -> Result<&Type> {
        let mut bindings = self.frame.type_variables.iter();
        match bindings.find(|(bound, _)| bound == name) {
            Some((_, ty)) => Ok(ty),
            None => self.error(span, format!("no parameter says what `{name}` stands for")),
        }
    }

    /// Checks that a variable without a definition has every index set and finite bounds.
    pub(super) fn check_bounded(&self, declared: &Declared, span: Span) -> Result<()> {
        if declared.index_sets.iter().any(Option::is_none) {
            return self.error(span, "an array of variables needs its index sets");
        }
        let mut is_bounded = declared.ty.scalar == Scalar::VarBool || declared.domain.is_some();
        if let Some(domain) = &declared.domain {
            domain.walk(&mut |part| {
                is_bounded &= !matches!(part.kind, ExprKind::Int(i64::MIN | i64::MAX));
            });
        }
        if !is_bounded {
            return self.unsupported(span, "unbounded integer variables without a definition");
        }
        Ok(())
    }

    /// Checks a local against its declaration. A value outside the domain is undefined.
    pub(super) fn check_local(
        &mut self,
        local: LocalId,
        declared: Declared,
        span: Span,
        statements: &mut Vec<Stmt>,
    ) {
        let value = self.local(local, span);
        for (dimension, index_set) in (0..).zip(declared.index_sets) {
            if let Some(index_set) = index_set {
                let arguments = [value.clone(), Expr::integer(dimension, span), index_set];
                statements.push(Stmt::Do(Expr::op(Op::CheckIndexSet, arguments, span)));
            }
        }
        let Some(domain) = declared.domain else {
            return;
        };
        if !value.ty.is_array() {
            statements.push(membership(value, domain, span));
            return;
        }
        let domain = self.share("domain", domain, statements);
        let element = self.temporary("element", value.ty.element());
        statements.push(Stmt::For {
            clauses: vec![Clause::For(element, value)],
            body: vec![membership(self.local(element, span), domain, span)],
        });
    }
}

fn membership(value: Expr, domain: Expr, span: Span) -> Stmt {
    let test = match value.ty.scalar {
        Scalar::VarInt => return Stmt::Do(Expr::op(Op::AssumeDomain, [value, domain], span)),
        Scalar::Set => Op::Subset,
        _ => Op::In,
    };
    let holds = Expr::op(test, [value, domain], span);
    Stmt::Do(Expr::op(Op::Defined, [holds], span))
}
