//! Expressions that no operator splits: literals, names, calls, `if`, `let`, and their suffixes.

use winnow::Parser;
use winnow::combinator::{opt, preceded, repeat, separated, separated_pair, terminated};

use super::collection::{array, generators, matrix, set};
use super::operator::{binary, expression};
use super::{
    Input, Parsed, advance, advance_text, eat, expect, expected, fail, here, identifier, item,
    list_until, nested, peek, peek_at, push_down, separator, since,
};
use crate::ast::{BinaryOp, Comprehension, Expr, ExprKind, Ident, LetItem, StringPart, UnaryOp};
use crate::lexer::{Token, float_value, int_magnitude, operator_spelled, unescape};

pub(super) fn starts_expression(token: Token) -> bool {
    use Token::*;
    matches!(
        token,
        Ident
            | IntLiteral
            | FloatLiteral
            | BoolLiteral(_)
            | StringLiteral
            | StringStart
            | Infinity
            | Underscore
            | Absent
            | LeftParen
            | LeftBracket
            | LeftBrace
            | LeftMatrix
            | If
            | Let
            | Not
            | Operator(BinaryOp::Add | BinaryOp::Sub)
    )
}

pub(super) fn annotated_atom(input: &mut Input) -> Parsed<Expr> {
    let value = atom(input)?;
    if peek(input) != Token::DoubleColon {
        return Ok(value);
    }
    push_down(input, 1)?;
    let annotations = annotations(input)?;
    let span = since(value.span, input);
    let value = Box::new(value);
    Ok(Expr {
        kind: ExprKind::Annotated { value, annotations },
        span,
    })
}

pub(super) fn annotations(input: &mut Input) -> Parsed<Vec<Expr>> {
    repeat(0.., preceded(Token::DoubleColon, annotation)).parse_next(input)
}

fn annotation(input: &mut Input) -> Parsed<Expr> {
    // `output` is a keyword, and the name of an annotation too.
    match opt(Token::Output).parse_next(input)? {
        Some(span) => Ok(Expr {
            kind: ExprKind::Ident("output".into()),
            span,
        }),
        None => nested(input, atom),
    }
}

/// A head with any number of `[...]` and `.field` after it.
fn atom(input: &mut Input) -> Parsed<Expr> {
    let mut base = head(input)?;
    loop {
        let start = base.span;
        let kind = match peek(input) {
            Token::LeftBracket => {
                push_down(input, 1)?;
                advance(input);
                let indices = list_until(input, Token::RightBracket, expression)?;
                ExprKind::Index {
                    array: Box::new(base),
                    indices,
                }
            }
            Token::Dot => {
                base = fields(input, base)?;
                continue;
            }
            Token::Inverse => {
                push_down(input, 2)?;
                let span = advance(input);
                binary(
                    BinaryOp::Pow,
                    base,
                    Expr {
                        kind: ExprKind::Int(-1),
                        span,
                    },
                )
                .kind
            }
            _ => return Ok(base),
        };
        base = Expr {
            kind,
            span: since(start, input),
        };
    }
}

/// `.name` or `.1`. The two fields of `.1.2` arrive as one float.
fn fields(input: &mut Input, mut base: Expr) -> Parsed<Expr> {
    advance(input);
    let span = here(input);
    let names = match peek(input) {
        Token::IntLiteral | Token::FloatLiteral => {
            advance_text(input).split('.').map(String::from).collect()
        }
        _ => vec![identifier(input)?.name],
    };
    for name in names {
        push_down(input, 1)?;
        base = Expr {
            span: base.span.to(span),
            kind: ExprKind::Field {
                base: Box::new(base),
                field: Ident { name, span },
            },
        };
    }
    Ok(base)
}

pub(super) fn head(input: &mut Input) -> Parsed<Expr> {
    let start = here(input);
    let parse: fn(&mut Input) -> Parsed<ExprKind> = match peek(input) {
        Token::Ident => name_or_call,
        Token::Underscore if peek_at(input, 1) == Token::LeftParen => name_or_call,
        Token::StringLiteral => |input| string_text(input).map(ExprKind::String),
        Token::StringStart => interpolation,
        Token::LeftParen => parenthesized,
        Token::LeftBracket => array,
        Token::LeftMatrix => matrix,
        Token::LeftBrace => set,
        Token::If => conditional,
        Token::Let => let_expression,
        _ => literal,
    };
    let kind = parse(input)?;
    Ok(Expr {
        kind,
        span: since(start, input),
    })
}

