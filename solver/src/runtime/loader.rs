//! Gives a model's top-level names their values, in dependency order.
//!
//! Every parameter that leaves the loader has its declared index sets and lies in its declared
//! domain. The data may use any name that has been loaded so far.

use std::collections::HashMap;

use multitac_syntax::{
    Array, Binding, Data, Diagnostic, EnumType, FromValue, IntSet, Scalar, Shape, SourceMap, Span,
    Value,
};

use super::arrays::filled;
use super::{Handle, Locate, Result};
use crate::{Builder, Int};

/// A top-level declaration, with its index sets and its domain worked out.
#[derive(Clone, Debug)]
pub struct Declared<'a> {
    pub name: &'a str,
    /// Its place in the model.
    pub span: Span,
    pub shape: Shape,
    pub domain: Option<IntSet>,
}

impl Declared<'_> {
    /// The declared index sets, with `0..0` where there is none.
    fn index_sets(&self) -> Vec<IntSet> {
        let declared = self
            .shape
            .dimensions
            .iter()
            .map(|axis| axis.index_set.clone());
        declared
            .map(|set| set.unwrap_or(IntSet::range(0, 0)))
            .collect()
    }

    /// The first way in which an array's index sets differ from the declared ones.
    fn misfit(&self, found: &[IntSet]) -> Option<String> {
        let declared = self.index_sets();
        if [found, &declared]
            .iter()
            .all(|sets| sets.iter().any(IntSet::is_empty))
        {
            return None;
        }
        self.shape
            .dimensions
            .iter()
            .zip(found)
            .find_map(|(axis, found)| {
                let declared = axis.index_set.as_ref().filter(|&set| set != found)?;
                let name = self.name;
                Some(format!(
                    "`{name}` has the index set {found}, but is declared with {declared}"
                ))
            })
    }

    /// The first integer or set in `value` that lies outside the domain.
    fn outlier(&self, value: &Value) -> Option<String> {
        let domain = self.domain.as_ref()?;
        let is_outside = |value: &Value| match value {
            Value::Int(int) => !domain.contains(*int),
            Value::Set(set) => !set.is_subset(domain),
            _ => false,
        };
        let (index, culprit) = match value {
            Value::Ints(ints) => {
                let offset = ints.iter().position(|&int| !domain.contains(int))?;
                (ints.index_at(offset), Value::Int(ints.as_slice()[offset]))
            }
            Value::Array(elements) => {
                let offset = elements.iter().position(is_outside)?;
                (
                    elements.index_at(offset),
                    elements.as_slice()[offset].clone(),
                )
            }
            _ => (Vec::new(), is_outside(value).then(|| value.clone())?),
        };
        let show = |value: &Value| multitac_syntax::print::show(value, &self.shape.scalar);
        Some(format!(
            "`{}` is {}, which is outside its declared domain {}",
            element_name(self.name, &self.shape, &index),
            show(&culprit),
            show(&Value::Set(domain.clone())),
        ))
    }
}

/// `name[index]` as a model would write it, or the bare name for no index.
pub fn element_name(name: &str, shape: &Shape, index: &[i64]) -> String {
    let labelled = index.iter().zip(&shape.dimensions);
    let shown = labelled.map(|(&index, axis)| match &axis.labels {
        Some(members) => members.show(index).into_owned(),
        None => index.to_string(),
    });
    match shown.collect::<Vec<_>>() {
        shown if shown.is_empty() => name.to_owned(),
        shown => format!("{name}[{}]", shown.join(", ")),
    }
}

/// The parameters and enums that have been loaded, for data that names them.
#[derive(Clone, Debug, Default)]
pub struct Known {
    values: HashMap<String, Value>,
    enums: Vec<EnumType>,
}

impl Known {
    fn lookup(&self, name: &str) -> Option<Binding> {
        let member = |members: &EnumType| {
            let position = members.position(name)?;
            Some(Binding::Member(members.clone(), position))
        };
        let value = self.values.get(name).cloned().map(Binding::Value);
        value.or_else(|| self.enums.iter().find_map(member))
    }

    /// The value that `data` assigns to `name`, if it assigns one.
    pub fn read(
        &self,
        data: &Data,
        name: &str,
        shape: &Shape,
    ) -> std::result::Result<Option<Value>, Diagnostic> {
        data.value(name, shape, &mut |name| Ok(self.lookup(name)))
    }
}

pub struct Loader<'a> {
    data: &'a Data,
    sources: &'a SourceMap,
    known: Known,
}

impl<'a> Loader<'a> {
    /// `sources` are the model's. Data that assigns a name that it does not declare is refused.
    pub fn new(
        data: &'a Data,
        sources: &'a SourceMap,
        is_declared: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        // A printed solution may state its objective, and is still data.
        data.check_names(|name| name == "_objective" || is_declared(name))?;
        Ok(Self {
            data,
            sources,
            known: Known::default(),
        })
    }

    pub fn finish(self) -> Known {
        self.known
    }

    fn missing(&self, name: &str, span: Span) -> Diagnostic {
        let message = format!("the data gives no value for `{name}`");
        self.sources.error(span, message)
    }

    fn in_data(&self, name: &str, span: Span, message: String) -> Diagnostic {
        let (file, line) = (self.sources.name(span.file), self.sources.line(span));
        let note = format!("`{name}` is declared at {file}:{line}");
        self.data.error(name, message).with_note(note)
    }

    fn refuse_assignment(&self, name: &str, span: Span) -> Result<()> {
        if self.data.contains(name) {
            let message = format!("`{name}` is assigned here, but the model defines it already");
            return Err(self.in_data(name, span, message).into());
        }
        Ok(())
    }

