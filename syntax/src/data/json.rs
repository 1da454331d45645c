//! MiniZinc's JSON data.
//!
//! The text alone does not say whether a list is an array or a set, or whether a string is an
//! enum member. So a file is first only split into its keys, and each value is read by its shape.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Assignment;
use super::elements::Elements;
use crate::{
    Diagnostic, EnumType, FileId, FromValue, IntSet, Scalar, Shape, SourceMap, Span, Value,
};

pub(super) fn read(sources: &SourceMap, file: FileId) -> Result<Vec<Assignment>, Diagnostic> {
    let text = sources.text(file);
    if u32::try_from(text.len()).is_err() {
        return Err(Diagnostic::new(format!(
            "{} is larger than 4 GiB",
            sources.name(file)
        )));
    }
    let whole = Span::new(file, 0..text.len());
    parse(sources, whole, "invalid JSON", Keys { text, file })
}

pub(super) fn value(
    sources: &SourceMap,
    assignment: &Assignment,
    shape: &Shape,
) -> Result<Value, Diagnostic> {
    let context = format!("in `{}`", assignment.name);
    if shape.dimensions.is_empty() {
        return parse(sources, assignment.value_span, &context, Element::of(shape));
    }
    let mut array = Nested {
        shape,
        elements: Elements::default(),
        lengths: Vec::new(),
        element_depth: None,
    };
    parse(
        sources,
        assignment.value_span,
        &context,
        Level {
            array: &mut array,
            depth: 0,
        },
    )?;
    let index_sets: Vec<_> = array
        .lengths
        .iter()
        .map(|length| IntSet::range(1, length.unwrap_or(0)))
        .collect();
    let value = array.elements.finish().reshape(&index_sets);
    value.map_err(|cause| sources.error(assignment.value_span, format!("{context}: {cause}")))
}

/// An enum's definition, as a general JSON value.
pub(super) fn tree(sources: &SourceMap, span: Span) -> Result<serde_json::Value, Diagnostic> {
    serde_json::from_str(sources.snippet(span))
        .map_err(|error| locate(sources, span, "invalid JSON", &error))
}

fn parse<'a, V: Visitor<'a>>(
    sources: &'a SourceMap,
    span: Span,
    context: &str,
    visitor: V,
) -> Result<V::Value, Diagnostic> {
    let mut reader = serde_json::Deserializer::from_str(sources.snippet(span));
    let value = reader
        .deserialize_any(visitor)
        .and_then(|value| reader.end().map(|()| value));
    value.map_err(|error| locate(sources, span, context, &error))
}

/// Turns a line and column within `span` into a place in its file.
fn locate(sources: &SourceMap, span: Span, context: &str, error: &serde_json::Error) -> Diagnostic {
    let text = sources.snippet(span);
    let lines_before = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let end = lines_before.map(str::len).sum::<usize>() + error.column();
    let at = span.bytes().start + end.min(text.trim_end().len()).saturating_sub(1);
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(cause, _)| cause);
    sources.error(
        Span::new(span.file, at..at + 1),
        format!("{context}: {cause}"),
    )
}

/// Lets a visitor read one element of a list or a map.
struct Any<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Any<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<V::Value, D::Error> {
        reader.deserialize_any(self.0)
    }
}

/// Reads the outer object, and of each value only its place.
struct Keys<'a> {
    text: &'a str,
    file: FileId,
}

impl<'de> Visitor<'de> for Keys<'de> {
    type Value = Vec<Assignment>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object with a key for each parameter")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let span_of = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
            Span::new(self.file, start..start + raw.get().len())
        };
        let mut assignments = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            assignments.push(Assignment {
                name: serde_json::from_str(key.get()).map_err(A::Error::custom)?,
                name_span: span_of(key),
                value_span: span_of(value),
                expression: None,
            });
        }
        Ok(assignments)
    }
}

/// An array given as nested lists, while it is being read.
struct Nested<'a> {
    shape: &'a Shape,
    elements: Elements,
    /// The length of the lists at each depth, known once the first of them has ended.
    lengths: Vec<Option<i64>>,
    /// How many lists enclose each element.
    element_depth: Option<usize>,
}