fn literal(input: &mut Input) -> Parsed<ExprKind> {
    let span = here(input);
    let text = &input.state.text[span.bytes()];
    let kind = match peek(input) {
        Token::IntLiteral => match int_magnitude(text).map(i64::try_from) {
            Some(Ok(value)) => ExprKind::Int(value),
            _ => return fail(span, "this integer does not fit in 64 bits"),
        },
        Token::FloatLiteral => match float_value(text) {
            Some(value) => ExprKind::Float(value),
            None => return fail(span, "this float is out of range"),
        },
        Token::BoolLiteral(truth) => ExprKind::Bool(truth),
        Token::Infinity => ExprKind::Infinity,
        Token::Underscore => ExprKind::Anonymous,
        Token::Absent => ExprKind::Absent,
        _ => return expected(input, "an expression"),
    };
    advance(input);
    Ok(kind)
}

/// The decoded text of any kind of string token.
pub(super) fn string_text(input: &mut Input) -> Parsed<String> {
    let span = here(input);
    let is_interrupted = matches!(peek(input), Token::StringStart | Token::StringMiddle);
    let text = advance_text(input);
    let closer = if is_interrupted { "\\(" } else { "\"" };
    unescape(&text[1..text.len() - closer.len()]).or_else(|cause| fail(span, cause))
}

fn interpolation(input: &mut Input) -> Parsed<ExprKind> {
    let mut parts = Vec::new();
    loop {
        let is_last = peek(input) == Token::StringEnd;
        let text = string_text(input)?;
        if !text.is_empty() {
            parts.push(StringPart::Text(text));
        }
        if is_last {
            return Ok(ExprKind::Interpolation(parts));
        }
        parts.push(StringPart::Shown(interpolated(input)?));
        if !matches!(peek(input), Token::StringMiddle | Token::StringEnd) {
            return expected(input, "`)`");
        }
    }
}

/// What stands in `\(...)`, where a tuple needs no parentheses of its own.
fn interpolated(input: &mut Input) -> Parsed<Expr> {
    let start = here(input);
    let mut members: Vec<_> = separated(1.., expression, Token::Comma).parse_next(input)?;
    if members.len() == 1 {
        return Ok(members.remove(0));
    }
    push_down(input, 1)?;
    Ok(Expr {
        kind: ExprKind::Tuple(members),
        span: since(start, input),
    })
}

/// `(e)`, a tuple or a record.
fn parenthesized(input: &mut Input) -> Parsed<ExprKind> {
    advance(input);
    if is_labelled(input) {
        return list_until(input, Token::RightParen, labelled).map(ExprKind::Record);
    }
    let first = expression(input)?;
    if !eat(input, Token::Comma) {
        expect(Token::RightParen, "`)`").parse_next(input)?;
        return Ok(first.kind);
    }
    let mut members = list_until(input, Token::RightParen, expression)?;
    members.insert(0, first);
    Ok(ExprKind::Tuple(members))
}

fn is_labelled(input: &Input) -> bool {
    (peek(input), peek_at(input, 1)) == (Token::Ident, Token::Colon)
}

fn labelled(input: &mut Input) -> Parsed<(Ident, Expr)> {
    separated_pair(identifier, expect(Token::Colon, "`:`"), expression).parse_next(input)
}

fn name_or_call(input: &mut Input) -> Parsed<ExprKind> {
    let mut name = super::binder(input)?;
    if eat_inverse_of_call(input) {
        name.name.push_str("⁻¹");
    }
    if peek(input) != Token::LeftParen {
        return Ok(ExprKind::Ident(name.name));
    }
    if is_generator_call(input) {
        let arguments = vec![nested(input, generator_argument)?];
        return Ok(ExprKind::Call { name, arguments });
    }
    advance(input);
    let arguments = list_until(input, Token::RightParen, argument)?;
    Ok(call(name, arguments))
}

