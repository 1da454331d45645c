//! Runs a Plan on data: its declarations in order, then its constraints, goal and search.

use std::sync::Arc;

use multitac_solver::runtime::{self, Declared, Graph, Loader, Result};
use multitac_solver::{Bool, BuildError, Builder, Family, Int, Problem};
use multitac_syntax::{Array, Data, Diagnostic, Dimension, EnumType, IntSet, Shape};

use super::Instance;
use crate::interpret::{Held, Interpreter, Receivers, Slots, Value};
use crate::plan::{Declaration, Expr, GlobalId, Goal, Plan, Role, Scalar};

struct Run<'a> {
    plan: &'a Plan,
    on: Receivers<'a>,
    loader: Loader<'a>,
    slots: Slots,
    globals: Vec<Value>,
    enums: Vec<EnumType>,
    shapes: Vec<Shape>,
}

pub fn build(
    plan: &Arc<Plan>,
    data: &Data,
    distinguishing: &[GlobalId],
) -> std::result::Result<Instance, Diagnostic> {
    let (builder, nothing) = (Builder::new(), Problem::default());
    let graph = Graph::new(&nothing);
    let report = |error: runtime::Error| match builder.error() {
        // Whatever followed the builder's own error may be no more than its consequence.
        Some(earlier) => locate(plan, &earlier),
        None => error.into_diagnostic(&plan.sources),
    };
    let mut run = Run {
        plan,
        on: Receivers {
            builder: &builder,
            graph: &graph,
        },
        loader: Loader::new(data, &plan.sources, |name| plan.declares(name)).map_err(report)?,
        slots: Slots::new(&plan.code),
        globals: Vec::new(),
        enums: Vec::new(),
        shapes: Vec::new(),
    };
    run.everything(distinguishing).map_err(report)?;
    let Run {
        loader,
        globals,
        enums,
        shapes,
        ..
    } = run;
    Ok(Instance {
        plan: Arc::clone(plan),
        known: loader.finish(),
        problem: builder.finish().map_err(|error| locate(plan, &error))?,
        globals,
        enums,
        shapes,
    })
}

fn locate(plan: &Plan, error: &BuildError) -> Diagnostic {
    match plan.family_span(error.family) {
        Some(span) => plan.sources.error(span, error.to_string()),
        None => Diagnostic::new(error.to_string()),
    }
}

/// Evaluates `$body` with `$T` naming the Rust type of the parameter `$declaration`.
macro_rules! with_parameter_type {
    ($declaration:expr, $T:ident => $body:expr) => {
        with_parameter_type!(@each $declaration, $T, $body;
            Bool bool, Int i64, Float f64, String String, Set IntSet)
    };
    (@each $declaration:expr, $T:ident, $body:expr; $($scalar:ident $rust:ty),+) => {
        match ($declaration.ty.scalar, $declaration.ty.is_array()) {
            $((Scalar::$scalar, false) => {
                type $T = $rust;
                Value::from($body)
            }
            (Scalar::$scalar, true) => {
                type $T = Array<$rust>;
                Value::from($body)
            })+
            (other, _) => unreachable!("no parameter is a {other:?}"),
        }
    };
}

