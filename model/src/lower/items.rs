//! Lowers a whole model: its declarations, constraints, solve item and output.

use std::collections::BTreeSet;

use multitac_syntax::ast::{self, ExprKind as Ast, Item, ItemKind};

use super::globals::is_annotation;
use super::{Lowerer, Mode, Named, Names, Result};
use crate::plan::{
    ConstraintItem, Expr, ExprKind, GlobalId, Goal, Op, OutputPlan, Plan, Role, Scalar, Stmt,
};
use crate::program::Program;

pub fn lower_model(program: &Program) -> Result<(Plan, Names)> {
    let mut lowerer = Lowerer::new(program, &program.sources, Mode::Model);
    lowerer.all_globals()?;
    let constraints = lowerer.constraint_items()?;
    let (goal, search) = lowerer.solve_item()?;
    lowerer.check_polarities(&constraints, &goal)?;
    let code = lowerer.take_code();
    lowerer.mode = Mode::Output;
    let output = lowerer.output_plan()?;
    let annotations = program.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Declaration(declared) if is_annotation(declared) => Some(&declared.name.name),
        _ => None,
    });
    let plan = Plan {
        sources: program.sources.clone(),
        enums: lowerer.enums.into_owned(),
        declarations: lowerer.declarations.into_owned(),
        annotation_names: annotations.cloned().collect(),
        constraints,
        goal,
        search,
        code,
        output,
    };
    Ok((plan, lowerer.names.into_owned()))
}

pub(super) fn has_annotation(annotations: &[ast::Expr], name: &str) -> bool {
    let is_named =
        |annotation: &ast::Expr| matches!(&annotation.kind, Ast::Ident(own) if own == name);
    annotations.iter().any(is_named)
}

pub(super) fn comments(item: &Item) -> Vec<String> {
    let all = item.comments.iter().chain(&item.trailing_comment);
    all.cloned().collect()
}

impl Lowerer<'_> {
    fn constraint_items(&mut self) -> Result<Vec<ConstraintItem>> {
        let mut constraints = Vec::new();
        for item in &self.program.items {
            let ItemKind::Constraint {
                annotations,
                condition,
            } = &item.kind
            else {
                continue;
            };
            let name = annotations.iter().find_map(|label| match &label.kind {
                Ast::String(name) => Some(name.clone()),
                _ => None,
            });
            let mut body = Vec::new();
            self.constrain(condition, &mut body)?;
            constraints.push(ConstraintItem {
                name,
                body,
                span: item.span,
                comments: comments(item),
            });
        }
        Ok(constraints)
    }

    fn solve_item(&mut self) -> Result<(Goal, Vec<Stmt>)> {
        let mut found = None;
        for item in &self.program.items {
            let ItemKind::Solve { annotations, goal } = &item.kind else {
                continue;
            };
            if found.is_some() {
                return self.error(item.span, "a model has only one solve item");
            }
            let goal = match goal {
                ast::Goal::Satisfy => Goal::Satisfy,
                ast::Goal::Minimize(objective) => Goal::Minimize(self.objective(objective)?),
                ast::Goal::Maximize(objective) => Goal::Maximize(self.objective(objective)?),
            };
            found = Some((goal, self.search_annotations(annotations)?));
        }
        Ok(found.unwrap_or((Goal::Satisfy, Vec::new())))
    }

    fn objective(&mut self, objective: &ast::Expr) -> Result<Expr> {
        let objective = self.expr(objective)?;
        if objective.ty.is(Scalar::Float) {
            return self.unsupported(objective.span, "float objectives");
        }
        self.coerce_to(objective, Scalar::VarInt)
    }

    fn output_plan(&mut self) -> Result<OutputPlan> {
        let text = self.output_text()?;
        let code = self.take_code();
        let shown = self.shown_declarations();
        let mut mentioned = BTreeSet::new();
        for body in text.iter().chain(code.functions.iter().map(|f| &f.body)) {
            body.walk(&mut |part| {
                if let ExprKind::Global(id) = part.kind {
                    mentioned.insert(id);
                }
            });
        }
        if text.is_none() {
            mentioned.extend(&shown);
        }
        mentioned.retain(|id| self.declarations[id.0].ty.is_var());
        Ok(OutputPlan {
            shown,
            distinguishing: mentioned.into_iter().collect(),
            text,
            code,
        })
    }

    fn output_text(&mut self) -> Result<Option<Expr>> {
        let mut texts = Vec::new();
        for item in &self.program.items {
            if let ItemKind::Output { value, .. } = &item.kind {
                let value = self.expr(value)?;
                let span = value.span;
                texts.push(if value.ty.is(Scalar::String) {
                    value
                } else {
                    let pieces = self.coerce_to_array(value, Scalar::String)?;
                    Expr::op(Op::ConcatStrings, [pieces], span)
                });
            }
        }
        let [first, _, ..] = &texts[..] else {
            return Ok(texts.pop());
        };
        let span = first.span;
        let texts = Expr::list(Scalar::String, texts, span);
        Ok(Some(Expr::op(Op::ConcatStrings, [texts], span)))
    }

    /// Those marked `add_to_output` if there are any, and else the variables without a definition.
    fn shown_declarations(&self) -> Vec<GlobalId> {
        let (mut requested, mut usual) = (Vec::new(), Vec::new());
        for item in &self.program.items {
            let ItemKind::Declaration(declaration) = &item.kind else {
                continue;
            };
            let Some(&Named::Global(id)) = self.names.get(&declaration.name.name) else {
                continue;
            };
            let is_marked = |name| has_annotation(&declaration.annotations, name);
            let is_decision = matches!(self.declarations[id.0].role, Role::Decision);
            if is_marked("add_to_output") {
                requested.push(id);
            }
            if is_marked("output") || (is_decision && !is_marked("no_output")) {
                usual.push(id);
            }
        }
        if requested.is_empty() {
            usual
        } else {
            requested
        }
    }
}
