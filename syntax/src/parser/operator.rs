//! Prefix and infix operators, by precedence climbing.
//!
//! Every binary operator groups to the left, except that comparisons, `in`, `subset`, `superset`
//! and ranges do not group at all.

use super::atom::{annotated_atom, starts_expression};
use super::{
    Input, Parsed, advance, advance_text, fail, here, nested, peek, peek_at, push_down, since,
};
use crate::ast::{BinaryOp, Expr, ExprKind, Ident, UnaryOp};
use crate::lexer::{Token, int_magnitude};

/// A run of more operands than this is grouped as a balanced tree.
const LONGEST_CHAIN: usize = 32;

pub(super) fn expression(input: &mut Input) -> Parsed<Expr> {
    tighter_than(input, 0)
}

/// An expression whose operators all have a precedence above `floor`.
pub(super) fn tighter_than(input: &mut Input, floor: u8) -> Parsed<Expr> {
    nested(input, |input| {
        let mut left = operand(input)?;
        loop {
            left = match peek(input) {
                Token::InfixIdent => infix_call(input, left)?,
                _ if joins_types(input) => return Ok(left),
                Token::Operator(op) if op.precedence() > floor => infix(input, left, op)?,
                _ => return Ok(left),
            };
        }
    })
}

/// Whether a `++` comes next that joins two types, and so ends the expression.
fn joins_types(input: &Input) -> bool {
    peek(input) == Token::CONCAT
        && matches!(
            peek_at(input, 1),
            Token::Tuple | Token::Record | Token::Var | Token::Par
        )
}

fn is_range(op: BinaryOp) -> bool {
    op.precedence() == BinaryOp::Range.precedence()
}

fn operand(input: &mut Input) -> Parsed<Expr> {
    let start = here(input);
    let kind = match peek(input) {
        Token::MINUS if is_least_integer(input) => {
            advance(input);
            advance(input);
            ExprKind::Int(i64::MIN)
        }
        Token::MINUS => prefix(input, UnaryOp::Minus, BinaryOp::Mul)?,
        Token::Operator(BinaryOp::Add) => prefix(input, UnaryOp::Plus, BinaryOp::Mul)?,
        Token::Not => prefix(input, UnaryOp::Not, BinaryOp::Pow)?,
        Token::Operator(op) if is_range(op) => {
            advance(input);
            let high = range_end(input)?.map(Box::new);
            ExprKind::OpenRange {
                op,
                low: None,
                high,
            }
        }
        _ => return annotated_atom(input),
    };
    Ok(Expr {
        kind,
        span: since(start, input),
    })
}

fn is_least_integer(input: &Input) -> bool {
    input.get(1).is_some_and(|next| {
        next.token == Token::IntLiteral
            && int_magnitude(&input.state.text[next.span.bytes()]) == Some(i64::MIN.unsigned_abs())
    })
}

/// A prefix operator, which binds just more tightly than `above`.
fn prefix(input: &mut Input, op: UnaryOp, above: BinaryOp) -> Parsed<ExprKind> {
    advance(input);
    let operand = Box::new(tighter_than(input, above.precedence())?);
    Ok(ExprKind::Unary { op, operand })
}

fn range_end(input: &mut Input) -> Parsed<Option<Expr>> {
    let is_given = starts_expression(peek(input));
    is_given
        .then(|| tighter_than(input, BinaryOp::Range.precedence()))
        .transpose()
}

fn infix_call(input: &mut Input, left: Expr) -> Parsed<Expr> {
    let name = Ident {
        span: here(input),
        name: advance_text(input).trim_matches('`').into(),
    };
    push_down(input, 1)?;
    let right = nested(input, operand)?;
    let span = left.span.to(right.span);
    let arguments = vec![left, right];
    Ok(Expr {
        kind: ExprKind::Call { name, arguments },
        span,
    })
}

fn infix(input: &mut Input, left: Expr, op: BinaryOp) -> Parsed<Expr> {
    if is_range(op) && !starts_expression(peek_at(input, 1)) {
        push_down(input, 1)?;
        let span = left.span.to(advance(input));
        let low = Some(Box::new(left));
        return Ok(Expr {
            kind: ExprKind::OpenRange {
                op,
                low,
                high: None,
            },
            span,
        });
    }
    let mut run = Vec::new();
    while let Token::Operator(next) = peek(input)
        && (run.is_empty() || regroups_with(op, next))
        && !joins_types(input)
    {
        advance(input);
        run.push((next, tighter_than(input, op.precedence())?));
    }
    if let Token::Operator(next) = peek(input)
        && next.precedence() == op.precedence()
        && !can_chain(op)
    {
        let (first, second) = (op.symbol(), next.symbol());
        return fail(
            here(input),
            format!("`{second}` cannot follow `{first}` without parentheses"),
        );
    }
    if run.len() < LONGEST_CHAIN {
        push_down(input, run.len())?;
        return Ok(run
            .into_iter()
            .fold(left, |left, (op, right)| binary(op, left, right)));
    }
    push_down(input, run.len().ilog2() as usize + 2)?;
    Ok(balance(op, left, run))
}

fn can_chain(op: BinaryOp) -> bool {
    let unchained = [BinaryOp::Eq, BinaryOp::In, BinaryOp::Range];
    unchained
        .iter()
        .all(|other| other.precedence() != op.precedence())
}

/// Whether a run of `first` may go on with `next` and still be grouped in any way.
fn regroups_with(first: BinaryOp, next: BinaryOp) -> bool {
    use BinaryOp::{Add, And, Concat, Intersect, Mul, Or, Sub, Union, Xor};
    match first {
        Add | Sub => matches!(next, Add | Sub),
        And | Or | Xor | Mul | Union | Intersect | Concat => next == first,
        _ => false,
    }
}

/// Joins a run pairwise, round after round. A subtraction becomes the addition of a negation.
fn balance(op: BinaryOp, first: Expr, run: Vec<(BinaryOp, Expr)>) -> Expr {
    let op = if op == BinaryOp::Sub {
        BinaryOp::Add
    } else {
        op
    };
    let terms = run.into_iter().map(|(sign, term)| match sign {
        BinaryOp::Sub => Expr {
            span: term.span,
            kind: ExprKind::Unary {
                op: UnaryOp::Minus,
                operand: Box::new(term),
            },
        },
        _ => term,
    });
    let mut level: Vec<_> = std::iter::once(first).chain(terms).collect();
    while level.len() > 1 {
        let mut operands = std::mem::take(&mut level).into_iter();
        while let Some(left) = operands.next() {
            level.push(match operands.next() {
                Some(right) => binary(op, left, right),
                None => left,
            });
        }
    }
    level.swap_remove(0)
}

pub(super) fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    let (left, right) = (Box::new(left), Box::new(right));
    Expr {
        kind: ExprKind::Binary { op, left, right },
        span,
    }
}