/// Reads a list or an element that lies within `depth` lists.
struct Level<'a, 'b> {
    array: &'b mut Nested<'a>,
    depth: usize,
}

impl Level<'_, '_> {
    #[inline]
    fn push<E: de::Error>(self, element: Result<Value, E>) -> Result<(), E> {
        if self.depth == 0 {
            return Err(E::custom(
                "expected a list, since the model declares an array",
            ));
        }
        if *self.array.element_depth.get_or_insert(self.depth) != self.depth {
            return Err(E::custom("the lists are not all nested equally deep"));
        }
        self.array.elements.push(element?);
        Ok(())
    }
}

macro_rules! visit_as_element {
    ($($method:ident($($argument:ident: $type:ty)?)),+) => {$(
        fn $method<E: de::Error>(self, $($argument: $type)?) -> Result<(), E> {
            let element = Element::of(self.array.shape).$method($($argument)?);
            self.push(element)
        }
    )+};
}

impl<'de> Visitor<'de> for Level<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    visit_as_element!(
        visit_bool(truth: bool),
        visit_i64(int: i64),
        visit_u64(int: u64),
        visit_f64(float: f64),
        visit_str(text: &str),
        visit_unit()
    );

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let element = Element::of(self.array.shape).visit_map(map);
        self.push(element)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if self.depth == self.array.shape.dimensions.len() {
            let element = Element::of(self.array.shape).visit_seq(list);
            return self.push(element);
        }
        let Self { array, depth } = self;
        if array.lengths.len() == depth {
            array.lengths.push(None);
        }
        let mut length = 0;
        while list
            .next_element_seed(Any(Level {
                array,
                depth: depth + 1,
            }))?
            .is_some()
        {
            length += 1;
        }
        match *array.lengths[depth].get_or_insert(length) {
            first if first == length => Ok(()),
            first => Err(A::Error::custom(format!(
                "this list has {length} elements, but the first has {first}"
            ))),
        }
    }
}

/// Reads a value that is not an array.
#[derive(Clone, Copy)]
struct Element<'a> {
    scalar: &'a Scalar,
    is_set: bool,
}

impl<'a> Element<'a> {
    fn of(shape: &'a Shape) -> Self {
        Self {
            scalar: &shape.scalar,
            is_set: shape.is_set,
        }
    }

    fn member<E: de::Error>(of: &EnumType, name: &str) -> Result<Value, E> {
        let position = of.position(name).map(Value::Int);
        position.ok_or_else(|| E::custom(format!("`{name}` is not a member of `{}`", of.name())))
    }

    /// `{"e": "Name"}`, or `{"e": "Enum", "i": 2}` for a member without a name.
    fn member_object<'de, A: MapAccess<'de>>(of: &EnumType, mut map: A) -> Result<Value, A::Error> {
        let (mut name, mut position) = (None::<String>, None);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "e" => name = Some(map.next_value()?),
                "i" => position = Some(map.next_value()?),
                "c" => return Err(A::Error::custom("enum constructors are not supported")),
                _ => return Err(A::Error::unknown_field(&key, &["e", "i"])),
            }
        }
        match (name, position) {
            (None, _) => Err(A::Error::missing_field("e")),
            (Some(name), None) => Self::member(of, &name),
            (Some(name), Some(position)) if name == of.name() => Ok(Value::Int(position)),
            (Some(name), _) => Err(A::Error::custom(format!(
                "expected a member of `{}`, not of `{name}`",
                of.name()
            ))),
        }
    }
}

