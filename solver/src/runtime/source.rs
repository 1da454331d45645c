//! The model's text as a generated crate carries it, so that its errors can quote the model.

use std::{panic, thread};

use multitac_syntax::{Diagnostic, FileId, Shape, SourceMap, Span};

use super::{Declared, Fallback, Result, catch};
use crate::{Builder, Family, Problem};

/// Room for the deepest recursion that [`super::Depth`] allows. Only what is used gets mapped.
const RECURSIVE_STACK: usize = 512 << 20;

pub struct Source {
    /// The name and text of each file.
    pub files: &'static [(&'static str, &'static str)],
    /// For each family of constraints, the file and the bytes of the item that it comes from.
    pub items: &'static [(u32, usize, usize)],
    /// Whether some function may call itself, and so needs more than the caller's stack.
    pub is_recursive: bool,
}

impl Source {
    pub fn map(&self) -> SourceMap {
        let mut sources = SourceMap::new();
        for &(name, text) in self.files {
            sources.add(name, text);
        }
        sources
    }

    pub fn span(&self, family: Family) -> Span {
        let (file, start, end) = self.items[family.0 as usize];
        Span::new(FileId::new(file), start..end)
    }

    /// The declaration that `builder` has reached.
    pub fn declared<'a>(&self, builder: &Builder, name: &'a str, shape: Shape) -> Declared<'a> {
        Declared {
            name,
            span: self.span(builder.current_family()),
            shape,
            domain: None,
        }
    }

    /// Runs a model's code on a new builder. An error marks the item that was being built.
    pub fn build(
        &self,
        model: impl FnOnce(&Builder, &SourceMap) -> Result<()> + Send,
    ) -> std::result::Result<Problem, Diagnostic> {
        self.with_stack(|| self.build_here(model))
    }

    fn build_here(
        &self,
        model: impl FnOnce(&Builder, &SourceMap) -> Result<()>,
    ) -> std::result::Result<Problem, Diagnostic> {
        let (builder, sources) = (Builder::new(), self.map());
        let built = model(&builder, &sources);
        let place = self.span(builder.current_family());
        // Whatever followed the builder's own error may be no more than its consequence.
        let problem = builder.finish();
        let problem =
            problem.map_err(|error| sources.error(self.span(error.family), error.to_string()))?;
        built.map_err(|error| error.or_at(place).into_diagnostic(&sources))?;
        Ok(problem)
    }

    /// Runs code that belongs to no family. An error marks the item at `position`.
    pub fn run<T: Send>(
        &self,
        position: u32,
        code: impl FnOnce() -> Result<T> + Send,
    ) -> std::result::Result<T, Diagnostic> {
        let place = self.span(Family(position));
        self.with_stack(|| code().map_err(|error| error.or_at(place).into_diagnostic(&self.map())))
    }

    fn with_stack<T: Send>(
        &self,
        code: impl FnOnce() -> std::result::Result<T, Diagnostic> + Send,
    ) -> std::result::Result<T, Diagnostic> {
        if !self.is_recursive {
            return code();
        }
        thread::scope(|scope| {
            let roomy = thread::Builder::new().stack_size(RECURSIVE_STACK);
            let running = roomy.spawn_scoped(scope, code).map_err(|error| {
                Diagnostic::new(format!("cannot reserve a stack for recursion: {error}"))
            })?;
            running
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    }
}

/// [`catch`] around code that returns early on an error.
#[inline]
pub fn catch_in<T: Fallback>(value: impl FnOnce() -> Result<T>) -> Result<T> {
    catch(value())
}
