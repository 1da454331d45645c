//! A Rust expression, with what is needed to borrow, copy or nest it correctly.

use multitac_model::plan::{Scalar, Type};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::render::nesting;

/// How loosely an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Postfix,
    Prefix,
    Comparison,
    And,
    Or,
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A fresh value.
    Owned,
    /// A variable or a field, which must not be moved.
    Place,
    Reference,
}

#[derive(Clone)]
pub struct Printed {
    tokens: TokenStream,
    form: Form,
    binding: Binding,
    /// The `runtime::Result` that this expression unwraps, if it does no more than that.
    result: Option<TokenStream>,
}

impl Printed {
    pub fn new(tokens: TokenStream, form: Form, binding: Binding) -> Self {
        Self {
            tokens,
            form,
            binding,
            result: None,
        }
    }

    /// A literal, a path or a call.
    pub fn owned(tokens: TokenStream) -> Self {
        Self::new(tokens, Form::Owned, Binding::Postfix)
    }

    pub fn block(tokens: TokenStream) -> Self {
        Self::new(tokens, Form::Owned, Binding::Block)
    }

    /// The value inside a `runtime::Result`.
    pub fn tried(result: TokenStream) -> Self {
        Self {
            result: Some(result.clone()),
            ..Self::owned(quote!(#result?))
        }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn nesting(&self) -> usize {
        nesting(self.tokens.clone())
    }

    /// For a position that any expression fits.
    pub fn tokens(self) -> TokenStream {
        self.tokens
    }

    /// In parentheses if it binds more loosely than `loosest`.
    pub fn within(self, loosest: Binding) -> TokenStream {
        let tokens = self.tokens;
        if self.binding > loosest {
            quote!((#tokens))
        } else {
            tokens
        }
    }

    /// The value itself and not a reference to it, without a copy.
    pub fn place(self) -> Self {
        if self.form != Form::Reference {
            return self;
        }
        let reference = self.within(Binding::Prefix);
        Self::new(quote!(*#reference), Form::Place, Binding::Prefix)
    }

    pub fn value(self, ty: &Type) -> Self {
        if self.form == Form::Owned || ty.is_copy() {
            return self.place();
        }
        let original = self.within(Binding::Postfix);
        Self::owned(if ty.is(Scalar::String) {
            quote!(#original.to_owned())
        } else {
            quote!(#original.clone())
        })
    }

    pub fn negated(self) -> Self {
        let value = self.place().within(Binding::Prefix);
        Self::new(quote!(!#value), Form::Owned, Binding::Prefix)
    }

    pub fn reference(self) -> TokenStream {
        if self.form == Form::Reference {
            return self.tokens;
        }
        let is_block = self.binding == Binding::Block;
        let value = self.within(if is_block {
            Binding::Block
        } else {
            Binding::Prefix
        });
        quote!(&#value)
    }

    /// What a `let` binds to hold this without a copy, and the form that its name then has.
    pub fn bound(self, ty: &Type) -> (Form, TokenStream) {
        if ty.is_copy() || self.form == Form::Owned {
            (Form::Place, self.place().tokens)
        } else {
            (Form::Reference, self.reference())
        }
    }

    /// As operators and functions take it: by value if it is `Copy`, and else by reference.
    pub fn argument(self, ty: &Type) -> TokenStream {
        if ty.is_copy() {
            self.place().tokens
        } else {
            self.reference()
        }
    }

    /// The value as a `runtime::Result`.
    pub fn result(self, ty: &Type) -> TokenStream {
        self.result.clone().unwrap_or_else(|| {
            let value = self.value(ty).tokens;
            quote!(Ok(#value))
        })
    }
}

pub fn rust_type(ty: &Type) -> TokenStream {
    if ty.scalar == Scalar::Unit {
        return quote!(());
    }
    let scalar = format_ident!("{}", ty.scalar.rust());
    if ty.is_array() {
        quote!(Array<#scalar>)
    } else {
        quote!(#scalar)
    }
}

/// The type in which a function takes a value.
pub fn parameter_type(ty: &Type) -> TokenStream {
    let owned = rust_type(ty);
    if ty.is_copy() {
        owned
    } else if ty.is(Scalar::String) {
        quote!(&str)
    } else {
        quote!(&#owned)
    }
}