impl<'de> Visitor<'de> for Element<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.scalar {
            _ if self.is_set => f.write_str("a set, as a list or as {\"set\": [...]}"),
            Scalar::Bool => f.write_str("`true` or `false`"),
            Scalar::Int => f.write_str("an integer that fits in 64 bits"),
            Scalar::Float => f.write_str("a number"),
            Scalar::String => f.write_str("a string"),
            Scalar::Enum(of) => write!(f, "a member of `{}`", of.name()),
        }
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Absent)
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Value, E> {
        match self.scalar {
            Scalar::Bool | Scalar::Int if !self.is_set => Ok(Value::Bool(truth)),
            _ => Err(E::invalid_type(de::Unexpected::Bool(truth), &self)),
        }
    }

    #[inline]
    fn visit_i64<E: de::Error>(self, int: i64) -> Result<Value, E> {
        match self.scalar {
            Scalar::Int | Scalar::Float if !self.is_set => Ok(Value::Int(int)),
            _ => Err(E::invalid_type(de::Unexpected::Signed(int), &self)),
        }
    }

    #[inline]
    fn visit_u64<E: de::Error>(self, int: u64) -> Result<Value, E> {
        match i64::try_from(int) {
            Ok(int) => self.visit_i64(int),
            Err(_) => self.visit_f64(int as f64),
        }
    }

    fn visit_f64<E: de::Error>(self, float: f64) -> Result<Value, E> {
        // From here on, a float may not be the integer that was written.
        const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        match self.scalar {
            Scalar::Float if !self.is_set => Ok(Value::Float(float)),
            Scalar::Int if float.fract() == 0.0 && float.abs() < EXACT_BELOW => {
                self.visit_i64(float as i64)
            }
            _ => Err(E::invalid_type(de::Unexpected::Float(float), &self)),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        match self.scalar {
            Scalar::String if !self.is_set => Ok(text.into()),
            Scalar::Enum(of) if !self.is_set => Self::member(of, text),
            _ => Err(E::invalid_type(de::Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Value, A::Error> {
        if !self.is_set {
            return Err(A::Error::invalid_type(de::Unexpected::Other("list"), &self));
        }
        SetMembers {
            scalar: self.scalar,
            has_ranges: false,
        }
        .visit_seq(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        if let (Scalar::Enum(of), false) = (self.scalar, self.is_set) {
            return Self::member_object(of, map);
        }
        if !self.is_set || map.next_key::<&str>()? != Some("set") {
            return Err(A::Error::invalid_type(
                de::Unexpected::Other("object"),
                &self,
            ));
        }
        map.next_value_seed(Any(SetMembers {
            scalar: self.scalar,
            has_ranges: true,
        }))
    }
}

/// Reads a set's list. Only under `"set"` may it hold ranges, since elsewhere a list of lists is
/// more likely a mistake about the dimensions.
struct SetMembers<'a> {
    scalar: &'a Scalar,
    has_ranges: bool,
}

impl<'de> Visitor<'de> for SetMembers<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of members")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        // MiniZinc prints the members of a Boolean set as 0 and 1.
        let scalar = if *self.scalar == Scalar::Bool {
            &Scalar::Int
        } else {
            self.scalar
        };
        let entry = SetEntry {
            member: Element {
                scalar,
                is_set: false,
            },
            may_be_range: self.has_ranges,
        };
        let mut ranges = Vec::new();
        while let Some(range) = list.next_element_seed(Any(entry))? {
            ranges.push(range);
        }
        Ok(Value::Set(IntSet::from_ranges(ranges)))
    }
}

/// Reads a member or `[low, high]`, as a range.
#[derive(Clone, Copy)]
struct SetEntry<'a> {
    member: Element<'a>,
    may_be_range: bool,
}

fn singleton<E: de::Error>(member: Value) -> Result<(i64, i64), E> {
    let member = i64::from_value(&member).map_err(E::custom)?;
    Ok((member, member))
}

macro_rules! visit_as_member {
    ($($method:ident($type:ty)),+) => {$(
        fn $method<E: de::Error>(self, member: $type) -> Result<(i64, i64), E> {
            self.member.$method(member).and_then(singleton)
        }
    )+};
}

impl<'de> Visitor<'de> for SetEntry<'_> {
    type Value = (i64, i64);

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.member.expecting(f)
    }

    visit_as_member!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(i64, i64), A::Error> {
        self.member.visit_map(map).and_then(singleton)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(i64, i64), A::Error> {
        if !self.may_be_range {
            return self.member.visit_seq(list).and_then(singleton);
        }
        let mut end = || {
            list.next_element_seed(Any(Self {
                may_be_range: false,
                ..self
            }))
        };
        match (end()?, end()?, end()?) {
            (Some((low, _)), Some((high, _)), None) => Ok((low, high)),
            (Some(member), None, _) => Ok(member),
            _ => Err(A::Error::custom(
                "a range in a set is a list of its two ends",
            )),
        }
    }
}
