//! Prints `strategy.rs`: the stages of the search, and the learned rules as code.

use heck::{ToSnakeCase, ToUpperCamelCase};
use multitac_model::plan::{RulePlan, Scalar};
use multitac_solver::{Setting, Stage, ValueRule, VariableRule};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::Namespace;
use super::printer::{Host, Printer};
use super::{Module, mentions};
use crate::strategy::Lowered;

fn field_of(position: usize) -> Ident {
    format_ident!("rule_{}", position + 1)
}

fn constant_of(position: usize) -> Ident {
    format_ident!("RULE_{}", position + 1)
}

pub fn print(module: &Module, strategy: &Lowered, methods: &mut Namespace) -> TokenStream {
    let gap = module.comments.on_item("");
    let stages = strategy.stages.iter().map(stage);
    let constants = strategy.rules.iter().enumerate().map(|(position, rule)| {
        let (comment, constant) = (module.comments.on_item(&rule.text), constant_of(position));
        let position = Literal::usize_unsuffixed(position);
        quote!(#comment const #constant: RuleId = RuleId(#position);)
    });
    let constants: Vec<_> = constants.collect();
    let rules = if strategy.rules.is_empty() {
        quote! {
            /// This strategy has no learned rule.
            pub(crate) fn rules(_: &Model, _: &Problem) -> Vec<Scores> {
                Vec::new()
            }
        }
    } else {
        learned_rules(module, &strategy.rules, methods)
    };
    quote! {
        #(#constants)*

        #gap
        /// The stages take turns. In each order, a later rule breaks the ties of the earlier ones.
        pub(crate) fn stages() -> Vec<Stage> {
            Vec::from([#(#stages),*])
        }

        #gap
        #rules
    }
}

fn stage(stage: &Stage) -> TokenStream {
    let name = stage.schema.name();
    let (variant, module) = (
        format_ident!("{}", name.to_upper_camel_case()),
        format_ident!("{}", name.to_snake_case()),
    );
    let module = quote!(multitac_solver::#module);
    let settings = stage.schema.settings().into_iter().map(
        |Setting {
             name,
             type_name,
             value,
         }| {
            let (name, type_name) = (format_ident!("{name}"), format_ident!("{type_name}"));
            let is_variant = value.starts_with(char::is_uppercase);
            let value: TokenStream = value.parse().expect("a setting prints as Rust");
            if is_variant {
                quote!(#name: #module::#type_name::#value)
            } else {
                quote!(#name: #value)
            }
        },
    );
    let learned = |position: usize| {
        let constant = constant_of(position);
        quote!(Learned(#constant))
    };
    let generic = |rule: &dyn std::fmt::Debug| {
        let variant = format_ident!("{}", format!("{rule:?}"));
        quote!(#variant)
    };
    let variables = stage.order.variables.iter().map(|rule| match rule {
        VariableRule::Learned(id) => learned(id.0),
        other => generic(other),
    });
    let values = stage.order.values.iter().map(|rule| match rule {
        ValueRule::Learned(id) => learned(id.0),
        other => generic(other),
    });
    let share = Literal::u32_unsuffixed(stage.share);
    quote! {
        Stage {
            schema: Schema::#variant(#module::Settings { #(#settings),* }),
            share: #share,
            order: Order {
                variables: Vec::from([#(VariableRule::#variables),*]),
                values: Vec::from([#(ValueRule::#values),*]),
            },
        }
    }
}

/// The type that holds each rule's counters, and its implementation of the schemas' trait.
fn learned_rules(module: &Module, rules: &[RulePlan], methods: &mut Namespace) -> TokenStream {
    let gap = module.comments.on_item("");
    let fields: Vec<_> = (0..rules.len()).map(field_of).collect();
    let grounders: Vec<_> = fields
        .iter()
        .map(|field| format_ident!("score_{field}"))
        .collect();
    let ground = rules
        .iter()
        .zip(&grounders)
        .map(|(rule, name)| ground(module, rule, name, methods));
    let ground: Vec<_> = ground.collect();

    // A method's parameters and body, given the rules that it concerns.
    let dispatch = |concerns: &dyn Fn(&RulePlan) -> bool,
                    call: TokenStream,
                    parameters: &[(Ident, TokenStream)]| {
        let concerned = rules.iter().enumerate().filter(|(_, rule)| concerns(rule));
        let arms: Vec<_> = concerned
            .map(|(position, _)| (constant_of(position), field_of(position)))
            .collect();
        let (constants, fields): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
        let (names, types): (Vec<_>, Vec<_>) = parameters.iter().cloned().unzip();
        if constants.is_empty() {
            return (quote!(_: RuleId, #(_: #types),*), quote!(0));
        }
        let arms = constants
            .iter()
            .zip(&fields)
            .map(|(constant, field)| quote!(#constant => self.#field.#call(#(#names),*),));
        (
            quote!(rule: RuleId, #(#names: #types),*),
            quote!(match rule { #(#arms)* _ => 0, }),
        )
    };
    let var = (format_ident!("var"), quote!(Var));
    let value = (format_ident!("value"), quote!(i64));
    let domains = (format_ident!("domains"), quote!(&impl Domains));
    let (refresh_parameters, refresh) =
        dispatch(&|rule| !rule.is_static(), quote!(refresh), &[domains]);
    let (variable_parameters, variable_score) = dispatch(
        &|rule| !rule.orders_values(),
        quote!(of_variable),
        std::slice::from_ref(&var),
    );
    let (value_parameters, value_score) =
        dispatch(&RulePlan::orders_values, quote!(of_value), &[var, value]);
    let constants = (0..rules.len()).map(constant_of);
    quote! {
        pub(crate) fn rules(model: &Model, problem: &Problem) -> LearnedRules {
            LearnedRules { #(#fields: model.#grounders(problem),)* }
        }

        #gap
        /// Each rule's scores. Those that read the search are counters, updated by differences.
        pub(crate) struct LearnedRules {
            #(#fields: Scores,)*
        }

        #gap
        impl Rules for LearnedRules {
            fn is_static(&self, rule: RuleId) -> bool {
                match rule {
                    #(#constants => self.#fields.is_static(),)*
                    _ => true,
                }
            }

            #gap
            #[inline]
            fn refresh(&mut self, #refresh_parameters) -> Work { #refresh }

            #gap
            #[inline]
            fn variable_score(&self, #variable_parameters) -> i64 { #variable_score }

            #gap
            #[inline]
            fn value_score(&self, #value_parameters) -> i64 { #value_score }
        }

        #gap
        impl Model {
            #(#ground)*
        }
    }
}

/// The method that works out a rule's scores on one problem.
fn ground(module: &Module, rule: &RulePlan, name: &Ident, methods: &mut Namespace) -> TokenStream {
    let mut printer = Printer::new(module, Host::Model, &rule.code, methods);
    let locals: Vec<_> = rule.indices.iter().copied().chain(rule.value).collect();
    let (mut patterns, score) = printer.with_parameters(&locals, &mut |printer| {
        if rule.is_static() {
            printer.step(|printer| {
                let score = printer.operand(&rule.score).place().tokens();
                quote!(Ok(Int::from(#score)))
            })
        } else {
            printer.result(&rule.score)
        }
    });
    let value = rule.value.and_then(|_| patterns.pop());
    let is_read = |pattern: &TokenStream| pattern.to_string() != "_";
    let read = patterns
        .iter()
        .enumerate()
        .filter(|(_, pattern)| is_read(pattern));
    let (positions, read): (Vec<_>, Vec<_>) = read
        .map(|(position, name)| (Literal::usize_unsuffixed(position), name))
        .unzip();
    let index = if read.is_empty() {
        quote!(_)
    } else {
        quote!(index)
    };
    let is_boolean = rule
        .value
        .is_some_and(|id| rule.code.locals[id.0].ty.is(Scalar::Bool));
    let truth = value
        .as_ref()
        .filter(|value| is_boolean && is_read(value))
        .map(|value| quote!(let #value = #value != 0;));
    let body = quote!({ #(let #read = index[#positions];)* #truth #score });

    let target = printer.global(rule.target).tokens();
    let is_array = module.plan.declaration(rule.target).ty.is_array();
    let targets = if is_array {
        quote!(&#target)
    } else {
        quote!(&Array::from_iter([#target]))
    };
    let call = match value {
        Some(value) => quote!(runtime::score_values(builder, #targets, |#index, #value| #body)),
        None => quote!(runtime::score_variables(builder, #targets, |#index| #body)),
    };
    let graph = mentions(&call, "graph").then(|| quote!(let graph = &Graph::new(problem);));
    let (comment, functions) = (module.comments.on_item(&rule.text), printer.functions());
    quote! {
        #comment
        fn #name(&self, problem: &Problem) -> Scores {
            runtime::ground(problem, |builder| {
                #graph
                #call
            })
        }

        #functions
    }
}
