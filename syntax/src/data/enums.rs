//! Enums that data defines, and the check that data names the right enum's members.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::eval::Evaluator;
use super::{Assignment, Data, Lookup, json};
use crate::ast::{BinaryOp, Expr, ExprKind};
use crate::{Diagnostic, EnumType, FromValue, IntSet, OpError, Value, ops};

pub(super) fn define(
    data: &Data,
    assignment: &Assignment,
    lookup: &mut Lookup,
) -> Result<EnumType, Diagnostic> {
    let name = assignment.name.as_str();
    let mut members = Vec::new();
    match &assignment.expression {
        Some(Expr {
            kind:
                ExprKind::Call {
                    name: function,
                    arguments,
                },
            span,
        }) if matches!(function.name.as_str(), "anon_enum" | "_") && arguments.len() == 1 => {
            let size = Evaluator::new(data, None, lookup).assigned_value(&arguments[0])?;
            let count = anonymous_count(&size)
                .map_err(|cause| data.sources.error(*span, cause.to_string()))?;
            return Ok(EnumType::anonymous(name, count));
        }
        Some(expression) => listed_members(data, expression, &mut members)?,
        None => {
            let tree = json::tree(&data.sources, assignment.value_span)?;
            members = json_members(&tree).map_err(|cause| data.error(name, cause))?;
        }
    }
    let mut seen = HashSet::new();
    match members.iter().find(|&member| !seen.insert(member)) {
        Some(member) => Err(data.error(name, format!("`{member}` is in the enum `{name}` twice"))),
        None => Ok(EnumType::new(name, members)),
    }
}

fn anonymous_count(size: &Value) -> Result<i64, OpError> {
    match size {
        Value::Set(set) => ops::card(set),
        _ => ops::card(&IntSet::range(1, i64::from_value(size)?)),
    }
}

const CONSTRUCTORS: &str = "enum constructors are not supported";

fn listed_members(
    data: &Data,
    definition: &Expr,
    members: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    match &definition.kind {
        ExprKind::Set(names) | ExprKind::Array(names) => {
            names.iter().try_for_each(|name| match &name.kind {
                ExprKind::Ident(name) => {
                    members.push(name.clone());
                    Ok(())
                }
                _ => Err(data
                    .sources
                    .error(name.span, "an enum's member must be a name")),
            })
        }
        ExprKind::Binary {
            op: BinaryOp::Concat,
            left,
            right,
        } => {
            listed_members(data, left, members)?;
            listed_members(data, right, members)
        }
        ExprKind::Call { .. } => Err(data.sources.error(definition.span, CONSTRUCTORS)),
        _ => Err(data.sources.error(
            definition.span,
            "expected an enum's members, such as `{A, B}`",
        )),
    }
}

fn json_members(definition: &Json) -> Result<Vec<String>, &'static str> {
    const EXPECTED: &str =
        r#"expected an enum's members, such as ["A", "B"] or [{"e": "A"}, {"e": "B"}]"#;
    let list = definition
        .get("set")
        .unwrap_or(definition)
        .as_array()
        .ok_or(EXPECTED)?;
    let name = |member: &Json| match member.get("e").unwrap_or(member) {
        _ if member.get("c").or(member.get("i")).is_some() => Err(CONSTRUCTORS),
        Json::String(name) if name.is_empty() || name.contains(['\'', '\n', '\r', '\0']) => Err(
            "an enum's member needs a name that is not empty and has no apostrophe or line break",
        ),
        Json::String(name) => Ok(name.clone()),
        _ => Err(EXPECTED),
    };
    list.iter().map(name).collect()
}

impl Evaluator<'_, '_> {
    /// Refuses a number, or a member of another enum, that is written where one of `of` belongs.
    /// Values do not carry their enums, so this looks at the syntax.
    pub(super) fn check_members(&mut self, expr: &Expr, of: &EnumType) -> Result<(), Diagnostic> {
        let parts: Vec<&Expr> = match &expr.kind {
            ExprKind::Set(elements)
            | ExprKind::Array(elements)
            | ExprKind::Array3d { elements, .. }
            | ExprKind::IndexedArray { elements, .. } => elements.iter().collect(),
            ExprKind::Array2d { rows, .. } => rows.iter().flatten().collect(),
            ExprKind::Call { name, arguments } if name.name.starts_with("array") => {
                arguments.last().into_iter().collect()
            }
            ExprKind::Binary {
                op: BinaryOp::Range | BinaryOp::Union | BinaryOp::Concat,
                left,
                right,
            } => {
                vec![left, right]
            }
            _ => return self.check_member(expr, of),
        };
        parts
            .into_iter()
            .try_for_each(|part| self.check_members(part, of))
    }

    fn check_member(&mut self, expr: &Expr, of: &EnumType) -> Result<(), Diagnostic> {
        let found = match &expr.kind {
            ExprKind::Ident(name) if of.position(name).is_none() => match self.enum_of(name)? {
                Some(other) if other.name() != of.name() => {
                    format!("`{name}`, a member of `{}`", other.name())
                }
                _ => return Ok(()),
            },
            ExprKind::Int(_) | ExprKind::Bool(_) => "a plain value".into(),
            ExprKind::Anonymous if self.data.literals.get(&expr.span).is_some_and(has_members) => {
                "plain values".into()
            }
            _ => return Ok(()),
        };
        Err(self.data.sources.error(
            expr.span,
            format!("expected a member of `{}`, found {found}", of.name()),
        ))
    }
}

fn has_members(literal: &Value) -> bool {
    match literal {
        Value::Set(set) => !set.is_empty(),
        Value::Array(elements) => elements.iter().any(has_members),
        _ => true,
    }
}
