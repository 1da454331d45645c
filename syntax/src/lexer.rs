//! MiniZinc's tokens.
//!
//! A string with `\(...)` in it comes as several tokens, with those of each embedded expression
//! between them. The last token is always [`Token::End`].

use std::borrow::Cow;

use logos::Logos;

use crate::ast::BinaryOp;
use crate::{FileId, Span};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f]+")]
pub(crate) enum Token {
    #[regex(r"%[^\r\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    Comment,
    #[regex("_?[A-Za-z][A-Za-z0-9_]*")]
    #[regex(r"'[^'\n\r\x00]+'")]
    #[token("∀")]
    #[token("∃")]
    Ident,
    #[regex("`[A-Za-z][A-Za-z0-9_]*`")]
    InfixIdent,
    #[regex(r"\$\$?[A-Za-z][A-Za-z0-9_]*")]
    TypeVariable,
    #[regex("[0-9]+|0[xX][0-9A-Fa-f]+|0o[0-7]+|0b[01]+")]
    IntLiteral,
    #[regex(r"[0-9]+\.[0-9]+([Ee][-+]?[0-9]+)?|[0-9]+[Ee][-+]?[0-9]+")]
    #[regex(r"0[xX]([0-9A-Fa-f]*\.[0-9A-Fa-f]+|[0-9A-Fa-f]+\.?)[pP][-+]?[0-9]+")]
    FloatLiteral,
    /// A whole string. The generated lexer sees only its opening quote.
    #[token("\"")]
    StringLiteral,
    /// `"text\(`
    StringStart,
    /// `)text\(`
    StringMiddle,
    /// `)text"`
    StringEnd,
    #[regex(r"<->|->|<-|\\/|/\\|==?|!=|<=?|>=?|<?\.\.<?|\+\+?|-|\*|/|\^", operator)]
    #[regex(r"~(=|!=|\+|-|\*|/|div)|↔|→|←|∨|∧|≠|≤|≥|∈|⊆|⊇|∪|∩", operator)]
    #[regex(
        "xor|in|subset|superset|union|diff|symdiff|intersect|div|mod|default",
        operator,
        priority = 100
    )]
    Operator(BinaryOp),
    #[token("not")]
    #[token("¬")]
    Not,
    #[token("⁻¹")]
    Inverse,
    #[token("infinity")]
    #[token("∞")]
    Infinity,
    #[token("true", |_| true)]
    #[token("false", |_| false)]
    BoolLiteral(bool),
    #[token("case")]
    #[token("variant_record")]
    Reserved,
    #[token("(")]
    LeftParen,
    #[token(")")]
    RightParen,
    #[token("[")]
    LeftBracket,
    #[token("]")]
    RightBracket,
    #[token("{")]
    LeftBrace,
    #[token("}")]
    RightBrace,
    #[token("[|")]
    LeftMatrix,
    #[token("|]")]
    RightMatrix,
    #[token("|")]
    Bar,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token("::")]
    DoubleColon,
    #[token(".")]
    Dot,
    #[token("_")]
    Underscore,
    #[token("<>")]
    Absent,
    #[token("ann")]
    Ann,
    #[token("annotation")]
    Annotation,
    #[token("any")]
    Any,
    #[token("array")]
    Array,
    #[token("bool")]
    Bool,
    #[token("constraint")]
    Constraint,
    #[token("else")]
    Else,
    #[token("elseif")]
    Elseif,
    #[token("endif")]
    Endif,
    #[token("enum")]
    Enum,
    #[token("float")]
    Float,
    #[token("function")]
    Function,
    #[token("if")]
    If,
    #[token("include")]
    Include,
    #[token("int")]
    Int,
    #[token("let")]
    Let,
    #[token("list")]
    List,
    #[token("maximize")]
    Maximize,
    #[token("minimize")]
    Minimize,
    #[token("of")]
    Of,
    #[token("opt")]
    Opt,
    #[token("output")]
    Output,
    #[token("par")]
    Par,
    #[token("predicate")]
    Predicate,
    #[token("record")]
    Record,
    #[token("satisfy")]
    Satisfy,
    #[token("set")]
    Set,
    #[token("solve")]
    Solve,
    #[token("string")]
    String,
    #[token("test")]
    Test,
    #[token("then")]
    Then,
    #[token("tuple")]
    Tuple,
    #[token("type")]
    Type,
    #[token("var")]
    Var,
    #[token("where")]
    Where,
    End,
}

