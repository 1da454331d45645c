//! Type-inst expressions.

use winnow::Parser;
use winnow::combinator::{opt, preceded, repeat, terminated};

use super::operator::{expression, tighter_than};
use super::{
    Input, Parsed, advance, advance_text, atom, eat, expect, expected, here, identifier, item,
    list_until, nested, peek, peek_at, since,
};
use crate::Span;
use crate::ast::{ArrayIndex, BaseType, BinaryOp, Inst, TypeInst};
use crate::lexer::Token;

pub(super) fn type_inst(input: &mut Input) -> Parsed<TypeInst> {
    nested(input, |input| {
        let first = single_type(input)?;
        let mut parts: Vec<_> =
            repeat(0.., preceded(Token::CONCAT, single_type)).parse_next(input)?;
        if parts.is_empty() {
            return Ok(first);
        }
        let span = since(first.span, input);
        parts.insert(0, first);
        Ok(plain(BaseType::Concat(parts), span))
    })
}

fn plain(base: BaseType, span: Span) -> TypeInst {
    TypeInst {
        indices: Vec::new(),
        inst: Inst::Par,
        is_optional: false,
        is_set: false,
        cardinality: None,
        base,
        span,
    }
}

fn single_type(input: &mut Input) -> Parsed<TypeInst> {
    let start = here(input);
    let indices = if eat(input, Token::List) {
        vec![ArrayIndex {
            binder: None,
            ty: plain(BaseType::Int, start),
        }]
    } else if eat(input, Token::Array) {
        expect(Token::LeftBracket, "`[`").parse_next(input)?;
        if peek(input) == Token::RightBracket {
            return expected(input, "an index set");
        }
        list_until(input, Token::RightBracket, array_index)?
    } else {
        return element_type(input);
    };
    expect(Token::Of, "`of`").parse_next(input)?;
    let mut element = type_inst(input)?;
    let span = since(start, input);
    if !element.indices.is_empty() {
        element = plain(BaseType::Array(Box::new(element)), span);
    }
    Ok(TypeInst {
        indices,
        span,
        ..element
    })
}

fn array_index(input: &mut Input) -> Parsed<ArrayIndex> {
    let has_binder = peek_at(input, 1) == Token::IN;
    let binder = has_binder
        .then(|| terminated(identifier, Token::IN).parse_next(input))
        .transpose()?;
    Ok(ArrayIndex {
        binder,
        ty: type_inst(input)?,
    })
}

fn element_type(input: &mut Input) -> Parsed<TypeInst> {
    let start = here(input);
    let inst = if eat(input, Token::Var) {
        Inst::Var
    } else if eat(input, Token::Any) {
        Inst::Any
    } else {
        eat(input, Token::Par);
        Inst::Par
    };
    let is_optional = eat(input, Token::Opt);
    let is_set = eat(input, Token::Set);
    let mut cardinality = None;
    if is_set {
        let count = terminated(expression, expect(Token::RightParen, "`)`"));
        cardinality = opt(preceded(Token::LeftParen, count))
            .parse_next(input)?
            .map(Box::new);
        expect(Token::Of, "`of`").parse_next(input)?;
    }
    let base = match (inst, peek(input)) {
        (Inst::Any, Token::Colon) => BaseType::Inferred,
        _ => base_type(input)?,
    };
    Ok(TypeInst {
        inst,
        is_optional,
        is_set,
        cardinality,
        ..plain(base, since(start, input))
    })
}

fn base_type(input: &mut Input) -> Parsed<BaseType> {
    let base = match peek(input) {
        Token::Bool => BaseType::Bool,
        Token::Int => BaseType::Int,
        Token::Float => BaseType::Float,
        Token::String => BaseType::String,
        Token::Ann => BaseType::Annotation,
        Token::Underscore => BaseType::Inferred,
        Token::TypeVariable => return Ok(BaseType::Variable(advance_text(input).into())),
        Token::Tuple => return members(input, type_inst).map(BaseType::Tuple),
        Token::Record => return members(input, item::declaration).map(BaseType::Record),
        token
            if atom::starts_expression(token)
                || matches!(token, Token::Operator(BinaryOp::Range)) =>
        {
            let domain = tighter_than(input, BinaryOp::In.precedence())?;
            return Ok(BaseType::Domain(Box::new(domain)));
        }
        _ => return expected(input, "a type"),
    };
    advance(input);
    Ok(base)
}

fn members<T>(input: &mut Input, member: fn(&mut Input) -> Parsed<T>) -> Parsed<Vec<T>> {
    advance(input);
    expect(Token::LeftParen, "`(`").parse_next(input)?;
    list_until(input, Token::RightParen, member)
}
