//! Lifts loops, blocks and deep operands out of expressions, into statements of their own.
//!
//! The order of evaluation must stay the interpreter's, since it numbers the builder's variables
//! and picks the first error. So whatever has an effect before a lifted part is lifted too, and
//! nothing is lifted out of a branch, a loop or a closure.

use multitac_model::plan::{Expr, ExprKind, Scalar, Type};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::printed::{Binding, Form, Printed};
use super::printer::Printer;

/// An operand with more brackets inside one another gets a name, which breaks up long chains.
const DEEPEST_OPERAND: usize = 5;

impl Printer<'_> {
    /// What `print` gives, and the statements that must run just before it.
    fn capture<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> (TokenStream, T) {
        let outer = std::mem::take(&mut self.lifted);
        let printed = print(self);
        (std::mem::replace(&mut self.lifted, outer), printed)
    }

    /// [`Self::capture`] for code that nothing may be lifted out of.
    pub fn isolate<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> (TokenStream, T) {
        self.scoped(|this| this.capture(print))
    }

    /// A statement or a block's last expression, after what was lifted out of it.
    pub fn step(&mut self, print: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let (lifted, printed) = self.isolate(print);
        quote!(#lifted #printed)
    }

    /// An expression that keeps its statements in a block of its own.
    pub fn enclosed(&mut self, expr: &Expr) -> Printed {
        let (lifted, printed) = self.isolate(|this| this.expr(expr));
        if lifted.is_empty() {
            return printed;
        }
        let value = printed.value(&expr.ty).tokens();
        Printed::block(quote!({ #lifted #value }))
    }

    /// Expressions that are all evaluated, from left to right.
    pub fn operands<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) -> Vec<Printed> {
        let parts: Vec<_> = operands
            .into_iter()
            .map(|operand| (operand, self.capture(|this| this.expr(operand))))
            .collect();
        let has_several = parts.len() > 1;
        let is_bulky = |operand: &Expr, printed: &Printed| {
            matches!(
                operand.kind,
                ExprKind::Block(..) | ExprKind::Quantifier { .. }
            ) || (has_several && printed.nesting() > DEEPEST_OPERAND)
        };
        let last_lifted = parts.iter().rposition(|(operand, (lifted, printed))| {
            is_bulky(operand, printed) || !lifted.is_empty()
        });
        let mut result = Vec::new();
        for (position, (operand, (lifted, printed))) in parts.into_iter().enumerate() {
            self.lifted.extend(lifted);
            let is_finished = matches!(operand.kind, ExprKind::Comprehension { .. });
            let has_effect = (operand.effects.builds || operand.effects.fails) && !is_finished;
            let is_overtaken = has_effect && Some(position) < last_lifted;
            result.push(if is_overtaken || is_bulky(operand, &printed) {
                self.lift(printed, &operand.ty)
            } else {
                printed
            });
        }
        result
    }

    pub fn operand(&mut self, operand: &Expr) -> Printed {
        self.operands([operand]).remove(0)
    }

    fn lift(&mut self, printed: Printed, ty: &Type) -> Printed {
        let name = self.temporary_for(ty);
        let (form, value) = printed.bound(ty);
        self.lifted.extend(quote!(let #name = #value;));
        // It is read once, so it may be moved.
        let form = if form == Form::Place {
            Form::Owned
        } else {
            form
        };
        Printed::new(quote!(#name), form, Binding::Postfix)
    }

    pub fn temporary_for(&mut self, ty: &Type) -> Ident {
        let (one, many) = match ty.scalar {
            Scalar::VarInt => ("term", "terms"),
            Scalar::VarBool => ("condition", "conditions"),
            Scalar::Bool => ("holds", "truths"),
            Scalar::String => ("piece", "pieces"),
            Scalar::Set => ("set", "sets"),
            _ => ("number", "numbers"),
        };
        self.temporary(if ty.is_array() { many } else { one })
    }
}
