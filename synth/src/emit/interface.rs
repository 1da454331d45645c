//! Prints `instance.rs` and `solution.rs`: the typed values that a library's caller sees.

use multitac_model::plan::{Declaration, EnumId, GlobalId, Role};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::names::Namespace;
use super::printed::rust_type;
use super::printer::{Host, Printer};
use super::sources::Sources;
use super::{Module, pattern};

pub fn instance(module: &Module) -> TokenStream {
    let Module {
        plan,
        names,
        comments,
        ..
    } = module;
    let mut methods = Namespace::default();
    let printer = Printer::new(module, Host::Solution, &plan.code, &mut methods);
    let (mut fields, mut taken, mut assigned) = (Vec::new(), Vec::new(), Vec::new());
    for (id, declaration) in module.declarations() {
        let (name, field) = (&declaration.name, names.field(id));
        let (ty, source, assignment) = match declaration.role {
            Role::Input => {
                let value = if declaration.ty.is_copy() {
                    quote!(self.#field)
                } else {
                    quote!(self.#field.clone())
                };
                let shape = printer.shape(declaration, Vec::new(), instance_member_names);
                (
                    rust_type(&declaration.ty),
                    field,
                    quote!(text.assign(#name, #value, #shape);),
                )
            }
            Role::Enum(members) if plan.enums[members.0].members.is_none() => (
                quote!(EnumType),
                &names.of_enum(members).field,
                quote!(text.define_enum(#name, &self.#field);),
            ),
            _ => continue,
        };
        let comment = module.describe(declaration);
        fields.push(quote!(#comment pub #field: #ty,));
        taken.push(quote!(#field: model.#source,));
        assigned.push(assignment);
    }
    let decisions = plan
        .declarations
        .iter()
        .filter(|declaration| matches!(declaration.role, Role::Decision));
    let decisions = decisions.map(|declaration| &declaration.name);
    let (taken, gap) = (quote!(#(#taken)*), comments.on_item(""));
    let model = pattern(quote!(model), &taken);
    let mutable = (!assigned.is_empty()).then(|| quote!(mut));
    quote! {
        /// The variables that a data file may fix, for which an [`Instance`] has no room.
        pub(crate) const DECISIONS: &[&str] = &[#(#decisions),*];

        #gap
        /// The data of one problem. Arrays keep the model's index sets.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Instance {
            #(#fields)*
        }

        #gap
        impl Instance {
            pub(crate) fn from_model(#model: Model) -> Self {
                Self { #taken }
            }

            #gap
            pub(crate) fn to_data(&self) -> std::result::Result<Data, Diagnostic> {
                let #mutable text = DataText::default();
                #(#assigned)*
                text.finish()
            }
        }
    }
}

/// An enum's names, from the instance if the data gives them and else as the model lists them.
fn instance_member_names(printer: &Printer, id: EnumId) -> Option<TokenStream> {
    let definition = &printer.plan.enums[id.0];
    let (name, field) = (
        &definition.name,
        printer.names.field(definition.declaration),
    );
    match &definition.members {
        Some(members) if members.is_empty() => None,
        Some(members) => Some(quote!(EnumType::new(#name, [#(#members),*]))),
        None => Some(quote!(self.#field.clone())),
    }
}

pub fn solution(module: &Module, sources: &Sources) -> TokenStream {
    let Module {
        plan,
        names,
        comments,
        ..
    } = module;
    let mut methods = Namespace::default();
    let mut printer = Printer::new(module, Host::Solution, &plan.output.code, &mut methods);
    let variables: Vec<_> = module
        .declarations()
        .filter(|(_, declaration)| declaration.ty.is_var())
        .collect();
    let fields = variables.iter().map(|&(id, declaration)| {
        let (comment, field, ty) = (
            module.describe(declaration),
            names.field(id),
            rust_type(&declaration.ty.par()),
        );
        quote!(#comment pub #field: #ty,)
    });
    let fields: Vec<_> = fields.collect();
    let read: TokenStream = variables
        .iter()
        .map(|&(id, declaration)| read(module, id, declaration))
        .collect();
    let (model, values) = (
        pattern(quote!(model), &read),
        pattern(quote!(values), &read),
    );

    let named = plan.output.shown.iter().map(|&id| {
        let declaration = plan.declaration(id);
        let (name, value) = (
            &declaration.name,
            printer.global(id).value(&declaration.ty).tokens(),
        );
        let shape = printer.shape(declaration, Vec::new(), Printer::member_names);
        quote!(Named { name: #name, value: #value.into(), shape: #shape })
    });
    let named = quote!(Vec::from([#(#named),*]));
    let named_context = printer.context_parameter(&named);

    let text = plan.output.text.as_ref().map_or(quote!(Ok(None)), |text| {
        let (item, closure) = (
            Literal::usize_unsuffixed(sources.output_item()),
            printer.closure(text),
        );
        quote!(SOURCE.run(#item, #closure).map(Some))
    });
    let (text_context, functions, gap) = (
        printer.context_parameter(&text),
        printer.functions(),
        comments.on_item(""),
    );
    quote! {
        /// A value for every variable of the model.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Solution {
            #(#fields)*
        }

        #gap
        impl Solution {
            pub(crate) fn read(#model: &Model, #values: &[i64]) -> Self {
                Self { #read }
            }

            #gap
            /// What the `dzn` and `json` output modes print.
            pub(crate) fn named_values(&self, #named_context) -> Vec<Named<'static>> {
                #named
            }

            #gap
            /// What the model's output items print, if it has any.
            pub(crate) fn text(&self, #text_context) -> std::result::Result<Option<String>, Diagnostic> {
                #text
            }

            #functions
        }
    }
}

fn read(module: &Module, id: GlobalId, declaration: &Declaration) -> TokenStream {
    let field = module.names.field(id);
    if declaration.ty.is_array() {
        quote!(#field: runtime::values_in(&model.#field, values),)
    } else {
        quote!(#field: Handle::value_in(model.#field, values),)
    }
}
