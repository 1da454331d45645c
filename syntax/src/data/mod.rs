//! Data files: `.dzn`, MiniZinc's JSON, and `-D` strings.
//!
//! Adding a file checks its syntax and finds its assignments, but evaluates nothing. A value is
//! worked out when it is asked for, because only then is its declared shape known and can the
//! model's own names be resolved. Nothing is cached: the caller keeps what it reads.

mod collections;
mod conform;
mod dzn;
mod elements;
mod enums;
mod eval;
mod functions;
mod json;
mod operators;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use crate::ast::Expr;
use crate::{Diagnostic, EnumType, FileId, FromValue, Shape, SourceMap, Span, Value};
use eval::Evaluator;

/// What one of the model's names stands for.
#[derive(Clone, Debug)]
pub enum Binding {
    /// A parameter's value, or an enum as the set of its positions.
    Value(Value),
    /// A member of an enum, and its position.
    Member(EnumType, i64),
}

/// Resolves a name that data uses, giving `None` if the model does not declare it. It may call
/// back into [`Data`]. A name that it does not know is looked for among the data's own.
pub type Lookup<'a> = dyn FnMut(&str) -> Result<Option<Binding>, Diagnostic> + 'a;

/// The assignments of any number of data files.
#[derive(Clone, Debug, Default)]
pub struct Data {
    sources: SourceMap,
    assignments: Vec<Assignment>,
    by_name: HashMap<String, usize>,
    /// Array literals that were read straight into values, by their place.
    literals: HashMap<Span, Value>,
}

#[derive(Clone, Debug)]
struct Assignment {
    name: String,
    name_span: Span,
    value_span: Span,
    /// `None` in JSON, whose text is read once its shape is known.
    expression: Option<Expr>,
}

impl Data {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads each of `paths` with [`Self::add_file`].
    pub fn from_files(paths: &[impl AsRef<Path>]) -> Result<Self, Diagnostic> {
        let mut data = Self::new();
        paths
            .iter()
            .try_for_each(|path| data.add_file(path.as_ref()))?;
        Ok(data)
    }

    /// Whether `path` ends in `.dzn` or `.json`, in any case.
    pub fn is_data_file(path: &Path) -> bool {
        has_extension(path, "dzn") || has_extension(path, "json")
    }