fn block_comment(lexer: &mut logos::Lexer<Token>) -> bool {
    let length = lexer.remainder().find("*/");
    length.inspect(|length| lexer.bump(length + 2)).is_some()
}

fn operator(lexer: &mut logos::Lexer<Token>) -> Option<BinaryOp> {
    operator_spelled(lexer.slice())
}

/// The operator with this spelling, usual or not.
pub(crate) fn operator_spelled(spelling: &str) -> Option<BinaryOp> {
    Some(match spelling {
        "==" => BinaryOp::Eq,
        "↔" => BinaryOp::Equivalent,
        "→" => BinaryOp::Implies,
        "←" => BinaryOp::ImpliedBy,
        "∨" => BinaryOp::Or,
        "∧" => BinaryOp::And,
        "≠" => BinaryOp::Ne,
        "≤" => BinaryOp::Le,
        "≥" => BinaryOp::Ge,
        "∈" => BinaryOp::In,
        "⊆" => BinaryOp::Subset,
        "⊇" => BinaryOp::Superset,
        "∪" => BinaryOp::Union,
        "∩" => BinaryOp::Intersect,
        _ => return BinaryOp::from_symbol(spelling),
    })
}

impl Token {
    pub const EQUALS: Self = Self::Operator(BinaryOp::Eq);
    pub const IN: Self = Self::Operator(BinaryOp::In);
    pub const MINUS: Self = Self::Operator(BinaryOp::Sub);
    pub const CONCAT: Self = Self::Operator(BinaryOp::Concat);

    /// How the token changes the number of open brackets.
    pub fn nesting(self) -> isize {
        match self {
            Self::LeftParen | Self::LeftBracket | Self::LeftBrace | Self::LeftMatrix => 1,
            Self::RightParen | Self::RightBracket | Self::RightBrace | Self::RightMatrix => -1,
            _ => 0,
        }
    }
}

