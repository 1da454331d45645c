//! The model's own files, as a generated crate carries them for its error messages.

use std::path::Path;

use multitac_model::plan::Plan;
use multitac_solver::Family;
use multitac_syntax::{FileId, Span};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::names::{Case, Namespace};

pub struct Sources<'a> {
    plan: &'a Plan,
    /// Each file that holds an item, with its name in the crate's `model` folder.
    files: Vec<(FileId, String)>,
    /// The item of each family, and then the output.
    items: Vec<Span>,
}

/// A file's name without its folders, which say where the model was and not what it is.
pub fn file_name(plan: &Plan, file: FileId) -> String {
    let name = plan.sources.name(file);
    Path::new(name)
        .file_name()
        .map_or(name.into(), |name| name.to_string_lossy().into_owned())
}

impl<'a> Sources<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let families = 0..=(plan.constraints.len() + plan.declarations.len()) as u32;
        let output = plan.output.text.as_ref().map(|text| text.span);
        let spans = families
            .map(|family| plan.family_span(Family(family)))
            .chain([output]);
        let items: Vec<Span> = spans.map(Option::unwrap_or_default).collect();
        let mut stems = Namespace::default();
        let holds_item =
            |file: &FileId| file.index() == 0 || items.iter().any(|span| span.file == *file);
        let files = plan.sources.files().filter(holds_item).map(|file| {
            let name = file_name(plan, file);
            let stem = stems.claim(
                name.rsplit_once('.').map_or(&name, |(stem, _)| stem),
                Case::Snake,
            );
            (file, format!("{stem}.mzn"))
        });
        Self {
            plan,
            files: files.collect(),
            items,
        }
    }

    /// Each file's path in the crate, and its text.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        self.files
            .iter()
            .map(|(file, name)| (format!("model/{name}"), self.plan.sources.text(*file)))
    }

    pub fn output_item(&self) -> usize {
        self.items.len() - 1
    }

    /// The `runtime::Source` that describes these.
    pub fn table(&self, is_recursive: bool) -> TokenStream {
        let files = self.files.iter().map(|(file, copy)| {
            let (name, path) = (file_name(self.plan, *file), format!("../model/{copy}"));
            quote!((#name, include_str!(#path)))
        });
        let items = self.items.iter().map(|span| {
            let file = self
                .files
                .iter()
                .position(|(file, _)| *file == span.file)
                .unwrap_or(0);
            let parts = [file, span.bytes().start, span.bytes().end].map(Literal::usize_unsuffixed);
            quote!((#(#parts),*))
        });
        quote!(Source { files: &[#(#files),*], items: &[#(#items),*], is_recursive: #is_recursive })
    }
}