    /// Reads a file: as JSON if it ends in `.json`, and else as dzn.
    pub fn add_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let file = self.sources.load(path)?;
        if has_extension(path, "json") {
            self.read_json(file)
        } else {
            self.read_dzn(file)
        }
    }

    /// Adds dzn text, such as a `-D` string. Errors call it `source_name`.
    pub fn add_dzn(
        &mut self,
        source_name: &str,
        text: impl Into<String>,
    ) -> Result<(), Diagnostic> {
        let file = self.sources.add(source_name, text);
        self.read_dzn(file)
    }

    /// Adds JSON text. Errors call it `source_name`.
    pub fn add_json(
        &mut self,
        source_name: &str,
        text: impl Into<String>,
    ) -> Result<(), Diagnostic> {
        let file = self.sources.add(source_name, text);
        self.read_json(file)
    }

    fn read_dzn(&mut self, file: FileId) -> Result<(), Diagnostic> {
        let assignments = dzn::read(&self.sources, file, &mut self.literals)?;
        self.insert(assignments)
    }

    fn read_json(&mut self, file: FileId) -> Result<(), Diagnostic> {
        let assignments = json::read(&self.sources, file)?;
        self.insert(assignments)
    }

    fn insert(&mut self, assignments: Vec<Assignment>) -> Result<(), Diagnostic> {
        for assignment in assignments {
            // JSON files may share a key that the model never asks for, so a repeat there is
            // reported only when it is read.
            if let Some(first) = self.find(&assignment.name) {
                if first.expression.is_some() || assignment.expression.is_some() {
                    return Err(self.assigned_twice(first, &assignment));
                }
            } else {
                self.by_name
                    .insert(assignment.name.clone(), self.assignments.len());
            }
            self.assignments.push(assignment);
        }
        Ok(())
    }

    fn assigned_twice(&self, first: &Assignment, second: &Assignment) -> Diagnostic {
        let file = self.sources.name(first.name_span.file);
        let line = self.sources.line(first.name_span);
        self.sources
            .error(
                second.name_span,
                format!("`{}` is assigned twice", first.name),
            )
            .with_note(format!("it was first assigned at {file}:{line}"))
    }

    fn find(&self, name: &str) -> Option<&Assignment> {
        self.by_name
            .get(name)
            .map(|&index| &self.assignments[index])
    }

    /// The one assignment to `name`, if there is any.
    fn find_unique(&self, name: &str) -> Result<Option<&Assignment>, Diagnostic> {
        if self.by_name.len() < self.assignments.len() {
            let mut all = self.assignments.iter().filter(|other| other.name == name);
            if let (Some(first), Some(second)) = (all.next(), all.next()) {
                return Err(self.assigned_twice(first, second));
            }
        }
        Ok(self.find(name))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The assigned names, in the order of the files.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.assignments
            .iter()
            .map(|assignment| assignment.name.as_str())
    }

    /// Refuses a dzn assignment to a name that the model does not declare. JSON may have extra keys.
    pub fn check_names(&self, is_declared: impl Fn(&str) -> bool) -> Result<(), Diagnostic> {
        let mut from_dzn = self
            .assignments
            .iter()
            .filter(|each| each.expression.is_some());
        match from_dzn.find(|assignment| !is_declared(&assignment.name)) {
            Some(Assignment {
                name, name_span, ..
            }) => Err(self
                .sources
                .error(*name_span, format!("the model does not declare `{name}`"))),
            None => Ok(()),
        }
    }

    /// The texts that [`Self::span`] points into.
    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// The whole assignment to `name`.
    pub fn span(&self, name: &str) -> Option<Span> {
        self.find(name)
            .map(|found| found.name_span.to(found.value_span))
    }

    /// An error that marks the assignment to `name`, if there is one.
    pub fn error(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        match self.span(name) {
            Some(span) => self.sources.error(span, message),
            None => Diagnostic::new(message),
        }
    }

    /// The value assigned to `name`, or `None` if there is no assignment.
    ///
    /// The result has the shape's element type and index sets, except that any element may be
    /// [`Value::Hole`] or [`Value::Absent`]. The caller checks domains, other than an enum's.
    pub fn value(
        &self,
        name: &str,
        shape: &Shape,
        lookup: &mut Lookup,
    ) -> Result<Option<Value>, Diagnostic> {
        let Some(assignment) = self.find_unique(name)? else {
            return Ok(None);
        };
        let value = match &assignment.expression {
            Some(expression) => self.unless_cyclic(assignment, || {
                Evaluator::new(self, Some(shape), lookup).assigned_value(expression)
            })?,
            None => json::value(&self.sources, assignment, shape)?,
        };
        let is_json = assignment.expression.is_none();
        match conform::conform(value, shape, is_json) {
            Ok(value) => Ok(Some(value)),
            Err(cause) => Err(self.error(name, format!("in `{name}`: {cause}"))),
        }
    }

    /// [`Self::value`] as a Rust type. A missing assignment is an error.
    pub fn get<T: FromValue>(
        &self,
        name: &str,
        shape: &Shape,
        lookup: &mut Lookup,
    ) -> Result<T, Diagnostic> {
        let Some(value) = self.value(name, shape, lookup)? else {
            return Err(Diagnostic::new(format!(
                "the data gives no value for `{name}`"
            )));
        };
        T::from_value(&value).map_err(|cause| self.error(name, format!("in `{name}`: {cause}")))
    }

    /// The members that the data gives to the enum `name`, or `None` if there is no assignment.
    pub fn enum_definition(
        &self,
        name: &str,
        lookup: &mut Lookup,
    ) -> Result<Option<EnumType>, Diagnostic> {
        let Some(assignment) = self.find_unique(name)? else {
            return Ok(None);
        };
        self.unless_cyclic(assignment, || enums::define(self, assignment, lookup))
            .map(Some)
    }

    /// Runs `evaluate`, unless this thread is already evaluating `assignment`.
    fn unless_cyclic<T>(
        &self,
        assignment: &Assignment,
        evaluate: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        // The stack is the thread's, since a cycle may pass through the caller's lookup, and
        // several threads may read one `Data`.
        thread_local! {
            static IN_PROGRESS: RefCell<Vec<*const Assignment>> = const { RefCell::new(Vec::new()) };
        }
        const LONGEST_CHAIN: usize = 64;

        let (name, address) = (&assignment.name, std::ptr::from_ref(assignment));
        if IN_PROGRESS.with_borrow(|stack| stack.contains(&address)) {
            return Err(self.error(name, format!("`{name}` is defined in terms of itself")));
        }
        if IN_PROGRESS.with_borrow(Vec::len) >= LONGEST_CHAIN {
            let cause = format!("more than {LONGEST_CHAIN} assignments each wait for the next");
            return Err(self.error(name, cause));
        }
        IN_PROGRESS.with_borrow_mut(|stack| stack.push(address));
        let result = evaluate();
        IN_PROGRESS.with_borrow_mut(Vec::pop);
        result
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