/// Takes the `^-1` or `⁻¹` of `C^-1(x)`.
pub(super) fn eat_inverse_of_call(input: &mut Input) -> bool {
    let mark = match peek(input) {
        Token::Inverse => 1,
        Token::Operator(BinaryOp::Pow)
            if input.state.text[here(input).bytes().start..].starts_with("^-1(") =>
        {
            3
        }
        _ => return false,
    };
    let is_call = peek_at(input, mark) == Token::LeftParen;
    if is_call {
        for _ in 0..mark {
            advance(input);
        }
    }
    is_call
}

/// Whether the parenthesis that comes next holds generators and has another after it.
fn is_generator_call(input: &Input) -> bool {
    let is_name = |token| matches!(token, Token::Ident | Token::Underscore | Token::Comma);
    let after_names = input.iter().skip(1).find(|lexeme| !is_name(lexeme.token));
    if !after_names.is_some_and(|lexeme| matches!(lexeme.token, Token::IN | Token::EQUALS)) {
        return false;
    }
    let mut open = 0;
    let close = input.iter().position(|lexeme| {
        open += lexeme.token.nesting();
        open == 0
    });
    close.is_some_and(|close| peek_at(input, close + 1) == Token::LeftParen)
}

fn generator_argument(input: &mut Input) -> Parsed<Expr> {
    let start = advance(input);
    let generators = generators(input, Token::RightParen)?;
    expect(Token::LeftParen, "`(`").parse_next(input)?;
    let body = terminated(expression, expect(Token::RightParen, "`)`")).parse_next(input)?;
    let comprehension = Comprehension {
        is_set: false,
        index: None,
        body,
        generators,
    };
    Ok(Expr {
        kind: ExprKind::Comprehension(Box::new(comprehension)),
        span: since(start, input),
    })
}

fn argument(input: &mut Input) -> Parsed<Expr> {
    if !is_labelled(input) {
        return expression(input);
    }
    let (name, value) = nested(input, labelled)?;
    let span = name.span.to(value.span);
    Ok(Expr {
        kind: ExprKind::NamedArgument {
            name,
            value: Box::new(value),
        },
        span,
    })
}

/// A call, or the operation that a quoted operator names.
fn call(name: Ident, mut arguments: Vec<Expr>) -> ExprKind {
    let prefixes = [UnaryOp::Not, UnaryOp::Plus, UnaryOp::Minus];
    let prefix = prefixes.into_iter().find(|op| op.symbol() == name.name);
    match (arguments.len(), prefix, operator_spelled(&name.name)) {
        (1, Some(op), _) => ExprKind::Unary {
            op,
            operand: Box::new(arguments.remove(0)),
        },
        (2, _, Some(op)) => binary(op, arguments.remove(0), arguments.remove(0)).kind,
        _ => ExprKind::Call { name, arguments },
    }
}

fn conditional(input: &mut Input) -> Parsed<ExprKind> {
    advance(input);
    let mut branches = Vec::new();
    while branches.is_empty() || eat(input, Token::Elseif) {
        let mut branch = separated_pair(expression, expect(Token::Then, "`then`"), expression);
        branches.push(branch.parse_next(input)?);
    }
    let otherwise = opt(preceded(Token::Else, expression))
        .parse_next(input)?
        .map(Box::new);
    expect(Token::Endif, "`endif`").parse_next(input)?;
    Ok(ExprKind::If {
        branches,
        otherwise,
    })
}

fn let_expression(input: &mut Input) -> Parsed<ExprKind> {
    advance(input);
    expect(Token::LeftBrace, "`{`").parse_next(input)?;
    let mut items = Vec::new();
    while !eat(input, Token::RightBrace) {
        items.push(match peek(input) {
            Token::Constraint => LetItem::Constraint(local_constraint(input)?),
            _ => LetItem::Declaration(item::declaration(input)?),
        });
        if !eat(input, Token::Semicolon) {
            separator(input, Token::RightBrace)?;
        }
    }
    let body = preceded(expect(Token::IN, "`in`"), expression).parse_next(input)?;
    Ok(ExprKind::Let {
        items,
        body: Box::new(body),
    })
}

fn local_constraint(input: &mut Input) -> Parsed<Expr> {
    let (annotations, condition) = nested(input, item::labelled_expression)?;
    if annotations.is_empty() {
        return Ok(condition);
    }
    Ok(Expr {
        span: condition.span,
        kind: ExprKind::Annotated {
            value: Box::new(condition),
            annotations,
        },
    })
}
