//! Instantiates a function once for each list of argument types, and once more for the root.
//!
//! A fixed argument stays fixed inside the body, even where the parameter is declared `var`. An
//! instance that is called while its body is being lowered keeps its declared result type.

use std::collections::HashMap;

use multitac_syntax::Span;
use multitac_syntax::ast::{self, BaseType, ExprKind as Ast, FunctionKind, TypeInst};

use super::coerce::{convert, cost, to_var};
use super::declared::{Declared, has_any_rank, written_scalar};
use super::items::has_annotation;
use super::lets::are_conditional;
use super::{Lowerer, Mode, Result};
use crate::plan::{Effects, Expr, ExprKind, Function, FunctionId, LocalId, Scalar, Stmt, Type};

/// The cost of matching a type variable, so that an overload with a written type is preferred.
const GENERIC_COST: u32 = 1;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    /// The span of the function's name, which tells overloads apart.
    function: Span,
    arguments: Vec<Type>,
    is_root: bool,
}

#[derive(Clone, Default)]
pub(super) struct Instances {
    known: HashMap<Signature, FunctionId>,
    /// Those whose bodies are being lowered, outermost first, with how many globals were too.
    open: Vec<(FunctionId, usize)>,
    /// Those that promise to be total, so that their local variables suit any context.
    pub total: Vec<FunctionId>,
}

impl Instances {
    pub fn is_outside_functions(&self) -> bool {
        self.open.is_empty()
    }
}

/// The element type that `argument` takes on as the parameter `written`.
fn parameter_scalar(written: &TypeInst, argument: &Expr) -> Option<Scalar> {
    let listed = !written.indices.is_empty() && !argument.ty.is_array();
    let own = if listed {
        Scalar::Int
    } else {
        argument.ty.scalar
    };
    let scalar = written_scalar(written).unwrap_or(own.par());
    match (argument.ty.is_var(), written.inst) {
        (false, _) => Some(scalar),
        (true, ast::Inst::Par) => None,
        (true, _) => scalar.var(),
    }
}

fn argument_cost(written: &TypeInst, argument: &Expr) -> Option<u32> {
    let is_generic = matches!(written.base, BaseType::Variable(_) | BaseType::Inferred);
    let is_array = !written.indices.is_empty();
    let rank = argument.ty.dimensions.len().max(is_array.into());
    if (rank != written.indices.len() && !has_any_rank(written))
        || (written_scalar(written).is_none() && !is_generic)
    {
        return None;
    }
    let conversion = cost(argument, parameter_scalar(written, argument)?, is_array)?;
    let is_widened = written.inst != ast::Inst::Par && !argument.ty.is_var();
    let is_open = written_scalar(written).is_none() || written.is_optional;
    Some(conversion + u32::from(is_widened) + GENERIC_COST * u32::from(is_open))
}

