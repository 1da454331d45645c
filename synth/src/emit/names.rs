//! Turns the model's names into Rust identifiers that neither clash nor mean anything else.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use multitac_model::plan::{Declaration, EnumId, GlobalId, Plan, Scalar};
use proc_macro2::{Ident, Span};

use super::render;

/// The types that a generated crate defines, and those that `lib.rs` and Rust's prelude bring in.
const OWN_TYPES: [&str; 21] = [
    "Built",
    "Default",
    "Err",
    "Flags",
    "From",
    "Instance",
    "Instant",
    "Into",
    "LearnedRules",
    "Model",
    "None",
    "Ok",
    "Option",
    "OutputMode",
    "Self",
    "Session",
    "Solution",
    "Some",
    "Std",
    "String",
    "Vec",
];

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    UpperCamel,
    ShoutySnake,
}

/// Whether Rust would take `name` for an ordinary identifier.
pub fn is_identifier(name: &str) -> bool {
    // `gen` is reserved from the 2024 edition on.
    name != "gen" && !name.starts_with("r#") && syn::parse_str::<Ident>(name).is_ok()
}

/// `name` in ASCII and in the given case, numbered if need be until it is not taken.
pub fn identifier(name: &str, case: Case, is_taken: impl Fn(&str) -> bool) -> Ident {
    let ascii = deunicode::deunicode(name);
    let starts_with_letter = ascii
        .chars()
        .find(char::is_ascii_alphanumeric)
        .is_some_and(|first| first.is_alphabetic());
    let words = if starts_with_letter {
        ascii
    } else {
        format!("x {ascii}")
    };
    let spell = |words: &str| match case {
        Case::Snake => words.to_snake_case(),
        Case::UpperCamel => words.to_upper_camel_case(),
        Case::ShoutySnake => words.to_shouty_snake_case(),
    };
    let mut spelled = spell(&words);
    let mut number = 1;
    while !is_identifier(&spelled) || is_taken(&spelled) {
        number += 1;
        spelled = spell(&format!("{words} {number}"));
    }
    Ident::new(&spelled, Span::call_site())
}

/// Hands out identifiers, each once.
#[derive(Default)]
pub struct Namespace(Vec<String>);

impl Namespace {
    pub fn reserving<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(str::to_owned).collect())
    }

    pub fn claim(&mut self, name: &str, case: Case) -> Ident {
        let claimed = identifier(name, case, |name| self.0.iter().any(|taken| taken == name));
        self.0.push(claimed.to_string());
        claimed
    }
}

pub struct EnumNames {
    /// The field of `Model` that holds the members' names.
    pub field: Ident,
    /// The type that has a constant for each member, if the model lists them.
    pub holder: Ident,
    pub constants: Vec<Ident>,
}

/// The Rust names of everything that the model declares at its top level.
pub struct Names {
    fields: Vec<Ident>,
    enums: Vec<EnumNames>,
}

impl Names {
    pub fn new(plan: &Plan) -> Self {
        let mut namespace = Namespace::default();
        // `Task` and `task` may both exist. The one that is already a Rust name keeps it.
        let mut order: Vec<usize> = (0..plan.declarations.len()).collect();
        order.sort_by_key(|&position| {
            let name = &plan.declarations[position].name;
            *name != name.to_snake_case()
        });
        let mut fields = Vec::new();
        for position in order {
            let Declaration { name, ty, .. } = &plan.declarations[position];
            let is_clashing_set = ty.is(Scalar::Set) && namespace.0.contains(&name.to_snake_case());
            let name = if is_clashing_set {
                &format!("{name} set")
            } else {
                name
            };
            fields.push((position, namespace.claim(name, Case::Snake)));
        }
        fields.sort_by_key(|&(position, _)| position);

        let mut types = Namespace::reserving(OWN_TYPES.into_iter().chain(render::imported_names()));
        let enums = plan.enums.iter().map(|definition| {
            let mut constants = Namespace::default();
            let members = definition.members.iter().flatten();
            EnumNames {
                field: namespace.claim(&format!("{} names", definition.name), Case::Snake),
                holder: types.claim(&definition.name, Case::UpperCamel),
                constants: members
                    .map(|member| constants.claim(member, Case::ShoutySnake))
                    .collect(),
            }
        });
        Self {
            enums: enums.collect(),
            fields: fields.into_iter().map(|(_, field)| field).collect(),
        }
    }

    pub fn field(&self, id: GlobalId) -> &Ident {
        &self.fields[id.0]
    }

    pub fn of_enum(&self, id: EnumId) -> &EnumNames {
        &self.enums[id.0]
    }
}
