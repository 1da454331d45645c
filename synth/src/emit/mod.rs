//! The Rust emitter: a model and a strategy in, the files of a standalone crate out.
//!
//! It only prints what the lowering has settled, and equal inputs give equal bytes.

mod constraints;
mod expr;
mod hoist;
mod interface;
mod model;
mod names;
mod package;
mod printed;
mod printer;
mod render;
mod sources;
mod strategy;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use itertools::Itertools;
use multitac_model::Model;
use multitac_model::plan::{Declaration, EnumId, GlobalId, Plan, Role};
use multitac_syntax::Span;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use sha2::{Digest, Sha256};

use names::{Names, Namespace};
pub use package::{CrateName, Runtime};
use render::Comments;
use sources::Sources;

use crate::strategy::{Lowered, Strategy};

/// The text of each file, by its path from the crate's root.
pub type Files = BTreeMap<String, String>;

/// One source file in the making.
struct Module<'a> {
    plan: &'a Plan,
    names: &'a Names,
    comments: Comments,
}

impl Module<'_> {
    fn declarations(&self) -> impl Iterator<Item = (GlobalId, &Declaration)> {
        (0..).map(GlobalId).zip(&self.plan.declarations)
    }

    /// An item's place, comments and text.
    fn quotation(&self, span: Span, remarks: &[String]) -> String {
        let (file, line) = (
            sources::file_name(self.plan, span.file),
            self.plan.sources.line(span),
        );
        let remarks = remarks
            .iter()
            .map(|remark| format!("% {remark}\n"))
            .join("");
        format!("{file}:{line}\n{remarks}{}", self.plan.text(span))
    }

    /// The comment on a declaration's field.
    fn describe(&self, declaration: &Declaration) -> TokenStream {
        let text = self.plan.text(declaration.span);
        let remarks = declaration
            .comments
            .iter()
            .map(|remark| format!("  % {remark}"))
            .join("");
        self.comments.on_field(&format!(
            "{}{remarks}",
            text.lines().next().unwrap_or_default()
        ))
    }
}

/// `name` if `body` uses it, and else the pattern that ignores it.
fn pattern(name: TokenStream, body: &TokenStream) -> TokenStream {
    if mentions(body, &name.to_string()) {
        name
    } else {
        quote!(_)
    }
}

/// Whether `tokens` use the variable `name`. A field of that name does not count.
fn mentions(tokens: &TokenStream, name: &str) -> bool {
    let trees: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let is_punct = |position: Option<usize>, wanted: char| matches!(position.and_then(|position| trees.get(position)), Some(TokenTree::Punct(punct)) if punct.as_char() == wanted);
    trees.iter().enumerate().any(|(position, tree)| match tree {
        TokenTree::Group(group) => mentions(&group.stream(), name),
        TokenTree::Ident(ident) => {
            ident == name
                && !is_punct(position.checked_sub(1), '.')
                && !is_punct(Some(position + 1), ':')
        }
        _ => false,
    })
}

/// The files of a crate that solves `model` by `strategy`, before `rustfmt`.
pub fn emit(
    model: &Model,
    strategy: &Strategy,
    name: &CrateName,
    runtime: &Runtime,
) -> Result<Files> {
    let (plan, lowered) = (model.plan(), strategy.lower(model)?);
    let (names, sources) = (Names::new(plan), Sources::new(plan));
    let mut files: Files = sources
        .files()
        .map(|(path, text)| (path, text.to_owned()))
        .collect();
    files.insert("strategy.toml".into(), strategy.to_toml());
    let digest = Sha256::digest(files.values().join("\0"));
    let hash = digest
        .iter()
        .take(8)
        .map(|byte| format!("{byte:02x}"))
        .join("");
    let header = format!(
        "// Written by multitac {} from a model and strategy with the hash {hash}.\n\n",
        env!("CARGO_PKG_VERSION")
    );

    let mut code = model_code(plan, &names, &sources, &lowered)
        .context("internal error: the emitter printed invalid Rust")?;
    code.extend(fixed_code(plan, &names, name));
    files.extend(
        code.into_iter()
            .map(|(path, text)| (path, format!("{header}{text}"))),
    );
    let model_file = sources
        .files()
        .next()
        .map(|(path, _)| path)
        .unwrap_or_default();
    let readme = format!(
        include_str!("../../templates/README.md.in"),
        name = name.as_str(),
        library = name.library(),
        model = model_file
    );
    files.insert("README.md".into(), readme);
    files.insert(".gitignore".into(), "/target\n".into());
    package::add_package(&mut files, name, runtime, &lowered)?;
    Ok(files)
}

