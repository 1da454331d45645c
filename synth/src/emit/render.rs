//! Turns tokens into the text of a source file, with its imports and comments.
//!
//! Tokens cannot hold plain comments, so a numbered mark stands in for each until the file has
//! been printed. The model's text only ever goes into such comments and into string literals.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{ImplItem, Item};

/// rustfmt takes time exponential in the nesting, so it must leave deeper methods alone.
const DEEPEST_FORMATTED: usize = 24;

/// What generated code may name, by the module that it comes from.
const IMPORTS: [(&str, &[&str]); 7] = [
    ("std::ops", &["ControlFlow"]),
    ("multitac_solver::program", &["Output"]),
    (
        "multitac_solver::runtime",
        &[
            "Answer", "DataText", "Depth", "Graph", "Handle", "Loader", "Result", "Source",
        ],
    ),
    (
        "multitac_solver",
        &[
            "Bool",
            "Builder",
            "Domains",
            "Family",
            "Int",
            "Options",
            "Order",
            "Problem",
            "RuleId",
            "Rules",
            "Schema",
            "Scores",
            "Stage",
            "Statistics",
            "Status",
            "Stop",
            "ValueRule",
            "Var",
            "VariableRule",
            "Work",
            "runtime",
        ],
    ),
    ("multitac_syntax::print", &["Named"]),
    (
        "multitac_syntax",
        &[
            "Array",
            "Data",
            "Diagnostic",
            "Dimension",
            "EnumType",
            "IntSet",
            "Scalar",
            "Shape",
            "SourceMap",
            "ops",
        ],
    ),
    ("crate::model", &["Model", "SOURCE"]),
];

pub fn imported_names() -> impl Iterator<Item = &'static str> {
    IMPORTS.iter().flat_map(|(_, names)| names.iter().copied())
}

/// The comments of one file. Each is a list of lines, in which an empty one is a blank line.
#[derive(Default)]
pub struct Comments(RefCell<Vec<Vec<String>>>);

impl Comments {
    fn add(&self, is_set_apart: bool, text: &str) -> Literal {
        let lines = text.lines().map(|line| format!("// {}", printable(line)));
        let blank = is_set_apart.then(String::new);
        let mut comments = self.0.borrow_mut();
        comments.push(blank.into_iter().chain(lines).collect());
        Literal::usize_unsuffixed(comments.len() - 1)
    }

    /// A blank line and then `text`, before an item.
    pub fn on_item(&self, text: &str) -> TokenStream {
        let number = self.add(true, text);
        quote!(#[__comment(#number)])
    }

    pub fn on_field(&self, text: &str) -> TokenStream {
        let number = self.add(false, text);
        quote!(#[__comment(#number)])
    }

    /// A blank line and then `text`, between statements.
    pub fn statement(&self, text: &str) -> TokenStream {
        let number = self.add(true, text);
        quote!(__comment!(#number);)
    }

    fn expand(&self, line: &str) -> Option<String> {
        let mark = line.trim_start();
        let number = mark
            .strip_prefix("#[__comment(")
            .or(mark.strip_prefix("__comment!("))?;
        let number: usize = number.split(')').next()?.parse().ok()?;
        let indent = &line[..line.len() - mark.len()];
        let comments = self.0.borrow();
        Some(
            comments[number]
                .iter()
                .map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n")
                .collect(),
        )
    }
}

/// Without the characters that could end a comment early or make it read differently.
pub fn printable(line: &str) -> String {
    let is_invisible =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    line.replace('\t', "  ").replace(is_invisible, " ")
}

/// The names that `tokens` use without a path, and those that they define.
fn collect_names(tokens: TokenStream, used: &mut BTreeSet<String>, defined: &mut BTreeSet<String>) {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let is_path_separator = |position: usize| {
        let is_colon =
            |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == ':');
        trees
            .get(position..position + 2)
            .is_some_and(|pair| pair.iter().all(is_colon))
    };
    for (position, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Group(group) => collect_names(group.stream(), used, defined),
            TokenTree::Ident(ident) => {
                let name = ident.to_string();
                let previous = position
                    .checked_sub(1)
                    .map(|previous| trees[previous].to_string());
                let is_qualified = position >= 2 && is_path_separator(position - 2);
                // A module's name is also free for a local variable.
                let is_type_or_module =
                    name.starts_with(char::is_uppercase) || is_path_separator(position + 1);
                if matches!(previous.as_deref(), Some("struct" | "static")) {
                    defined.insert(name);
                } else if is_type_or_module && !is_qualified {
                    used.insert(name);
                }
            }
            _ => {}
        }
    }
}

/// `use` lines for the runtime, then for the crate's own modules.
fn imports(tokens: TokenStream, own: &[(&str, String)]) -> String {
    let (mut used, mut defined) = (BTreeSet::new(), BTreeSet::new());
    collect_names(tokens, &mut used, &mut defined);
    let known = IMPORTS
        .iter()
        .flat_map(|&(module, names)| names.iter().map(move |&name| (module, name)));
    let mut by_module: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (module, name) in known.chain(own.iter().map(|(module, name)| (*module, name.as_str()))) {
        if used.contains(name) && !defined.contains(name) {
            let group = (module.starts_with("crate"), !module.starts_with("std"));
            by_module.entry((group, module)).or_default().push(name);
        }
    }
    let mut text = String::new();
    for (_, modules) in &by_module.iter().chunk_by(|((group, _), _)| *group) {
        for ((_, module), names) in modules {
            text += &format!("use {module}::{{{}}};\n", names.join(", "));
        }
        text.push('\n');
    }
    text
}

/// The most brackets that are open at once.
pub fn nesting(tokens: TokenStream) -> usize {
    let depths = tokens.into_iter().map(|tree| match tree {
        TokenTree::Group(group) => 1 + nesting(group.stream()),
        _ => 0,
    });
    depths.max().unwrap_or(0)
}

fn hide_deep_methods_from_rustfmt(file: &mut syn::File) {
    for item in &mut file.items {
        let Item::Impl(block) = item else { continue };
        for item in &mut block.items {
            if let ImplItem::Fn(method) = item
                && nesting(method.block.to_token_stream()) > DEEPEST_FORMATTED
            {
                method.attrs.push(syn::parse_quote!(#[rustfmt::skip]));
            }
        }
    }
}

/// A whole file. `own` lists the crate's other items by module, to be imported if they are used.
pub fn file(
    purpose: &str,
    items: TokenStream,
    comments: &Comments,
    own: &[(&str, String)],
) -> syn::Result<String> {
    let mut text = format!("//! {purpose}\n\n{}", imports(items.clone(), own));
    let mut file = syn::parse2(items)?;
    hide_deep_methods_from_rustfmt(&mut file);
    for line in prettyplease::unparse(&file).lines() {
        text += &comments.expand(line).unwrap_or_else(|| format!("{line}\n"));
    }
    Ok(text)
}