impl Run<'_> {
    fn interpreter(&mut self) -> Interpreter<'_> {
        let (code, slots) = (&self.plan.code, &mut self.slots);
        Interpreter::new(code, &self.globals, &self.enums, self.on, slots)
    }

    fn everything(&mut self, distinguishing: &[GlobalId]) -> Result<()> {
        let (plan, builder) = (self.plan, self.on.builder);
        for (position, declaration) in plan.declarations.iter().enumerate() {
            builder.family(plan.declaration_family(GlobalId(position)));
            let declared = self.declared(declaration)?;
            let value = self.load(declaration, &declared)?;
            self.globals.push(value);
            self.shapes.push(declared.shape);
        }
        let mut interpreter = self.interpreter();
        for (position, item) in plan.constraints.iter().enumerate() {
            let family = plan.constraint_family(position);
            runtime::constraint(builder, family, || interpreter.run(&item.body))?;
        }
        runtime::constraint(builder, Family::default(), || {
            match &plan.goal {
                Goal::Satisfy => {}
                Goal::Minimize(objective) => {
                    builder.minimize(interpreter.eval_as::<Int>(objective)?)
                }
                Goal::Maximize(objective) => {
                    builder.maximize(interpreter.eval_as::<Int>(objective)?)
                }
            }
            Ok(())
        })?;
        // An annotation that is undefined is cut short, which changes no answer.
        runtime::catch(interpreter.run(&plan.search).map(|()| true))?;
        for id in distinguishing {
            match &self.globals[id.0] {
                Value::VarInt(handle) => runtime::distinguish_by(builder, &[*handle]),
                Value::VarBool(handle) => runtime::distinguish_by(builder, &[*handle]),
                Value::VarInts(handles) => runtime::distinguish_by(builder, handles.as_slice()),
                Value::VarBools(handles) => runtime::distinguish_by(builder, handles.as_slice()),
                _ => {}
            }
        }
        Ok(())
    }

    fn set(&mut self, set: &Option<Expr>) -> Result<Option<IntSet>> {
        let evaluate = |set| self.interpreter().eval_as(set);
        set.as_ref().map(evaluate).transpose()
    }

    fn declared<'d>(&mut self, declaration: &'d Declaration) -> Result<Declared<'d>> {
        use multitac_syntax::Scalar as Element;
        let ty = &declaration.ty;
        let mut dimensions = Vec::new();
        for (index_set, labels) in declaration.index_sets.iter().zip(&ty.dimensions) {
            dimensions.push(Dimension {
                index_set: self.set(index_set)?,
                labels: labels.map(|id| self.enums[id.0].clone()),
            });
        }
        // An enum's own declaration comes before its members are known.
        let scalar = match (
            ty.scalar.par(),
            ty.members.and_then(|id| self.enums.get(id.0)),
        ) {
            (_, Some(members)) => Element::Enum(members.clone()),
            (Scalar::Bool, _) => Element::Bool,
            (Scalar::Float, _) => Element::Float,
            (Scalar::String, _) => Element::String,
            _ => Element::Int,
        };
        Ok(Declared {
            name: &declaration.name,
            span: declaration.span,
            shape: Shape {
                dimensions,
                is_set: ty.scalar == Scalar::Set,
                scalar,
            },
            domain: self.set(&declaration.domain)?,
        })
    }

    fn load(&mut self, declaration: &Declaration, declared: &Declared) -> Result<Value> {
        Ok(match (&declaration.role, declaration.ty.scalar) {
            (Role::Enum(id), _) => {
                let (name, span) = (declared.name, declared.span);
                let members = match &self.plan.enums[id.0].members {
                    Some(names) => self.loader.defined_enum(EnumType::new(name, names), span)?,
                    None => self.loader.input_enum(name, span)?,
                };
                let positions = members.as_set();
                self.enums.push(members);
                positions.into()
            }
            (_, Scalar::VarInt) => self.variable::<Int>(declaration, declared)?,
            (_, Scalar::VarBool) => self.variable::<Bool>(declaration, declared)?,
            (Role::Defined(definition), _) => {
                let value = self.interpreter().eval(definition)?;
                with_parameter_type!(declaration, T => self.loader.defined(declared, value.get::<T>())?)
            }
            _ => with_parameter_type!(declaration, T => self.loader.input::<T>(declared)?),
        })
    }

    fn variable<T>(&mut self, declaration: &Declaration, declared: &Declared) -> Result<Value>
    where
        T: Held + runtime::Handle,
        Array<T>: Held,
    {
        let builder = self.on.builder;
        Ok(match (&declaration.role, declaration.ty.is_array()) {
            (Role::Defined(definition), false) => {
                let defined = self.interpreter().eval_as::<T>(definition);
                self.loader
                    .defined_variable(builder, declared, defined)?
                    .into()
            }
            (Role::Defined(definition), true) => {
                let defined = self.interpreter().eval_as::<Array<T>>(definition);
                self.loader
                    .defined_variables(builder, declared, defined)?
                    .into()
            }
            (_, false) => self.loader.decision::<T>(builder, declared)?.into(),
            (_, true) => self.loader.decisions::<T>(builder, declared)?.into(),
        })
    }
}
