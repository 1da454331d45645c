//! Prints `model.rs`: the model's declarations, and the code that gives them their values.

use multitac_model::plan::{Declaration, EnumId, GlobalId, Role, Scalar};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::names::Namespace;
use super::printed::rust_type;
use super::printer::{Host, Printer};
use super::sources::Sources;
use super::{Module, pattern};

pub fn print(
    module: &Module,
    sources: &Sources,
    is_recursive: bool,
    methods: &mut Namespace,
) -> TokenStream {
    let Module {
        plan,
        names,
        comments,
        ..
    } = module;
    let fields = module.declarations().map(|(id, declaration)| {
        let (comment, field, ty) = (
            module.describe(declaration),
            names.field(id),
            rust_type(&declaration.ty),
        );
        let members = match declaration.role {
            Role::Enum(id) => Some(&names.of_enum(id).field),
            _ => None,
        };
        let members = members.iter();
        quote!(#comment pub #field: #ty, #(pub #members: EnumType,)*)
    });
    let fields: Vec<_> = fields.collect();
    let constants =
        (0..plan.enums.len()).map(|position| member_constants(module, EnumId(position)));
    let constants: Vec<_> = constants.collect();

    let mut printer = Printer::new(module, Host::Model, &plan.code, methods);
    let loads: TokenStream = module
        .declarations()
        .map(|(id, _)| printer.load(id))
        .collect();
    let functions = printer.functions();
    let builder = printer.context_parameter(&loads);
    let loader = pattern(quote!(loader), &loads);
    let declared_names = plan
        .declarations
        .iter()
        .map(|declaration| &declaration.name)
        .chain(&plan.annotation_names);
    let (source, gap) = (sources.table(is_recursive), comments.on_item(""));
    quote! {
        pub(crate) static SOURCE: Source = #source;

        #gap
        /// The names that data may assign.
        pub(crate) const NAMES: &[&str] = &[#(#declared_names),*];

        #(#constants)*

        #gap
        /// Every parameter of one instance, and a handle for every variable.
        #[derive(Clone, Debug, Default)]
        pub struct Model {
            #(#fields)*
        }

        #gap
        impl Model {
            /// Reads and checks the parameters and declares the variables, in dependency order.
            pub(crate) fn load(&mut self, #builder, #loader: &mut Loader) -> Result<()> {
                #loads
                Ok(())
            }

            #functions
        }
    }
}

fn member_constants(module: &Module, id: EnumId) -> TokenStream {
    let names = module.names.of_enum(id);
    if names.constants.is_empty() {
        return quote!();
    }
    let (holder, constants, gap) = (&names.holder, &names.constants, module.comments.on_item(""));
    let positions = (1..).map(Literal::i64_unsuffixed);
    quote! {
        #gap
        /// The members of an enum of the model, as the integers that stand for them.
        pub struct #holder;

        #gap
        impl #holder {
            #(pub const #constants: i64 = #positions;)*
        }
    }
}

impl Printer<'_> {
    /// The statements that give a declaration its value.
    fn load(&mut self, id: GlobalId) -> TokenStream {
        let declaration = self.plan.declaration(id);
        let (name, field) = (&declaration.name, self.names.field(id));
        let family = Literal::u32_unsuffixed(self.plan.declaration_family(id).0);
        let comment = self.comments.statement(self.plan.text(declaration.span));
        if let Role::Enum(members) = declaration.role {
            let span = quote!(SOURCE.span(Family(#family)));
            let loaded = match &self.plan.enums[members.0].members {
                Some(names) if names.is_empty() => {
                    quote!(loader.defined_enum(EnumType::anonymous(#name, 0), #span))
                }
                Some(names) => {
                    quote!(loader.defined_enum(EnumType::new(#name, [#(#names),*]), #span))
                }
                None => quote!(loader.input_enum(#name, #span)),
            };
            let members = &self.names.of_enum(members).field;
            return quote! {
                #comment
                self.#members = #loaded?;
                self.#field = self.#members.as_set();
            };
        }
        let index_sets = declaration.index_sets.iter();
        let index_sets = index_sets
            .map(|set| {
                set.as_ref()
                    .map(|set| self.enclosed(set).value(&set.ty).tokens())
            })
            .collect();
        let shape = self.shape(declaration, index_sets, |printer, id| {
            printer.member_names(id)
        });
        let declared = quote!(SOURCE.declared(builder, #name, #shape));
        let declared = match &declaration.domain {
            Some(domain) => {
                let confine = self.step(|this| {
                    let domain = this.value(domain);
                    quote!(declared.domain = Some(#domain);)
                });
                quote!(let mut declared = #declared; #confine)
            }
            None => quote!(let declared = #declared;),
        };
        let (definition, loaded) = self.loader_call(declaration);
        quote! {
            #comment
            builder.family(Family(#family));
            #declared
            #definition
            self.#field = #loaded?;
        }
    }

    /// The statement that works out a definition, if there is one, and the call that takes it.
    fn loader_call(&mut self, declaration: &Declaration) -> (TokenStream, TokenStream) {
        let ty = &declaration.ty;
        match &declaration.role {
            Role::Defined(definition) if ty.is_var() => {
                let closure = self.closure(definition);
                let method = if ty.is_array() {
                    quote!(defined_variables)
                } else {
                    quote!(defined_variable)
                };
                (
                    quote!(let defined = #closure;),
                    quote!(loader.#method(builder, &declared, defined())),
                )
            }
            Role::Defined(definition) => {
                let define = self.step(|this| {
                    let value = this.value(definition);
                    quote!(let defined = #value;)
                });
                (define, quote!(loader.defined(&declared, defined)))
            }
            Role::Decision if ty.is_array() => {
                (quote!(), quote!(loader.decisions(builder, &declared)))
            }
            Role::Decision => (quote!(), quote!(loader.decision(builder, &declared))),
            Role::Input | Role::Enum(_) => (quote!(), quote!(loader.input(&declared))),
        }
    }

    /// An enum's names, from the model.
    pub fn member_names(&self, id: EnumId) -> Option<TokenStream> {
        let (model, field) = (self.model(), &self.names.of_enum(id).field);
        Some(quote!(#model.#field.clone()))
    }

    /// A declaration's `Shape`, with the index sets that are given and the enums that `names` knows.
    pub fn shape(
        &self,
        declaration: &Declaration,
        index_sets: Vec<Option<TokenStream>>,
        names: impl Fn(&Self, EnumId) -> Option<TokenStream>,
    ) -> TokenStream {
        let ty = &declaration.ty;
        let scalar = match (ty.members.and_then(|id| names(self, id)), ty.scalar.par()) {
            (Some(members), _) => quote!(Scalar::Enum(#members)),
            (_, Scalar::Bool) => quote!(Scalar::Bool),
            (_, Scalar::Float) => quote!(Scalar::Float),
            (_, Scalar::String) => quote!(Scalar::String),
            _ => quote!(Scalar::Int),
        };
        let element = if ty.scalar == Scalar::Set {
            quote!(Shape::set(#scalar))
        } else {
            quote!(Shape::scalar(#scalar))
        };
        let mut index_sets = index_sets.into_iter();
        let dimensions = ty.dimensions.iter().map(|labels| {
            match (
                index_sets.next().flatten(),
                labels.and_then(|id| names(self, id)),
            ) {
                (Some(set), None) => set,
                (None, None) => quote!(Dimension::ANY),
                (set, Some(labels)) => {
                    let set = set.map_or(quote!(None), |set| quote!(Some(#set)));
                    quote!(Dimension { index_set: #set, labels: Some(#labels) })
                }
            }
        });
        quote!(#element #(.indexed_by(#dimensions))*)
    }
}
