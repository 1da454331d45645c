//! Items, and the comments that belong to them.

use winnow::Parser;
use winnow::combinator::{opt, preceded, separated_pair, terminated};

use super::atom::{annotations, head, string_text};
use super::operator::expression;
use super::types::type_inst;
use super::{
    Input, Parsed, advance, binder, eat, expect, expected, fail, here, identifier, list_until,
    peek, peek_at, previous, since,
};
use crate::Span;
use crate::ast::{
    Declaration, Expr, Function, FunctionKind, Goal, Ident, Item, ItemKind, TypeInst,
};
use crate::lexer::Token;

pub(super) fn items(input: &mut Input) -> Parsed<Vec<Item>> {
    let mut items = Vec::new();
    while peek(input) != Token::End {
        if eat(input, Token::Semicolon) {
            continue;
        }
        let start = here(input);
        items.push(Item {
            kind: item(input)?,
            span: since(start, input),
            comments: Vec::new(),
            trailing_comment: None,
        });
        end_of_item(input)?;
    }
    Ok(items)
}

pub(super) fn end_of_item(input: &mut Input) -> Parsed<()> {
    if peek(input) == Token::End || eat(input, Token::Semicolon) {
        return Ok(());
    }
    let last = previous(input);
    let gap = &input.state.text[last.bytes().end..here(input).bytes().start];
    if gap.contains(['\r', '\n']) {
        return fail(last, "expected `;` after this");
    }
    expected(input, "`;`")
}

fn item(input: &mut Input) -> Parsed<ItemKind> {
    Ok(match peek(input) {
        Token::Include => {
            advance(input);
            if peek(input) != Token::StringLiteral {
                return expected(input, "a file name in double quotes");
            }
            ItemKind::Include(string_text(input)?)
        }
        Token::Enum => ItemKind::Enum {
            name: preceded(Token::Enum, identifier).parse_next(input)?,
            annotations: annotations(input)?,
            definition: definition(input)?,
        },
        Token::Type => ItemKind::TypeAlias {
            name: preceded(Token::Type, identifier).parse_next(input)?,
            annotations: annotations(input)?,
            ty: preceded(expect(Token::EQUALS, "`=`"), type_inst).parse_next(input)?,
        },
        Token::Constraint => {
            let (annotations, condition) = labelled_expression(input)?;
            ItemKind::Constraint {
                annotations,
                condition,
            }
        }
        Token::Output => {
            let (annotations, value) = labelled_expression(input)?;
            ItemKind::Output { annotations, value }
        }
        Token::Solve => ItemKind::Solve {
            annotations: preceded(Token::Solve, annotations).parse_next(input)?,
            goal: goal(input)?,
        },
        Token::Predicate => keyword_function(input, FunctionKind::Predicate)?,
        Token::Test => keyword_function(input, FunctionKind::Test)?,
        Token::Annotation => keyword_function(input, FunctionKind::Annotation)?,
        Token::Ident if peek_at(input, 1) == Token::EQUALS => {
            let (name, value) = assignment(input)?;
            ItemKind::Assignment { name, value }
        }
        _ => {
            let is_function = eat(input, Token::Function);
            let (ty, name) = typed_name(input)?;
            if is_function || peek(input) == Token::LeftParen {
                function(input, FunctionKind::Function(ty), name)?
            } else {
                ItemKind::Declaration(finish_declaration(input, ty, name)?)
            }
        }
    })
}

pub(super) fn assignment(input: &mut Input) -> Parsed<(Ident, Expr)> {
    if peek(input) != Token::Ident {
        return expected(input, "an assignment such as `n = 3;`");
    }
    separated_pair(identifier, expect(Token::EQUALS, "`=`"), expression).parse_next(input)
}

