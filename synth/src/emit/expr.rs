//! Prints a Plan's expressions. An operator is printed as the operator table spells it.

use multitac_model::plan::{Callee, Clause, Expr, ExprKind, Failure, GlobalId, Op, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::printed::{Binding, Form, Printed, rust_type};
use super::printer::{Host, Printer};

impl Printer<'_> {
    /// An owned value.
    pub fn value(&mut self, expr: &Expr) -> TokenStream {
        self.expr(expr).value(&expr.ty).tokens()
    }

    /// The value that holds the parameters.
    pub fn model(&self) -> TokenStream {
        match self.host {
            Host::Model => quote!(self),
            Host::Solution => quote!(model),
        }
    }

    pub fn global(&self, id: GlobalId) -> Printed {
        let owner = if self.plan.declaration(id).ty.is_var() {
            quote!(self)
        } else {
            self.model()
        };
        let field = self.names.field(id);
        Printed::new(quote!(#owner.#field), Form::Place, Binding::Postfix)
    }

    pub fn expr(&mut self, expr: &Expr) -> Printed {
        match &expr.kind {
            ExprKind::Bool(value) => Printed::owned(quote!(#value)),
            ExprKind::Int(value) => self.integer(*value, &expr.ty),
            ExprKind::Float(value) => float(*value),
            ExprKind::String(text) => {
                Printed::new(quote!(#text), Form::Reference, Binding::Postfix)
            }
            ExprKind::Global(id) => self.global(*id),
            ExprKind::Local(id) => self.local(*id),
            ExprKind::Names(id) => {
                let (model, field) = (self.model(), &self.names.of_enum(*id).field);
                Printed::new(quote!(#model.#field), Form::Place, Binding::Postfix)
            }
            ExprKind::List(elements) => self.list(elements, &expr.ty),
            ExprKind::Index { array, indices } => {
                let array = self.expr(array).within(Binding::Postfix);
                let indices: Vec<_> = indices.iter().map(|index| self.value(index)).collect();
                Printed::new(
                    quote!(#array.at(&[#(#indices),*])?),
                    Form::Reference,
                    Binding::Postfix,
                )
            }
            ExprKind::Op(op, operands) => self.operator(*op, operands),
            ExprKind::Call(id, arguments) => {
                let (method, (context, _)) = (self.method_of(*id), self.context());
                let arguments: Vec<_> = arguments.iter().map(|each| self.argument(each)).collect();
                Printed::tried(quote!(self.#method(#context, #(#arguments),*)))
            }
            ExprKind::And(left, right) => self.infix(left, quote!(&&), right, Binding::And),
            ExprKind::Or(left, right) => self.infix(left, quote!(||), right, Binding::Or),
            ExprKind::If {
                condition,
                then,
                otherwise,
            } => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|part| self.value(part));
                Printed::block(quote!(if #condition { #then } else { #otherwise }))
            }
            ExprKind::Comprehension { clauses, body } => self.comprehension(clauses, body),
            ExprKind::Quantifier {
                is_universal,
                clauses,
                body,
            } => self.quantifier(*is_universal, clauses, body),
            ExprKind::Block(statements, last) => {
                let inside = self.statements(statements, &mut |this| this.value(last));
                Printed::block(quote!({ #inside }))
            }
            ExprKind::Catch(body) => {
                let closure = self.closure(body);
                Printed::tried(if body.ty.is_var() && body.effects.conditional {
                    quote!(runtime::catch_var(builder, #closure))
                } else {
                    quote!(runtime::catch_in(#closure))
                })
            }
            ExprKind::Guarded { condition, value } => {
                let (condition, closure) = (self.value(condition), self.closure(value));
                Printed::tried(quote!(runtime::guarded(builder, #condition, #closure)))
            }
        }
    }

    /// A closure that gives `body` as a `runtime::Result`.
    pub fn closure(&mut self, body: &Expr) -> TokenStream {
        let inside = self.result(body);
        quote!(|| { #inside })
    }

    fn argument(&mut self, expr: &Expr) -> TokenStream {
        self.expr(expr).argument(&expr.ty)
    }

    fn integer(&self, value: i64, ty: &Type) -> Printed {
        let member = ty.members.and_then(|id| {
            let names = self.names.of_enum(id);
            Some((
                &names.holder,
                names
                    .constants
                    .get(usize::try_from(value).ok()?.checked_sub(1)?)?,
            ))
        });
        if let Some((holder, constant)) = member {
            return Printed::owned(quote!(#holder::#constant));
        }
        // Where nothing else settles its type, a plain literal would be an `i32`.
        let literal = match i32::try_from(value) {
            Ok(_) => Literal::i64_unsuffixed(value),
            Err(_) => Literal::i64_suffixed(value),
        };
        Printed::new(quote!(#literal), Form::Owned, Binding::Prefix)
    }

    fn list(&mut self, elements: &[Expr], ty: &Type) -> Printed {
        if elements.is_empty() {
            let element = rust_type(&ty.element());
            return Printed::owned(quote!(Array::<#element>::default()));
        }
        let elements: Vec<_> = elements.iter().map(|element| self.value(element)).collect();
        Printed::owned(quote!(Array::from_iter([#(#elements),*])))
    }

    fn infix(
        &mut self,
        left: &Expr,
        symbol: TokenStream,
        right: &Expr,
        binding: Binding,
    ) -> Printed {
        // Comparisons do not chain, and a mix of `&&` and `||` reads better in parentheses.
        let loosest = if binding == Binding::Comparison {
            Binding::Prefix
        } else {
            Binding::Comparison
        };
        let [left, right] = [left, right].map(|operand| {
            let continues = matches!(
                (&operand.kind, binding),
                (ExprKind::And(..), Binding::And) | (ExprKind::Or(..), Binding::Or)
            );
            self.expr(operand)
                .place()
                .within(if continues { binding } else { loosest })
        });
        Printed::new(quote!(#left #symbol #right), Form::Owned, binding)
    }

    fn operator(&mut self, op: Op, operands: &[Expr]) -> Printed {
        let info = op.info();
        let path = match info.callee {
            Callee::Infix(symbol) => {
                return self.infix(
                    &operands[0],
                    tokens_of(symbol),
                    &operands[1],
                    Binding::Comparison,
                );
            }
            Callee::Prefix(symbol) => {
                let operand = self.expr(&operands[0]).place().within(Binding::Postfix);
                let symbol = tokens_of(symbol);
                return Printed::new(quote!(#symbol #operand), Form::Owned, Binding::Prefix);
            }
            Callee::Function(path) => path,
        };
        let call = if let Some(method) = path
            .strip_prefix("Builder::")
            .filter(|_| info.takes_builder)
        {
            let method = format_ident!("{method}");
            let arguments: Vec<_> = operands
                .iter()
                .map(|operand| self.argument(without_coercion(operand)))
                .collect();
            quote!(builder.#method(#(#arguments),*))
        } else {
            let receiver = info
                .takes_builder
                .then(|| quote!(builder))
                .or(info.takes_graph.then(|| quote!(graph)));
            let arguments: Vec<_> = receiver
                .into_iter()
                .chain(operands.iter().map(|operand| self.argument(operand)))
                .collect();
            let path = tokens_of(path);
            quote!(#path(#(#arguments),*))
        };
        Printed::owned(if info.failure == Failure::Never {
            call
        } else {
            quote!(#call?)
        })
    }

    fn comprehension(&mut self, clauses: &[Clause], body: &Expr) -> Printed {
        let loops = self.loops(clauses, &mut |this| {
            let item = this.value(body);
            quote!(items.push(#item);)
        });
        Printed::block(quote!({
            let mut items = Vec::new();
            #loops
            Array::from(items)
        }))
    }

    fn quantifier(&mut self, is_universal: bool, clauses: &[Clause], body: &Expr) -> Printed {
        let early = !is_universal;
        let loops = self.loops(clauses, &mut |this| {
            let holds = this.expr(body).place();
            let settles = if is_universal {
                let holds = holds.within(Binding::Postfix);
                quote!(!#holds)
            } else {
                holds.tokens()
            };
            quote!(if #settles { break 'quantifier #early; })
        });
        Printed::block(quote!('quantifier: { #loops #is_universal }))
    }
}

/// The builder's methods take numbers where they take variables.
fn without_coercion(operand: &Expr) -> &Expr {
    match &operand.kind {
        ExprKind::Op(Op::IntToVar | Op::IntsToVars, inner) => &inner[0],
        _ => operand,
    }
}

fn tokens_of(code: &str) -> TokenStream {
    code.parse().expect("the operator table holds Rust")
}

fn float(value: f64) -> Printed {
    let tokens = if value.is_finite() {
        let literal = Literal::f64_unsuffixed(value);
        quote!(#literal)
    } else if value > 0.0 {
        quote!(f64::INFINITY)
    } else {
        quote!(f64::NEG_INFINITY)
    };
    Printed::new(tokens, Form::Owned, Binding::Prefix)
}
