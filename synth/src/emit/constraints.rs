//! Prints `constraints.rs`: a method for each constraint item, and the goal.

use multitac_model::plan::{GlobalId, Goal};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Module;
use super::names::Namespace;
use super::printer::{Host, Printer};

pub fn print(module: &Module, methods: &mut Namespace) -> TokenStream {
    let Module { plan, comments, .. } = module;
    let mut printer = Printer::new(module, Host::Model, &plan.code, methods);
    let (mut calls, mut items) = (TokenStream::new(), TokenStream::new());
    for (position, item) in plan.constraints.iter().enumerate() {
        let line = format!("line {}", plan.sources.line(item.span));
        let method = printer.claim_method(
            &item
                .name
                .as_ref()
                .map_or(line, |name| format!("require {name}")),
        );
        let family = Literal::u32_unsuffixed(plan.constraint_family(position).0);
        calls.extend(
            quote!(runtime::constraint(builder, Family(#family), || self.#method(builder))?;),
        );
        let body = printer.body(&item.body);
        let builder = printer.context_parameter(&body);
        let comment = comments.on_item(&module.quotation(item.span, &item.comments));
        items.extend(quote! {
            #comment
            fn #method(&self, #builder) -> Result<()> {
                #body
                Ok(())
            }
        });
    }
    let goal = goal(&mut printer);
    let annotation = printer.body(&plan.search);
    let annotation = (!annotation.is_empty()).then(|| {
        let comment = comments.statement(
            "The search annotation. If it is undefined it is cut short, which changes no answer.",
        );
        quote!(#comment runtime::catch_in(|| { #annotation Ok(true) })?;)
    });
    let body = quote!(#calls #goal #annotation);
    let builder = printer.context_parameter(&body);
    let (distinguish, functions) = (distinguish(&printer), printer.functions());
    quote! {
        impl Model {
            /// Adds every constraint, the objective and the search annotation.
            pub(crate) fn constrain(&self, #builder) -> Result<()> {
                #body
                Ok(())
            }

            #items
            #distinguish
            #functions
        }
    }
}

fn goal(printer: &mut Printer) -> TokenStream {
    let (method, objective) = match &printer.plan.goal {
        Goal::Satisfy => return quote!(),
        Goal::Minimize(objective) => (quote!(minimize), objective),
        Goal::Maximize(objective) => (quote!(maximize), objective),
    };
    let set_objective = printer.step(|printer| {
        let objective = printer.operand(objective).place().tokens();
        quote!(builder.#method(#objective);)
    });
    quote! {
        runtime::constraint(builder, Family(0), || {
            #set_objective
            Ok(())
        })?;
    }
}

fn distinguish(printer: &Printer) -> TokenStream {
    let by = |ids: &[GlobalId]| -> TokenStream {
        let variables = ids
            .iter()
            .filter(|&&id| printer.plan.declaration(id).ty.is_var());
        let calls = variables.map(|&id| {
            let handles = printer.global(id).tokens();
            if printer.plan.declaration(id).ty.is_array() {
                quote!(runtime::distinguish_by(builder, #handles.as_slice());)
            } else {
                quote!(runtime::distinguish_by(builder, &[#handles]);)
            }
        });
        calls.collect()
    };
    let output = &printer.plan.output;
    let (in_text, in_data) = (by(&output.distinguishing), by(&output.shown));
    let (prints_text, body) = if output.distinguishing == output.shown {
        (quote!(_), in_data)
    } else {
        (
            quote!(prints_text),
            quote!(if prints_text { #in_text } else { #in_data }),
        )
    };
    let (gap, builder) = (
        printer.comments.on_item(""),
        printer.context_parameter(&body),
    );
    quote! {
        #gap
        /// Says which variables tell solutions apart: those that get printed.
        pub(crate) fn distinguish(&self, #builder, #prints_text: bool) {
            #body
        }
    }
}