/// `name` as source text: in single quotes, unless it is a plain identifier.
pub fn quote_identifier(name: &str) -> Cow<'_, str> {
    let mut lexer = Token::lexer(name);
    if lexer.next() == Some(Ok(Token::Ident)) && lexer.slice() == name && name.is_ascii() {
        name.into()
    } else {
        format!("'{name}'").into()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub token: Token,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct SyntaxError {
    pub span: Span,
    pub cause: Cow<'static, str>,
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    pub raw: logos::Lexer<'a, Token>,
    file: FileId,
    /// For each string being interpolated, the parentheses open within its expression.
    interpolations: Vec<usize>,
    /// Where the last token other than a comment ended.
    last_end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, file: FileId) -> Result<Self, SyntaxError> {
        let lexer = Self {
            raw: Token::lexer(text),
            file,
            interpolations: Vec::new(),
            last_end: 0,
        };
        match u32::try_from(text.len()) {
            Ok(_) => Ok(lexer),
            Err(_) => Err(lexer.error("the file is larger than 4 GiB")),
        }
    }

    pub fn span(&self) -> Span {
        Span::new(self.file, self.raw.span())
    }

    /// Skips to where `ahead`, a clone of [`Self::raw`], has got to.
    pub fn resume_from(&mut self, ahead: logos::Lexer<'a, Token>) {
        self.last_end = ahead.span().end;
        self.raw = ahead;
    }

    fn error(&self, cause: impl Into<Cow<'static, str>>) -> SyntaxError {
        SyntaxError {
            span: self.span(),
            cause: cause.into(),
        }
    }

    pub fn next(&mut self) -> Result<Lexeme, SyntaxError> {
        let token = match self.raw.next() {
            None => {
                let span = Span::new(self.file, self.last_end..self.last_end);
                return Ok(Lexeme {
                    token: Token::End,
                    span,
                });
            }
            Some(Err(())) if self.raw.slice().starts_with("/*") => {
                return Err(self.error("this comment is never closed"));
            }
            Some(Err(())) => {
                let character = self.raw.slice().chars().next().unwrap_or_default();
                return Err(self.error(format!("unexpected character {character:?}")));
            }
            Some(Ok(token)) => token,
        };
        let token = match (token, self.interpolations.last_mut()) {
            (Token::StringLiteral, _) => {
                self.string_text(Token::StringLiteral, Token::StringStart)?
            }
            (Token::RightParen, Some(0)) => {
                self.interpolations.pop();
                self.string_text(Token::StringEnd, Token::StringMiddle)?
            }
            (Token::LeftParen | Token::RightParen, Some(open)) => {
                *open = open.saturating_add_signed(token.nesting());
                token
            }
            _ => token,
        };
        if token != Token::Comment {
            self.last_end = self.raw.span().end;
        }
        Ok(Lexeme {
            token,
            span: self.span(),
        })
    }

    /// Extends the token over string text, up to a closing quote or to a `\(`.
    fn string_text(&mut self, closed: Token, interrupted: Token) -> Result<Token, SyntaxError> {
        let mut is_escaped = false;
        for (offset, byte) in self.raw.remainder().bytes().enumerate() {
            let token = match (byte, is_escaped) {
                (b'\n', _) => break,
                (b'"', false) => closed,
                (b'(', true) => {
                    self.interpolations.push(0);
                    interrupted
                }
                _ => {
                    is_escaped = byte == b'\\' && !is_escaped;
                    continue;
                }
            };
            self.raw.bump(offset + 1);
            return Ok(token);
        }
        Err(self.error("this string is not closed on its line"))
    }
}

/// The magnitude of an integer literal, if it fits.
#[inline]
pub(crate) fn int_magnitude(literal: &str) -> Option<u64> {
    let radix = match literal.as_bytes().get(1) {
        Some(b'x' | b'X') => 16,
        Some(b'o') => 8,
        Some(b'b') => 2,
        _ => return literal.parse().ok(),
    };
    u64::from_str_radix(&literal[2..], radix).ok()
}

/// The value of a float literal, if it is finite.
pub(crate) fn float_value(literal: &str) -> Option<f64> {
    let value = match literal.split_once(['p', 'P']) {
        None => literal.parse().ok()?,
        Some((mantissa, exponent)) => {
            let (whole, fraction) = mantissa[2..]
                .split_once('.')
                .unwrap_or((&mantissa[2..], ""));
            let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
            let exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
            digits as f64 * exponent.exp2()
        }
    };
    value.is_finite().then_some(value)
}

/// Decodes the escapes in the text of a string literal.
pub(crate) fn unescape(text: &str) -> Result<String, &'static str> {
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (byte, length) = match escape.bytes().next() {
            Some(b'n') => (b'\n', 1),
            Some(b't') => (b'\t', 1),
            Some(b'r') => (b'\r', 1),
            Some(byte @ (b'"' | b'\'' | b'\\')) => (byte, 1),
            Some(b'x') => {
                leading_byte(&escape[1..], 16, 2).map(|(byte, digits)| (byte, digits + 1))?
            }
            _ => leading_byte(escape, 8, 3)?,
        };
        bytes.push(byte);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).map_err(|_| "the escapes in this string are not valid UTF-8")
}

/// The byte that `text` starts with, in at most `most` digits, and how many digits it takes.
fn leading_byte(text: &str, radix: u32, most: usize) -> Result<(u8, usize), &'static str> {
    let digits = text
        .chars()
        .take(most)
        .take_while(|digit| digit.is_digit(radix))
        .count();
    match u8::from_str_radix(&text[..digits], radix) {
        Ok(byte) => Ok((byte, digits)),
        Err(_) => Err("this string has an unknown escape; write a backslash as `\\\\`"),
    }
}