/// A keyword, perhaps `:: label`, and an expression. The label takes no suffix, since the
/// expression may well start with `[`.
pub(super) fn labelled_expression(input: &mut Input) -> Parsed<(Vec<Expr>, Expr)> {
    advance(input);
    let label = opt(preceded(Token::DoubleColon, head)).parse_next(input)?;
    Ok((label.into_iter().collect(), expression(input)?))
}

fn goal(input: &mut Input) -> Parsed<Goal> {
    if eat(input, Token::Satisfy) {
        Ok(Goal::Satisfy)
    } else if eat(input, Token::Minimize) {
        expression(input).map(Goal::Minimize)
    } else if eat(input, Token::Maximize) {
        expression(input).map(Goal::Maximize)
    } else {
        expected(input, "`satisfy`, `minimize` or `maximize`")
    }
}

fn definition(input: &mut Input) -> Parsed<Option<Expr>> {
    opt(preceded(Token::EQUALS, expression)).parse_next(input)
}

fn typed_name(input: &mut Input) -> Parsed<(TypeInst, Ident)> {
    (
        terminated(type_inst, expect(Token::Colon, "`:`")),
        identifier,
    )
        .parse_next(input)
}

pub(super) fn declaration(input: &mut Input) -> Parsed<Declaration> {
    let (ty, name) = typed_name(input)?;
    finish_declaration(input, ty, name)
}

fn finish_declaration(input: &mut Input, ty: TypeInst, name: Ident) -> Parsed<Declaration> {
    Ok(Declaration {
        annotations: annotations(input)?,
        value: definition(input)?,
        span: since(ty.span, input),
        ty,
        name,
    })
}

fn keyword_function(input: &mut Input, kind: FunctionKind) -> Parsed<ItemKind> {
    advance(input);
    let name = identifier(input)?;
    function(input, kind, name)
}

fn function(input: &mut Input, kind: FunctionKind, mut name: Ident) -> Parsed<ItemKind> {
    if super::atom::eat_inverse_of_call(input) {
        name.name.push_str("⁻¹");
    }
    let mut parameters = Vec::new();
    if eat(input, Token::LeftParen) {
        parameters = list_until(input, Token::RightParen, parameter)?;
    }
    // `ann: name` makes the annotations of a call available to the body.
    if eat(input, Token::Ann) {
        return fail(
            previous(input),
            "capturing a call's annotations with `ann:` is not supported",
        );
    }
    Ok(ItemKind::Function(Function {
        kind,
        name,
        parameters,
        annotations: annotations(input)?,
        body: definition(input)?,
    }))
}

fn parameter(input: &mut Input) -> Parsed<Declaration> {
    let ty = type_inst(input)?;
    let name = opt(preceded(Token::Colon, binder)).parse_next(input)?;
    let name = name.unwrap_or_else(|| Ident {
        name: "_".into(),
        span: ty.span,
    });
    finish_declaration(input, ty, name)
}

/// Gives each comment between items to the item that it trails or precedes.
pub(super) fn attach_comments(items: &mut [Item], comments: &[Span], text: &str) {
    for comment in comments {
        let next = items.partition_point(|item| item.span.start < comment.start);
        let lines = comment_lines(&text[comment.bytes()]);
        if let Some(before) = items[..next].last_mut() {
            let Some(gap) = text.get(before.span.bytes().end..comment.bytes().start) else {
                continue;
            };
            if !gap.contains(['\r', '\n']) && before.trailing_comment.is_none() {
                before.trailing_comment = Some(lines.join(" "));
                continue;
            }
        }
        if let Some(item) = items.get_mut(next) {
            item.comments.extend(lines.into_iter().map(String::from));
        }
    }
}

fn comment_lines(comment: &str) -> Vec<&str> {
    let Some(block) = comment
        .strip_prefix("/*")
        .and_then(|rest| rest.strip_suffix("*/"))
    else {
        return vec![comment.trim_start_matches('%').trim()];
    };
    let lines = block
        .lines()
        .map(|line| line.trim().trim_start_matches('*').trim());
    lines.filter(|line| !line.is_empty()).collect()
}
