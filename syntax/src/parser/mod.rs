//! The MiniZinc parser.
//!
//! The grammar is predictive. Only a lone [`Token`] backtracks; every other failure is final, so
//! an error points at the first token that cannot be right, and parsing never repeats work.

mod atom;
mod collection;
mod item;
mod operator;
mod types;

use std::borrow::Cow;

use winnow::Parser;
use winnow::combinator::{opt, terminated};
use winnow::error::{ErrMode, ParserError};
use winnow::stream::{Stateful, Stream, TokenSlice};

use crate::ast::{Expr, Ident, MAX_DEPTH, Model};
use crate::lexer::{Lexeme, Lexer, SyntaxError, Token};
use crate::{Diagnostic, FileId, SourceMap, Span};
use operator::expression;

/// Parses a file as a model. Its `include` items are listed, not followed.
pub fn parse_model(sources: &SourceMap, file: FileId) -> Result<Model, Diagnostic> {
    let text = sources.text(file);
    let model = tokenize(text, file).and_then(|(lexemes, comments)| {
        let mut items = run(text, &lexemes, item::items)?;
        item::attach_comments(&mut items, &comments, text);
        Ok(Model { items })
    });
    model.map_err(|error| error.locate(sources))
}

/// Parses a file that holds one expression and nothing else.
pub fn parse_expression(sources: &SourceMap, file: FileId) -> Result<Expr, Diagnostic> {
    let text = sources.text(file);
    let (lexemes, _) = tokenize(text, file).map_err(|error| error.locate(sources))?;
    let whole = terminated(expression, expect(Token::End, "the end of the expression"));
    run(text, &lexemes, whole).map_err(|error| error.locate(sources))
}

/// Parses `name = value` from lexemes that end with a semicolon or with the file.
pub(crate) fn parse_assignment(
    text: &str,
    lexemes: &[Lexeme],
) -> Result<(Ident, Expr), SyntaxError> {
    run(
        text,
        lexemes,
        terminated(item::assignment, item::end_of_item),
    )
}

/// The lexemes of `text`, and apart from them its comments.
fn tokenize(text: &str, file: FileId) -> Result<(Vec<Lexeme>, Vec<Span>), SyntaxError> {
    let mut lexer = Lexer::new(text, file)?;
    let (mut lexemes, mut comments) = (Vec::new(), Vec::new());
    loop {
        let lexeme = lexer.next()?;
        match lexeme.token {
            Token::Comment => comments.push(lexeme.span),
            _ => lexemes.push(lexeme),
        }
        if lexeme.token == Token::End {
            return Ok((lexemes, comments));
        }
    }
}

fn run<'a, T>(
    text: &'a str,
    lexemes: &'a [Lexeme],
    mut parser: impl Parser<Input<'a>, T, Failure>,
) -> Result<T, SyntaxError> {
    let mut input = Input {
        input: TokenSlice::new(lexemes),
        state: State {
            text,
            depth: 0,
            deepest: 0,
        },
    };
    parser
        .parse_next(&mut input)
        .map_err(|failure| match failure {
            ErrMode::Backtrack(error) | ErrMode::Cut(error) => error,
            ErrMode::Incomplete(_) => SyntaxError::from_input(&input),
        })
}

#[derive(Debug)]
pub(crate) struct State<'a> {
    text: &'a str,
    /// The depth in the tree of the node being parsed.
    depth: usize,
    /// The depth of the deepest node below it so far.
    deepest: usize,
}

type Input<'a> = Stateful<TokenSlice<'a, Lexeme>, State<'a>>;
type Failure = ErrMode<SyntaxError>;
type Parsed<T> = Result<T, Failure>;

impl SyntaxError {
    pub(crate) fn locate(self, sources: &SourceMap) -> Diagnostic {
        sources.error(self.span, self.cause)
    }
}

impl<'a> ParserError<Input<'a>> for SyntaxError {
    type Inner = Self;