impl Lowerer<'_> {
    /// How far `arguments` are from what `function` takes, if it can take them.
    pub(super) fn call_cost(&self, function: &ast::Function, arguments: &[Expr]) -> Option<u32> {
        if function.parameters.len() != arguments.len() {
            return None;
        }
        let pairs = function.parameters.iter().zip(arguments);
        let costs = pairs.map(|(parameter, argument)| argument_cost(&parameter.ty, argument));
        costs.sum()
    }

    /// Calls a function for which the arguments' [cost](Self::call_cost) is known.
    pub(super) fn call_function(
        &mut self,
        function: &ast::Function,
        arguments: Vec<Expr>,
        is_root: bool,
        span: Span,
    ) -> Result<Expr> {
        let pairs = function.parameters.iter().zip(arguments);
        let arguments: Vec<Expr> = pairs
            .map(|(parameter, argument)| {
                let scalar = parameter_scalar(&parameter.ty, &argument);
                let scalar = scalar.unwrap_or(argument.ty.scalar);
                convert(argument, scalar, !parameter.ty.indices.is_empty())
            })
            .collect();
        let signature = Signature {
            function: function.name.span,
            arguments: arguments.iter().map(|value| value.ty.clone()).collect(),
            is_root: is_root && function.kind == FunctionKind::Predicate,
        };
        let id = match self.instances.known.get(&signature) {
            Some(&id) => self.reuse(id, span)?,
            None => self.instantiate(function, signature).map_err(|error| {
                // The prelude's text would mean nothing to the model's author.
                match error.span() {
                    Some(inner) if inner.file == self.program.prelude => {
                        let message = format!("in `{}`: {}", function.name.name, error.message());
                        self.sources.error(span, message)
                    }
                    _ => error,
                }
            })?,
        };
        let callee = &self.code.functions[id.0];
        let mut call = Expr::new(ExprKind::Call(id, arguments), callee.body.ty.clone(), span);
        call.effects = call.effects | callee.body.effects;
        Ok(call)
    }

    fn reuse(&mut self, id: FunctionId, span: Span) -> Result<FunctionId> {
        let open = &self.instances.open;
        let Some(start) = open.iter().position(|&(other, _)| other == id) else {
            return Ok(id);
        };
        if let Some(global) = self.pending_globals.get(open[start].1) {
            return self.error(span, format!("`{global}` is defined in terms of itself"));
        }
        for (caller, _) in &open[start..] {
            self.code.functions[caller.0].is_recursive = true;
        }
        Ok(id)
    }

    fn instantiate(
        &mut self,
        function: &ast::Function,
        signature: Signature,
    ) -> Result<FunctionId> {
        let (id, locals) = self.in_new_frame(|this| {
            let mut statements = Vec::new();
            let parameters = this.parameters(function, &signature.arguments, &mut statements)?;
            let result = this.declared_result(function, &signature)?;
            let id = this.open_instance(function, parameters, result.as_ref());
            let is_root = signature.is_root;
            this.instances.known.insert(signature, id);
            let body = this.function_body(function, id, result, is_root, statements)?;
            this.instances.open.pop();
            let instance = &mut this.code.functions[id.0];
            let assumed = std::mem::replace(&mut instance.body, body).effects;
            if instance.is_recursive {
                instance.body.effects = instance.body.effects | assumed;
            }
            Ok(id)
        })?;
        self.code.functions[id.0].locals = locals;
        Ok(id)
    }

    fn parameters(
        &mut self,
        function: &ast::Function,
        arguments: &[Type],
        checks: &mut Vec<Stmt>,
    ) -> Result<Vec<LocalId>> {
        let mut parameters = Vec::new();
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            self.bind_type_variables(&parameter.ty, argument);
            let declared = self.declared(&parameter.ty, Some(argument))?;
            let mut ty = declared.ty.with_scalar(argument.scalar);
            if has_any_rank(&parameter.ty) {
                ty.dimensions.clone_from(&argument.dimensions);
            }
            let local = self.declare(&parameter.name.name, ty);
            self.check_local(local, declared, parameter.span, checks);
            parameters.push(local);
        }
        Ok(parameters)
    }

    fn bind_type_variables(&mut self, written: &TypeInst, argument: &Type) {
        let bindings = &mut self.frame.type_variables;
        if let BaseType::Variable(name) = &written.base {
            bindings.push((name.clone(), argument.element()));
        }
        for (index, &members) in written.indices.iter().zip(&argument.dimensions) {
            if let BaseType::Variable(name) = &index.ty.base {
                let bound = match has_any_rank(written) {
                    true => argument.clone(),
                    false => Type::of(Scalar::Int).in_enum(members),
                };
                bindings.push((name.clone(), bound));
            }
        }
    }

    /// The declared result, unless it is `any` and so is left to the body.
    fn declared_result(
        &mut self,
        function: &ast::Function,
        signature: &Signature,
    ) -> Result<Option<Declared>> {
        let scalar = match &function.kind {
            _ if signature.is_root => Scalar::Unit,
            FunctionKind::Predicate if self.mode != Mode::Output => Scalar::VarBool,
            FunctionKind::Predicate | FunctionKind::Test => Scalar::Bool,
            FunctionKind::Function(written) if written.inst == ast::Inst::Any => return Ok(None),
            FunctionKind::Function(written) => return self.declared(written, None).map(Some),
            FunctionKind::Annotation => {
                return self.unsupported(function.name.span, "annotations as values");
            }
        };
        Ok(Some(Declared {
            ty: Type::of(scalar),
            index_sets: Vec::new(),
            domain: None,
        }))
    }

    /// Adds an instance whose stand-in for a body tells recursive calls what to assume.
    fn open_instance(
        &mut self,
        function: &ast::Function,
        parameters: Vec<LocalId>,
        result: Option<&Declared>,
    ) -> FunctionId {
        let span = function.name.span;
        let ty = result.map_or(Type::of(Scalar::Unit), |result| result.ty.clone());
        let is_var_local = |local: &LocalId| self.code.locals[local.0].ty.is_var();
        let is_variable = ty.is_var() || ty.is(Scalar::Unit) || parameters.iter().any(is_var_local);
        let mut body = Expr::unit(Vec::new(), span).retyped(ty);
        body.effects = Effects {
            builds: self.mode != Mode::Output,
            fails: true,
            undefined: !body.is_boolean(),
            conditional: is_variable && !body.is_boolean(),
        };
        let id = FunctionId(self.code.functions.len());
        self.code.functions.push(Function {
            name: function.name.name.clone(),
            parameters,
            locals: Vec::new(),
            body,
            is_recursive: false,
            span,
        });
        self.instances.open.push((id, self.pending_globals.len()));
        id
    }

    fn function_body(
        &mut self,
        function: &ast::Function,
        id: FunctionId,
        result: Option<Declared>,
        is_root: bool,
        mut statements: Vec<Stmt>,
    ) -> Result<Expr> {
        let Some(body) = &function.body else {
            return self.error(function.name.span, "this function has no body");
        };
        let span = body.span;
        if is_root {
            self.constrain(body, &mut statements)?;
            return Ok(Expr::unit(statements, span));
        }
        let is_total =
            ["promise_total", "total"].map(|name| has_annotation(&function.annotations, name));
        let value = match &body.kind {
            Ast::Let { items, body } if is_total.contains(&true) && self.mode == Mode::Model => {
                self.instances.total.push(id);
                self.let_expr(items, body, true, span)?
            }
            _ => self.expr(body)?,
        };
        let is_recursive = self.code.functions[id.0].is_recursive;
        let value = match result {
            Some(result) => self.checked_result(value, result, is_recursive, &mut statements)?,
            None if is_recursive => {
                return self.unsupported(span, "recursive functions that return `any`");
            }
            None if are_conditional(&statements) => to_var(value),
            None => value,
        };
        let body = Expr::block(statements, value, span);
        Ok(if body.is_boolean() {
            body.caught()
        } else {
            body
        })
    }

    fn checked_result(
        &mut self,
        value: Expr,
        mut result: Declared,
        is_recursive: bool,
        statements: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let is_conditional = value.effects.conditional || are_conditional(statements);
        if !value.ty.is_var() && !is_conditional && !is_recursive {
            result.ty = result.ty.par();
        }
        let value = self.coerce(value, &result.ty)?.retyped(result.ty.clone());
        if result.domain.is_none() && result.index_sets.iter().all(Option::is_none) {
            return Ok(value);
        }
        let span = value.span;
        let local = self.temporary("result", result.ty.clone());
        statements.push(Stmt::Let(local, value));
        self.check_local(local, result, span, statements);
        Ok(self.local(local, span))
    }
}