/// The types that hold the constants of the model's enums.
fn enum_holders(plan: &Plan, names: &Names) -> Vec<String> {
    let enums = (0..plan.enums.len()).map(|position| names.of_enum(EnumId(position)));
    enums
        .filter(|names| !names.constants.is_empty())
        .map(|names| names.holder.to_string())
        .collect()
}

/// The files that are printed from the Plan.
fn model_code(
    plan: &Plan,
    names: &Names,
    sources: &Sources,
    lowered: &Lowered,
) -> syn::Result<Files> {
    let holders: Vec<_> = enum_holders(plan, names)
        .into_iter()
        .map(|holder| ("crate::model", holder))
        .collect();
    let is_recursive = [&plan.code, &plan.output.code]
        .into_iter()
        .chain(lowered.rules.iter().map(|rule| &rule.code))
        .any(|code| code.functions.iter().any(|function| function.is_recursive));
    let mut files = Files::new();
    let mut methods = Namespace::default();
    let mut add =
        |name: &str,
         purpose: &str,
         print: &mut dyn FnMut(&Module, &mut Namespace) -> TokenStream| {
            let module = Module {
                plan,
                names,
                comments: Comments::default(),
            };
            let items = print(&module, &mut methods);
            files.insert(
                format!("src/{name}.rs"),
                render::file(purpose, items, &module.comments, &holders)?,
            );
            syn::Result::Ok(())
        };
    add(
        "model",
        "The model's parameters and variables.",
        &mut |module, methods| model::print(module, sources, is_recursive, methods),
    )?;
    add(
        "constraints",
        "The model's constraints and objective.",
        &mut constraints::print,
    )?;
    add(
        "strategy",
        "How to search: `strategy.toml` as code.",
        &mut |module, methods| strategy::print(module, lowered, methods),
    )?;
    add("instance", "The input of one problem.", &mut |module, _| {
        interface::instance(module)
    })?;
    add(
        "solution",
        "A solution, and how it is printed.",
        &mut |module, _| interface::solution(module, sources),
    )?;
    Ok(files)
}

/// The files that differ between models only in a few names.
fn fixed_code(plan: &Plan, names: &Names, name: &CrateName) -> Files {
    let exports = enum_holders(plan, names)
        .into_iter()
        .chain(["Model".to_owned()])
        .sorted()
        .join(", ");
    let needs_data = |declaration: &&Declaration| match declaration.role {
        Role::Input => true,
        Role::Enum(id) => plan.enums[id.0].members.is_none(),
        _ => false,
    };
    let (status, expected) = match plan.declarations.iter().find(needs_data) {
        Some(input) => (1, format!("no value for `{}`", input.name)),
        None => (0, "%%%mzn-stat-end".to_owned()),
    };
    let fill = |template: &str| {
        template
            .replace("$NAME", name.as_str())
            .replace("$LIBRARY", &name.library())
            .replace("$EXPORTS", &exports)
            .replace("$STATUS", &status.to_string())
            .replace("$EXPECTED", &format!("{expected:?}"))
    };
    let templates = [
        ("src/lib.rs", include_str!("../../templates/lib.rs.in")),
        ("src/main.rs", include_str!("../../templates/main.rs.in")),
        (
            "tests/smoke.rs",
            include_str!("../../templates/smoke.rs.in"),
        ),
    ];
    templates
        .into_iter()
        .map(|(path, template)| (path.to_owned(), fill(template)))
        .collect()
}
