//! Splits dzn text into assignments.
//!
//! Nearly all the bytes of a large file are arrays of plain numbers or sets. Those go straight
//! from tokens to values, with no syntax tree, and the parser sees a `_` that spans each of them.
//! Anything unusual or wrong is left for the parser, which alone reports syntax errors.

use std::collections::HashMap;

use super::Assignment;
use super::elements::Elements;
use crate::ast::BinaryOp;
use crate::lexer::{Lexeme, Lexer, SyntaxError, Token, float_value, int_magnitude};
use crate::parser::parse_assignment;
use crate::{Diagnostic, FileId, IntSet, SourceMap, Span, Value};

pub(super) fn read(
    sources: &SourceMap,
    file: FileId,
    literals: &mut HashMap<Span, Value>,
) -> Result<Vec<Assignment>, Diagnostic> {
    assignments(sources.text(file), file, literals).map_err(|error| error.locate(sources))
}

fn assignments(
    text: &str,
    file: FileId,
    literals: &mut HashMap<Span, Value>,
) -> Result<Vec<Assignment>, SyntaxError> {
    let mut lexer = Lexer::new(text, file)?;
    let mut assignments = Vec::new();
    loop {
        let lexemes = next_item(&mut lexer, literals)?;
        if lexemes.len() > 1 {
            let (name, expression) = parse_assignment(text, &lexemes)?;
            assignments.push(Assignment {
                name: name.name,
                name_span: name.span,
                value_span: expression.span,
                expression: Some(expression),
            });
        }
        if lexemes.last().is_some_and(|last| last.token == Token::End) {
            return Ok(assignments);
        }
    }
}

/// The lexemes up to and including the next outer semicolon, or the end of the file.
fn next_item(
    lexer: &mut Lexer,
    literals: &mut HashMap<Span, Value>,
) -> Result<Vec<Lexeme>, SyntaxError> {
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let mut open_brackets = 0;
    loop {
        let mut lexeme = lexer.next()?;
        if lexeme.token == Token::Comment {
            continue;
        }
        let starts_operand = lexemes.last().is_some_and(|last| {
            matches!(
                last.token,
                Token::EQUALS | Token::CONCAT | Token::Comma | Token::LeftParen
            )
        });
        if starts_operand && let Some(value) = literal(lexer, lexeme.token) {
            lexeme = Lexeme {
                token: Token::Underscore,
                span: lexeme.span.to(lexer.span()),
            };
            literals.insert(lexeme.span, value);
        }
        lexemes.push(lexeme);
        open_brackets += lexeme.token.nesting();
        if lexeme.token == Token::End || (lexeme.token == Token::Semicolon && open_brackets <= 0) {
            return Ok(lexemes);
        }
    }
}

/// Reads the non-empty plain literal that `open` starts. If there is none, `lexer` stays put.
fn literal(lexer: &mut Lexer, open: Token) -> Option<Value> {
    let read = match open {
        Token::LeftBracket => Scanner::list,
        Token::LeftMatrix => Scanner::matrix,
        Token::LeftBrace => {
            |scanner: &mut Scanner<'_>| scanner.set().filter(|set| !set.is_empty()).map(Value::Set)
        }
        _ => return None,
    };
    let mut scanner = Scanner {
        lexer: lexer.raw.clone(),
        token: open,
    };
    let value = read(&mut scanner)?;
    lexer.resume_from(scanner.lexer);
    Some(value)
}

/// A collection's reader starts on its opening token and stops on its closing one. An element's
/// reader stops on the token after it.
struct Scanner<'a> {
    lexer: logos::Lexer<'a, Token>,
    token: Token,
}

impl Scanner<'_> {
    #[inline]
    fn advance(&mut self) -> Option<()> {
        loop {
            self.token = self.lexer.next()?.ok()?;
            if self.token != Token::Comment {
                return Some(());
            }
        }
    }

    fn list(&mut self) -> Option<Value> {
        let mut elements = Elements::default();
        self.advance()?;
        self.row(&mut elements)?;
        (self.token == Token::RightBracket).then(|| elements.finish())
    }

    fn matrix(&mut self) -> Option<Value> {
        let mut elements = Elements::default();
        self.advance()?;
        let width = self.row(&mut elements)?;
        let mut height = 1;
        while self.token == Token::Bar {
            self.advance()?;
            if self.token != Token::RightMatrix {
                self.row(&mut elements).filter(|&length| length == width)?;
                height += 1;
            }
        }
        let index_sets = [IntSet::range(1, height), IntSet::range(1, width)];
        (self.token == Token::RightMatrix).then(|| elements.finish().reshape(&index_sets).ok())?
    }

    /// One or more elements with commas between or after them. Gives their number.
    fn row(&mut self, elements: &mut Elements) -> Option<i64> {
        let mut length = 0;
        loop {
            self.element(elements)?;
            length += 1;
            if self.token != Token::Comma {
                return Some(length);
            }
            self.advance()?;
            if matches!(
                self.token,
                Token::RightBracket | Token::Bar | Token::RightMatrix
            ) {
                return Some(length);
            }
        }
    }

    #[inline]
    fn element(&mut self, elements: &mut Elements) -> Option<()> {
        let value = match self.token {
            Token::BoolLiteral(truth) => Value::Bool(truth),
            Token::FloatLiteral => Value::Float(float_value(self.lexer.slice())?),
            Token::LeftBrace => Value::Set(self.set()?),
            _ => {
                let int = self.int()?;
                if matches!(self.token, Token::Operator(BinaryOp::Range)) {
                    self.advance()?;
                    elements.push(IntSet::range(int, self.int()?).into());
                } else {
                    elements.push_int(int);
                }
                return Some(());
            }
        };
        elements.push(value);
        self.advance()
    }

    #[inline]
    fn int(&mut self) -> Option<i64> {
        let is_negative = self.token == Token::MINUS;
        if is_negative {
            self.advance()?;
        }
        if self.token != Token::IntLiteral {
            return None;
        }
        let magnitude = i64::try_from(int_magnitude(self.lexer.slice())?).ok()?;
        self.advance()?;
        Some(if is_negative { -magnitude } else { magnitude })
    }

    fn set(&mut self) -> Option<IntSet> {
        let mut members = Vec::new();
        self.advance()?;
        while self.token != Token::RightBrace {
            let member = self.int()?;
            members.push((member, member));
            match self.token {
                Token::Comma => self.advance()?,
                Token::RightBrace => {}
                _ => return None,
            }
        }
        Some(IntSet::from_ranges(members))
    }
}
