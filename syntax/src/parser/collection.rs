//! Literals and comprehensions of sets and arrays.

use winnow::Parser;
use winnow::combinator::{opt, preceded, separated};

use super::operator::expression;
use super::{
    Input, Parsed, advance, binder, eat, expect, expected, fail, here, list_until, peek, separator,
    since,
};
use crate::Span;
use crate::ast::{Comprehension, Expr, ExprKind, Generator};
use crate::lexer::Token;

pub(super) fn set(input: &mut Input) -> Parsed<ExprKind> {
    advance(input);
    let mut members = Vec::new();
    while !eat(input, Token::RightBrace) {
        let member = expression(input)?;
        if members.is_empty() && eat(input, Token::Bar) {
            return comprehension(input, Token::RightBrace, None, member);
        }
        members.push(member);
        separator(input, Token::RightBrace)?;
    }
    Ok(ExprKind::Set(members))
}

pub(super) fn array(input: &mut Input) -> Parsed<ExprKind> {
    let start = advance(input);
    let (mut indices, mut elements) = (Vec::new(), Vec::new());
    while !eat(input, Token::RightBracket) {
        let mut element = expression(input)?;
        if eat(input, Token::Colon) {
            if indices.len() != elements.len() {
                return mixed_indices(element.span);
            }
            indices.push(std::mem::replace(&mut element, expression(input)?));
        }
        if elements.is_empty() && eat(input, Token::Bar) {
            return comprehension(input, Token::RightBracket, indices.pop(), element);
        }
        elements.push(element);
        separator(input, Token::RightBracket)?;
    }
    match indices.len() {
        0 => Ok(ExprKind::Array(elements)),
        count if count == 1 || count == elements.len() => {
            Ok(ExprKind::IndexedArray { indices, elements })
        }
        _ => mixed_indices(since(start, input)),
    }
}

fn mixed_indices(span: Span) -> Parsed<ExprKind> {
    fail(
        span,
        "give an index for every element, or for the first alone",
    )
}

fn comprehension(
    input: &mut Input,
    close: Token,
    index: Option<Expr>,
    body: Expr,
) -> Parsed<ExprKind> {
    Ok(ExprKind::Comprehension(Box::new(Comprehension {
        is_set: close == Token::RightBrace,
        index,
        body,
        generators: generators(input, close)?,
    })))
}

/// One or more generators, up to and including `close`.
pub(super) fn generators(input: &mut Input, close: Token) -> Parsed<Vec<Generator>> {
    if peek(input) == close {
        return expected(input, "a generator such as `i in 1..n`");
    }
    let start = here(input);
    let generators = list_until(input, close, generator)?;
    // Each name becomes a loop within the last, so later stages recurse on their number.
    let loops = generators
        .iter()
        .map(|generator| generator.names.len())
        .sum::<usize>();
    if loops > MOST_LOOPS {
        return fail(
            since(start, input),
            format!("a comprehension may have at most {MOST_LOOPS} variables"),
        );
    }
    Ok(generators)
}

const MOST_LOOPS: usize = 64;

fn generator(input: &mut Input) -> Parsed<Generator> {
    let names: Vec<_> = separated(1.., binder, Token::Comma).parse_next(input)?;
    let is_assignment = names.len() == 1 && eat(input, Token::EQUALS);
    if !is_assignment {
        expect(Token::IN, "`in`").parse_next(input)?;
    }
    Ok(Generator {
        names,
        is_assignment,
        source: expression(input)?,
        condition: opt(preceded(Token::Where, expression)).parse_next(input)?,
    })
}

/// One line of a `[| ... |]` literal: expressions followed by colons, then the others.
struct Row {
    labels: Vec<Expr>,
    elements: Vec<Expr>,
    span: Span,
}

fn row(input: &mut Input) -> Parsed<Row> {
    let start = here(input);
    let (mut labels, mut elements) = (Vec::new(), Vec::new());
    loop {
        let entry = expression(input)?;
        if elements.is_empty() && eat(input, Token::Colon) {
            labels.push(entry);
        } else {
            elements.push(entry);
            if peek(input) != Token::RightMatrix {
                separator(input, Token::Bar)?;
            }
        }
        if matches!(peek(input), Token::Bar | Token::RightMatrix) {
            return Ok(Row {
                labels,
                elements,
                span: since(start, input),
            });
        }
    }
}

fn check_width(row: &Row, width: usize) -> Parsed<()> {
    match row.elements.len() {
        length if length == width => Ok(()),
        length => fail(
            row.span,
            format!("this row has {length} elements, but the array has {width} columns"),
        ),
    }
}

pub(super) fn matrix(input: &mut Input) -> Parsed<ExprKind> {
    advance(input);
    if peek(input) == Token::Bar {
        return cube(input);
    }
    let (mut rows, mut row_indices, mut column_indices) = (Vec::new(), Vec::new(), Vec::new());
    let mut width = None;
    while !eat(input, Token::RightMatrix) {
        let row = row(input)?;
        eat(input, Token::Bar);
        if width.is_none() && row.elements.is_empty() {
            width = Some(row.labels.len());
            column_indices = row.labels;
            continue;
        }
        check_width(&row, *width.get_or_insert(row.elements.len()))?;
        row_indices.extend(row.labels);
        rows.push(row.elements);
        if !row_indices.is_empty() && row_indices.len() != rows.len() {
            return fail(row.span, "give one index for every row, or none");
        }
    }
    Ok(ExprKind::Array2d {
        rows,
        row_indices,
        column_indices,
    })
}

fn cube(input: &mut Input) -> Parsed<ExprKind> {
    let planes = list_until(input, Token::RightMatrix, plane)?;
    let height = planes.first().map_or(0, |(rows, _)| rows.len());
    let width = planes
        .iter()
        .flat_map(|(rows, _)| rows)
        .next()
        .map_or(0, |row| row.elements.len());
    let lengths = [planes.len(), height, width];
    let mut elements = Vec::new();
    for (rows, span) in planes {
        if rows.len() != height {
            return fail(
                span,
                format!(
                    "this block has {} rows, but the first has {height}",
                    rows.len()
                ),
            );
        }
        for row in rows {
            check_width(&row, width)?;
            if !row.labels.is_empty() {
                return fail(
                    row.span,
                    "a literal of three dimensions cannot have indices",
                );
            }
            elements.extend(row.elements);
        }
    }
    Ok(ExprKind::Array3d { lengths, elements })
}

/// `| a, b | c, d |`
fn plane(input: &mut Input) -> Parsed<(Vec<Row>, Span)> {
    let start = expect(Token::Bar, "`|`").parse_next(input)?;
    let mut rows = Vec::new();
    if !eat(input, Token::Bar) {
        while !matches!(peek(input), Token::Comma | Token::RightMatrix) {
            rows.push(row(input)?);
            expect(Token::Bar, "`|`").parse_next(input)?;
        }
    }
    Ok((rows, since(start, input)))
}
