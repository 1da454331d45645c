//! Prints a Plan's expressions. An operator is printed as the operator table spells it.

use itertools::Itertools;
use multitac_model::plan::{Callee, Clause, Expr, ExprKind, Failure, GlobalId, Op, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::printed::{Binding, Form, Printed, rust_type};
use super::printer::{Host, Printer, or_else};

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
            ExprKind::Index { array, indices } => self.access(array, indices, &expr.ty),
            ExprKind::Op(op, operands) => self.operator(*op, operands),
            ExprKind::Call(id, arguments) => {
                let (method, (context, _)) = (self.method_of(*id), self.context());
                let arguments = self.arguments(arguments);
                Printed::tried(quote!(self.#method(#context, #(#arguments),*)))
            }
            ExprKind::And(left, right) => self.connective(left, quote!(&&), right, Binding::And),
            ExprKind::Or(left, right) => self.connective(left, quote!(||), right, Binding::Or),
            ExprKind::If {
                condition,
                then,
                otherwise,
            } => {
                let condition = self.operand(condition).place().tokens();
                let (then, otherwise) = (self.tail(then), or_else(self.tail(otherwise)));
                Printed::block(quote!(if #condition { #then } #otherwise))
            }
            ExprKind::Comprehension { clauses, body } => self.comprehension(clauses, body),
            ExprKind::Quantifier {
                is_universal,
                clauses,
                body,
            } => self.scoped(|this| this.quantifier(*is_universal, clauses, body)),
            ExprKind::Block(..) => {
                let inside = self.tail(expr);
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

    fn arguments<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e Expr> + Clone,
    ) -> Vec<TokenStream> {
        let printed = self.operands(operands.clone()).into_iter().zip(operands);
        printed
            .map(|(printed, operand)| printed.argument(&operand.ty))
            .collect()
    }

    fn access(&mut self, array: &Expr, indices: &[Expr], ty: &Type) -> Printed {
        let mut parts = self.operands([array].into_iter().chain(indices));
        let array = parts.remove(0);
        let is_temporary = array.form() == Form::Owned;
        let array = array.within(Binding::Postfix);
        let indices = parts.into_iter().map(|index| index.place().tokens());
        let tokens = quote!(#array.at(&[#(#indices),*])?);
        let element = Printed::new(tokens, Form::Reference, Binding::Postfix);
        // A reference must not outlive its array.
        if is_temporary {
            element.value(ty)
        } else {
            element
        }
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
        let printed = self.operands(elements).into_iter();
        let elements = printed.map(|element| element.value(&ty.element()).tokens());
        Printed::owned(quote!(Array::from_iter([#(#elements),*])))
    }

    /// `&&` or `||`. A mix of the two reads better in parentheses.
    fn connective(
        &mut self,
        left: &Expr,
        symbol: TokenStream,
        right: &Expr,
        binding: Binding,
    ) -> Printed {
        let sides = [(left, self.operand(left)), (right, self.enclosed(right))];
        let [left, right] = sides.map(|(side, printed)| {
            let loosest = match (&side.kind, binding) {
                (ExprKind::And(..), Binding::And) | (ExprKind::Or(..), Binding::Or) => binding,
                _ => Binding::Comparison,
            };
            printed.place().within(loosest)
        });
        Printed::new(quote!(#left #symbol #right), Form::Owned, binding)
    }

    fn operator(&mut self, op: Op, operands: &[Expr]) -> Printed {
        let info = op.info();
        let path = match info.callee {
            Callee::Infix(symbol) => {
                let sides = self.operands(operands).into_iter();
                let sides = sides.map(|side| side.place().within(Binding::Prefix));
                let tokens = Itertools::intersperse(sides, tokens_of(symbol)).collect();
                return Printed::new(tokens, Form::Owned, Binding::Comparison);
            }
            Callee::Prefix("!") => return self.operand(&operands[0]).negated(),
            Callee::Prefix(symbol) => {
                let operand = self.operand(&operands[0]).place().within(Binding::Postfix);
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
            let arguments = self.arguments(operands.iter().map(without_coercion));
            quote!(builder.#method(#(#arguments),*))
        } else {
            let receiver = info
                .takes_builder
                .then(|| quote!(builder))
                .or(info.takes_graph.then(|| quote!(graph)));
            let arguments = receiver.into_iter().chain(self.arguments(operands));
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
        let items = self.temporary_for(&body.ty.list());
        let loops = self.loops(clauses, &mut |this| {
            this.step(|this| {
                let item = this.operand(body).value(&body.ty).tokens();
                quote!(#items.push(#item);)
            })
        });
        self.lifted
            .extend(quote!(let mut #items = Vec::new(); #loops));
        Printed::owned(quote!(Array::from(#items)))
    }

    fn quantifier(&mut self, is_universal: bool, clauses: &[Clause], body: &Expr) -> Printed {
        // Labels must not hide each other either, so they take their names as variables do.
        let name = self.temporary(if is_universal { "forall" } else { "exists" });
        let label = tokens_of(&format!("'{name}"));
        let early = !is_universal;
        let loops = self.loops(clauses, &mut |this| {
            let settle = quote!(break #label #early;);
            this.choice(body, |_| match is_universal {
                true => (quote!(), settle),
                false => (settle, quote!()),
            })
        });
        Printed::block(quote!(#label: { #loops #is_universal }))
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
