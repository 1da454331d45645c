//! Prints a Plan's statements, loops and functions, and keeps track of the names in scope.
//!
//! The code goes into methods that return `runtime::Result`, so `?` is always at hand.

use std::collections::HashSet;

use multitac_model::plan::{
    Clause, Code, Expr, ExprKind, FunctionId, LocalId, Op, Plan, Scalar, Stmt,
};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{Case, Names, Namespace, identifier};
use super::printed::{Binding, Form, Printed, parameter_type, rust_type};
use super::render::Comments;

/// Variables that the emitter itself binds, and those that Clippy takes for placeholders.
const RESERVED: [&str; 12] = [
    "_depth", "baz", "builder", "declared", "defined", "foo", "graph", "index", "loader", "model",
    "problem", "quux",
];

/// Whose methods the code is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// `self` holds every global, and `builder` is at hand.
    Model,
    /// `self` holds the variables' values, and `model` the parameters.
    Solution,
}

struct Local {
    /// `None` for a temporary of the emitter's own.
    id: Option<LocalId>,
    name: Ident,
    form: Form,
}

pub struct Printer<'a> {
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub comments: &'a Comments,
    pub host: Host,
    /// The statements that must run before the expression that is being printed.
    pub lifted: TokenStream,
    code: &'a Code,
    /// The method names of the host, which several printers may share.
    methods: &'a mut Namespace,
    scope: Vec<Local>,
    read: HashSet<LocalId>,
    /// The functions that printed code calls, in the order of their first call.
    called: Vec<(FunctionId, Ident)>,
}

impl<'a> Printer<'a> {
    pub fn new(
        module: &'a super::Module,
        host: Host,
        code: &'a Code,
        methods: &'a mut Namespace,
    ) -> Self {
        Self {
            plan: module.plan,
            names: module.names,
            comments: &module.comments,
            host,
            lifted: TokenStream::new(),
            code,
            methods,
            scope: Vec::new(),
            read: HashSet::new(),
            called: Vec::new(),
        }
    }

    pub fn claim_method(&mut self, name: &str) -> Ident {
        self.methods.claim(name, Case::Snake)
    }

    /// Brings a name into scope that hides no other.
    fn declare(&mut self, id: Option<LocalId>, name: &str, form: Form) -> Ident {
        let is_taken = |name: &str| {
            RESERVED.contains(&name) || self.scope.iter().any(|local| local.name == name)
        };
        let name = identifier(name, Case::Snake, is_taken);
        self.scope.push(Local {
            id,
            name: name.clone(),
            form,
        });
        name
    }

    pub fn temporary(&mut self, name: &str) -> Ident {
        self.declare(None, name, Form::Owned)
    }