    fn from_input(input: &Input<'a>) -> Self {
        Self {
            span: here(input),
            cause: "syntax error".into(),
        }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// A token parses itself and gives its span.
impl<'a> Parser<Input<'a>, Span, Failure> for Token {
    fn parse_next(&mut self, input: &mut Input<'a>) -> Parsed<Span> {
        if peek(input) == *self {
            Ok(advance(input))
        } else {
            Err(ErrMode::Backtrack(SyntaxError::from_input(input)))
        }
    }
}

fn peek(input: &Input) -> Token {
    peek_at(input, 0)
}

fn peek_at(input: &Input, ahead: usize) -> Token {
    input.get(ahead).map_or(Token::End, |lexeme| lexeme.token)
}

/// The span of the next token.
fn here(input: &Input) -> Span {
    input
        .first()
        .map_or_else(|| previous(input), |lexeme| lexeme.span)
}

fn previous(input: &Input) -> Span {
    input
        .previous_tokens()
        .next()
        .map(|lexeme| lexeme.span)
        .unwrap_or_default()
}

/// From `start` to the last token taken.
fn since(start: Span, input: &Input) -> Span {
    start.to(previous(input))
}

fn advance(input: &mut Input) -> Span {
    let span = here(input);
    input.next_token();
    span
}

/// Takes the next token and gives its text.
fn advance_text<'a>(input: &mut Input<'a>) -> &'a str {
    let span = advance(input);
    &input.state.text[span.bytes()]
}

/// Takes `token` if it comes next.
fn eat(input: &mut Input, token: Token) -> bool {
    matches!(opt(token).parse_next(input), Ok(Some(_)))
}

fn fail<T>(span: Span, cause: impl Into<Cow<'static, str>>) -> Parsed<T> {
    let cause = cause.into();
    Err(ErrMode::Cut(SyntaxError { span, cause }))
}

fn expected<T>(input: &Input, what: &str) -> Parsed<T> {
    let span = here(input);
    let found = match peek(input) {
        Token::End => "the end of the file".into(),
        Token::StringLiteral | Token::StringStart => "a string".into(),
        _ => {
            let text: String = input.state.text[span.bytes()].chars().take(40).collect();
            format!("`{text}`")
        }
    };
    fail(span, format!("expected {what}, found {found}"))
}

/// Requires `token`, which an error calls `what`.
fn expect<'a>(token: Token, what: &'static str) -> impl Parser<Input<'a>, Span, Failure> {
    move |input: &mut Input<'a>| match opt(token).parse_next(input)? {
        Some(span) => Ok(span),
        None => expected(input, what),
    }
}

/// Elements with commas between them and perhaps after them, up to and including `close`.
fn list_until<T>(
    input: &mut Input,
    close: Token,
    element: fn(&mut Input) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    let mut elements = Vec::new();
    while !eat(input, close) {
        elements.push(element(input)?);
        separator(input, close)?;
    }
    Ok(elements)
}

/// Takes a comma, unless `close` comes next.
fn separator(input: &mut Input, close: Token) -> Parsed<()> {
    if eat(input, Token::Comma) || peek(input) == close {
        return Ok(());
    }
    match close {
        Token::RightParen => expected(input, "`,` or `)`"),
        Token::RightBracket => expected(input, "`,` or `]`"),
        Token::RightBrace => expected(input, "`,` or `}`"),
        _ => expected(input, "`,` or `|`"),
    }
}

fn identifier(input: &mut Input) -> Parsed<Ident> {
    if peek(input) != Token::Ident {
        return expected(input, "a name");
    }
    let span = here(input);
    let name = match advance_text(input) {
        "∀" => "forall",
        "∃" => "exists",
        text => text.trim_matches('\''),
    };
    Ok(Ident {
        name: name.into(),
        span,
    })
}

/// A name, or `_` for none.
fn binder(input: &mut Input) -> Parsed<Ident> {
    match opt(Token::Underscore).parse_next(input)? {
        Some(span) => Ok(Ident {
            name: "_".into(),
            span,
        }),
        None => identifier(input),
    }
}

/// Runs `parse` one level further down the tree.
fn nested<T>(input: &mut Input, parse: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    let deepest_sibling = input.state.deepest;
    input.state.deepest = input.state.depth;
    input.state.depth += 1;
    push_down(input, 1)?;
    let parsed = parse(input);
    input.state.depth -= 1;
    input.state.deepest = input.state.deepest.max(deepest_sibling);
    parsed
}

/// Notes that what was parsed at this level is getting `levels` new nodes above it.
fn push_down(input: &mut Input, levels: usize) -> Parsed<()> {
    input.state.deepest += levels;
    if input.state.deepest > MAX_DEPTH {
        return fail(
            here(input),
            format!("this expression is nested more than {MAX_DEPTH} levels deep"),
        );
    }
    Ok(())
}