    /// An enum whose members the data gives.
    pub fn input_enum(&mut self, name: &str, span: Span) -> Result<EnumType> {
        let lookup = &mut |name: &str| Ok(self.known.lookup(name));
        match self.data.enum_definition(name, lookup)? {
            Some(members) => Ok(self.add_enum(members)),
            None => Err(self.missing(name, span).into()),
        }
    }

    /// An enum whose members the model gives.
    pub fn defined_enum(&mut self, members: EnumType, span: Span) -> Result<EnumType> {
        self.refuse_assignment(members.name(), span)?;
        Ok(self.add_enum(members))
    }

    fn add_enum(&mut self, members: EnumType) -> EnumType {
        let positions = Value::Set(members.as_set());
        self.known
            .values
            .insert(members.name().to_owned(), positions);
        self.known.enums.push(members.clone());
        members
    }

    /// What the data assigns to a declaration, checked and converted.
    fn assigned<T: FromValue>(&self, declared: &Declared) -> Result<Option<(Value, T)>> {
        let Declared { name, span, .. } = *declared;
        let Some(value) = self.known.read(self.data, name, &declared.shape)? else {
            return Ok(None);
        };
        if let Some(message) = declared.outlier(&value) {
            return Err(self.in_data(name, span, message).into());
        }
        match T::from_value(&value) {
            Ok(converted) => Ok(Some((value, converted))),
            Err(cause) => Err(self
                .in_data(name, span, format!("in `{name}`: {cause}"))
                .into()),
        }
    }

    /// A parameter that the data gives.
    pub fn input<T: FromValue>(&mut self, declared: &Declared) -> Result<T> {
        let assigned = self.assigned(declared)?;
        let (value, converted) =
            assigned.ok_or_else(|| self.missing(declared.name, declared.span))?;
        self.known.values.insert(declared.name.to_owned(), value);
        Ok(converted)
    }

    /// A parameter that the model defines as `defined`.
    pub fn defined<T: Clone + Into<Value>>(
        &mut self,
        declared: &Declared,
        defined: T,
    ) -> Result<T> {
        self.refuse_assignment(declared.name, declared.span)?;
        let value = defined.clone().into();
        let misfit = declared.misfit(&value.index_sets());
        if let Some(message) = misfit.or_else(|| declared.outlier(&value)) {
            return Err(self.sources.error(declared.span, message).into());
        }
        self.known.values.insert(declared.name.to_owned(), value);
        Ok(defined)
    }

    /// A decision variable, fixed if the data assigns it.
    pub fn decision<T: Handle>(&self, builder: &Builder, declared: &Declared) -> Result<T> {
        let given = self.assigned::<Option<i64>>(declared)?;
        Ok(declare(
            builder,
            declared,
            given.and_then(|(_, given)| given),
        ))
    }

    /// An array of decision variables, fixed wherever the data assigns it and leaves no `_`.
    pub fn decisions<T: Handle>(&self, builder: &Builder, declared: &Declared) -> Result<Array<T>> {
        let given = self.assigned::<Array<Option<i64>>>(declared)?;
        let given = given
            .as_ref()
            .map_or(&[][..], |(_, given)| given.as_slice());
        let make = |offset| declare(builder, declared, given.get(offset).copied().flatten());
        filled(&declared.index_sets(), make).at(declared.span)
    }

    /// A variable that the model defines. If it is undefined, the model has no solution.
    pub fn defined_variable<T: Handle>(
        &self,
        builder: &Builder,
        declared: &Declared,
        defined: Result<T>,
    ) -> Result<T> {
        self.refuse_assignment(declared.name, declared.span)?;
        let defined = unless_undefined(builder, defined)?.unwrap_or(T::constant(0));
        Ok(confine(builder, declared, defined))
    }

    /// An array of variables that the model defines. If it is undefined, the model has no solution.
    pub fn defined_variables<T: Handle>(
        &self,
        builder: &Builder,
        declared: &Declared,
        defined: Result<Array<T>>,
    ) -> Result<Array<T>> {
        self.refuse_assignment(declared.name, declared.span)?;
        let Some(defined) = unless_undefined(builder, defined)? else {
            return filled(&declared.index_sets(), |_| T::constant(0)).at(declared.span);
        };
        if let Some(message) = declared.misfit(&defined.index_sets()) {
            return Err(self.sources.error(declared.span, message).into());
        }
        Ok(defined.map(|&element| confine(builder, declared, element)))
    }
}

fn declare<T: Handle>(builder: &Builder, declared: &Declared, given: Option<i64>) -> T {
    match (given, &declared.domain) {
        (Some(value), _) => T::declare(builder, &IntSet::range(value, value)),
        (None, Some(domain)) => T::declare(builder, domain),
        (None, None) => {
            debug_assert_eq!(declared.shape.scalar, Scalar::Bool);
            T::declare(builder, &IntSet::range(0, 1))
        }
    }
}

fn unless_undefined<T>(builder: &Builder, value: Result<T>) -> Result<Option<T>> {
    match value {
        Err(error) if error.is_undefined() => {
            builder.require(false);
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Gives a defined variable a handle of its own, and requires it to lie in its domain.
fn confine<T: Handle>(builder: &Builder, declared: &Declared, defined: T) -> T {
    let defined = defined.define(builder);
    if let Some(domain) = &declared.domain {
        let term: Int = defined.to_int(builder);
        builder.require(builder.member(term, domain));
    }
    defined
}