    /// Frees the names that `inside` declares, once it is done.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scope.len();
        let printed = inside(self);
        self.scope.truncate(depth);
        printed
    }

    /// Prints `inside` with the local in scope. Returns the pattern that binds it too.
    fn with_local<T>(
        &mut self,
        id: LocalId,
        form: Form,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (TokenStream, T) {
        self.scoped(|this| {
            let name = this.declare(Some(id), &this.code.locals[id.0].name, form);
            let printed = inside(this);
            let is_read = this.read.remove(&id);
            (if is_read { quote!(#name) } else { quote!(_) }, printed)
        })
    }

    /// [`Self::with_local`] for several parameters.
    pub fn with_parameters<T>(
        &mut self,
        ids: &[LocalId],
        inside: &mut dyn FnMut(&mut Self) -> T,
    ) -> (Vec<TokenStream>, T) {
        let Some((&first, rest)) = ids.split_first() else {
            return (Vec::new(), inside(self));
        };
        let form = if self.code.locals[first.0].ty.is_copy() {
            Form::Place
        } else {
            Form::Reference
        };
        let (pattern, (mut patterns, printed)) =
            self.with_local(first, form, |this| this.with_parameters(rest, inside));
        patterns.insert(0, pattern);
        (patterns, printed)
    }

    pub fn local(&mut self, id: LocalId) -> Printed {
        self.read.insert(id);
        let local = self.scope.iter().rfind(|local| local.id == Some(id));
        let Local { name, form, .. } = local.expect("a Plan binds a local before it reads it");
        Printed::new(quote!(#name), *form, Binding::Postfix)
    }

    /// `let local = value;`, followed by `rest`.
    fn bind(
        &mut self,
        id: LocalId,
        value: &Expr,
        rest: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let (lifted, (form, value)) = self.isolate(|this| this.expr(value).bound(&value.ty));
        let (pattern, rest) = self.with_local(id, form, rest);
        quote!(#lifted let #pattern = #value; #rest)
    }

    /// The statements, followed by whatever `tail` prints with their locals in scope.
    pub fn statements(
        &mut self,
        statements: &[Stmt],
        tail: &mut dyn FnMut(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let mut printed = TokenStream::new();
        for (position, statement) in statements.iter().enumerate() {
            printed.extend(match statement {
                Stmt::Let(id, value) => {
                    let rest = self.bind(*id, value, |this| {
                        this.statements(&statements[position + 1..], tail)
                    });
                    return quote!(#printed #rest);
                }
                Stmt::For { clauses, body } => self.loops(clauses, &mut |this| this.body(body)),
                Stmt::If {
                    condition,
                    then,
                    otherwise,
                } => self.choice(condition, |this| (this.body(then), this.body(otherwise))),
                Stmt::Do(effect) => self.effect(effect),
            });
        }
        printed.extend(tail(self));
        printed
    }

    pub fn body(&mut self, statements: &[Stmt]) -> TokenStream {
        self.statements(statements, &mut |_| quote!())
    }

    /// An expression with no value, as statements.
    fn effect(&mut self, effect: &Expr) -> TokenStream {
        match &effect.kind {
            ExprKind::Op(Op::Nothing, _) => quote!(),
            ExprKind::Block(statements, last) => {
                self.statements(statements, &mut |this| this.effect(last))
            }
            ExprKind::If {
                condition,
                then,
                otherwise,
            } => self.choice(condition, |this| {
                (this.effect(then), this.effect(otherwise))
            }),
            _ => self.step(|this| {
                let call = this.value(effect);
                quote!(#call;)
            }),
        }
    }

    /// An `if` statement, whose two branches `branches` prints.
    pub fn choice(
        &mut self,
        condition: &Expr,
        branches: impl FnOnce(&mut Self) -> (TokenStream, TokenStream),
    ) -> TokenStream {
        let (lifted, condition) = self.isolate(|this| this.operand(condition).place());
        let (condition, then, otherwise) = match branches(self) {
            (then, otherwise) if then.is_empty() && otherwise.is_empty() => {
                // It decides nothing, but it may still fail.
                let condition = condition.tokens();
                return quote!(#lifted let _ = #condition;);
            }
            (then, otherwise) if then.is_empty() => (condition.negated(), otherwise, then),
            (then, otherwise) => (condition, then, otherwise),
        };
        let condition = condition.tokens();
        let otherwise = (!otherwise.is_empty()).then(|| or_else(otherwise));
        quote!(#lifted if #condition { #then } #otherwise)
    }

    /// The inside of a block that gives `expr`.
    pub fn tail(&mut self, expr: &Expr) -> TokenStream {
        let ExprKind::Block(statements, last) = &expr.kind else {
            return self.step(|this| this.value(expr));
        };
        match (statements.split_last(), &last.kind) {
            (Some((Stmt::Let(bound, value), before)), ExprKind::Local(read)) if bound == read => {
                self.statements(before, &mut |this| this.tail(value))
            }
            _ => self.statements(statements, &mut |this| this.tail(last)),
        }
    }

    /// The inside of a block or closure that gives `expr` as a `runtime::Result`.
    pub fn result(&mut self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            _ if expr.ty.scalar == Scalar::Unit => {
                let effect = self.effect(expr);
                quote!(#effect Ok(()))
            }
            ExprKind::Block(statements, last) => {
                self.statements(statements, &mut |this| this.result(last))
            }
            _ => self.step(|this| this.operand(expr).result(&expr.ty)),
        }
    }

    /// A nest of loops around `innermost`.
    pub fn loops(
        &mut self,
        clauses: &[Clause],
        innermost: &mut dyn FnMut(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let Some((first, inner)) = clauses.split_first() else {
            return innermost(self);
        };
        match first {
            Clause::Let(id, value) => self.bind(*id, value, |this| this.loops(inner, innermost)),
            Clause::Where(condition) => {
                self.choice(condition, |this| (this.loops(inner, innermost), quote!()))
            }
            Clause::For(id, source) => {
                let (lifted, members) = self.isolate(|this| this.members(source));
                let is_copy = self.code.locals[id.0].ty.is_copy();
                let form = if is_copy {
                    Form::Place
                } else {
                    Form::Reference
                };
                let (pattern, body) =
                    self.with_local(*id, form, |this| this.loops(inner, innermost));
                let copied = (source.ty.is_array() && is_copy).then(|| quote!(&));
                quote!(#lifted for #copied #pattern in #members { #body })
            }
        }
    }

    fn members(&mut self, source: &Expr) -> TokenStream {
        let ExprKind::Op(Op::Range, ends) = &source.kind else {
            return self.operand(source).reference();
        };
        let ends = self.operands(ends).into_iter();
        let ends = ends.map(|end| end.place().within(Binding::Prefix));
        quote!(#(#ends)..=*)
    }

    /// The name of a function's method, which [`Self::functions`] will then print.
    pub fn method_of(&mut self, id: FunctionId) -> Ident {
        if let Some((_, name)) = self.called.iter().find(|(called, _)| *called == id) {
            return name.clone();
        }
        let name = self.methods.claim(
            &format!("call {}", self.code.functions[id.0].name),
            Case::Snake,
        );
        self.called.push((id, name.clone()));
        name
    }

    /// What every method of the host takes after `self`: its name, and its type.
    pub fn context(&self) -> (TokenStream, TokenStream) {
        match self.host {
            Host::Model => (quote!(builder), quote!(&Builder)),
            Host::Solution => (quote!(model), quote!(&Model)),
        }
    }

    /// The context as a parameter of a method with this body.
    pub fn context_parameter(&self, body: &TokenStream) -> TokenStream {
        let (name, ty) = self.context();
        let name = super::pattern(name, body);
        quote!(#name: #ty)
    }

    /// A method for each function that the code printed so far reaches.
    pub fn functions(&mut self) -> TokenStream {
        let mut methods = TokenStream::new();
        let mut next = 0;
        while let Some((id, name)) = self.called.get(next).cloned() {
            next += 1;
            let function = &self.code.functions[id.0];
            let (patterns, body) = self.with_parameters(&function.parameters, &mut |this| {
                this.result(&function.body)
            });
            let types = function
                .parameters
                .iter()
                .map(|id| parameter_type(&self.code.locals[id.0].ty));
            let depth = function
                .is_recursive
                .then(|| quote!(let _depth = Depth::enter()?;));
            let (context, result) = (self.context_parameter(&body), rust_type(&function.body.ty));
            let comment = self.comments.on_item(&format!("`{}`", function.name));
            methods.extend(quote! {
                #comment
                fn #name(&self, #context, #(#patterns: #types),*) -> Result<#result> {
                    #depth
                    #body
                }
            });
        }
        methods
    }
}

/// `else { inside }`, or `else if` where that says the same.
pub fn or_else(inside: TokenStream) -> TokenStream {
    match syn::parse2::<syn::ExprIf>(inside.clone()) {
        Ok(_) => quote!(else #inside),
        Err(_) => quote!(else { #inside }),
    }
}
