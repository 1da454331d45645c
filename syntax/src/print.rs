//! Values as MiniZinc prints them: by `show`, as dzn and as JSON.
//!
//! What [`dzn`] and [`json`] write is valid data for the shapes that they were given.

use crate::{
    Array, Dimension, EnumType, IntSet, OpError, OpResult, Scalar, Shape, Value, quote_identifier,
};

/// A value to print as an assignment. Of the shape, only the enums matter.
#[derive(Clone, Debug)]
pub struct Named<'a> {
    pub name: &'a str,
    pub value: Value,
    pub shape: Shape,
}

fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

/// Each element of an array as text, or `None` if `value` is no array.
fn cells(value: &Value, text: impl Fn(&Value) -> String) -> Option<Array<String>> {
    match value {
        Value::Ints(ints) => Some(ints.map(|&int| text(&Value::Int(int)))),
        Value::Array(elements) => Some(elements.map(text)),
        _ => None,
    }
}

fn bracketed(cells: &[String]) -> String {
    format!("[{}]", cells.join(", "))
}

/// MiniZinc's `show`. `scalar` is the type of the value, of its elements or of their members.
pub fn show(value: &Value, scalar: &Scalar) -> String {
    match (value, scalar) {
        (Value::Hole, _) => "_".into(),
        (Value::Absent, _) => "<>".into(),
        (Value::Bool(truth), _) => truth.to_string(),
        (Value::Int(position), Scalar::Enum(of)) => of.show(*position).into(),
        (Value::Int(truth), Scalar::Bool) => (*truth != 0).to_string(),
        (Value::Int(int), _) => int.to_string(),
        (Value::Float(float), _) => show_float(*float),
        (Value::String(text), _) => show_string(text),
        (Value::Set(set), Scalar::Enum(_) | Scalar::Bool) => {
            let separator = if *scalar == Scalar::Bool { "," } else { ", " };
            format!(
                "{{{}}}",
                join(
                    set.iter().map(|member| show(&member.into(), scalar)),
                    separator
                )
            )
        }
        (Value::Set(set), _) => set.to_string(),
        (Value::Ints(_) | Value::Array(_), _) => bracketed(
            cells(value, |element| show(element, scalar))
                .unwrap_or_default()
                .as_slice(),
        ),
    }
}

/// A float with 16 significant digits, and always with a point or an exponent.
pub fn show_float(value: f64) -> String {
    let scientific = format!("{value:.15e}");
    let Some((mantissa, Ok(exponent))) = scientific
        .split_once('e')
        .map(|(m, e)| (m, e.parse::<i32>()))
    else {
        return scientific;
    };
    if !(-4..16).contains(&exponent) {
        return format!(
            "{}e{exponent:+03}",
            mantissa.trim_end_matches('0').trim_end_matches('.')
        );
    }
    let decimal = format!("{value:.*}", (15 - exponent) as usize);
    let (whole, fraction) = decimal.split_once('.').unwrap_or((&decimal, ""));
    format!("{whole}.{:0<1}", fraction.trim_end_matches('0'))
}

/// A string as a MiniZinc literal.
pub fn show_string(text: &str) -> String {
    let escaped = text
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('\n', r"\n")
        .replace('\t', r"\t");
    format!("\"{escaped}\"")
}

/// Pads `text` with spaces to `width` characters: on the left, or on the right if `width` is
/// negative. A width above 65535 counts as that.
pub fn pad(width: i64, text: &str) -> String {
    let columns = width.unsigned_abs().min(u16::MAX.into()) as usize;
    if width < 0 {
        format!("{text:<columns$}")
    } else {
        format!("{text:>columns$}")
    }
}

/// MiniZinc's `show_float(width, digits, value)`.
pub fn show_fixed(width: i64, digits: i64, value: f64) -> OpResult<String> {
    match u16::try_from(digits) {
        Ok(digits) => Ok(pad(width, &format!("{value:.*}", usize::from(digits)))),
        Err(_) => Err(OpError::fatal(format!(
            "a float cannot be shown with {digits} decimals"
        ))),
    }
}

/// The assignments as `--output-mode dzn` prints them, each ending its line.
pub fn dzn(assignments: &[Named]) -> String {
    let line = |Named { name, value, shape }: &Named| {
        let text = match cells(value, |element| show(element, &shape.scalar)) {
            Some(cells) => dzn_array(&cells, &shape.dimensions),
            None => show(value, &shape.scalar),
        };
        format!("{} = {text};\n", quote_identifier(name))
    };
    assignments.iter().map(line).collect()
}

/// One dimension of an array that is being printed.
struct Axis<'a> {
    index_set: IntSet,
    labels: Option<&'a EnumType>,
}

impl Axis<'_> {
    fn show(&self, index: i64) -> String {
        self.labels
            .map_or_else(|| index.to_string(), |of| of.show(index).into())
    }

    /// `index:` for each index, or none if a plain literal implies them.
    fn headings(&self) -> Vec<String> {
        if self.labels.is_none() && self.index_set.first() == Some(1) {
            return Vec::new();
        }
        self.index_set
            .iter()
            .map(|index| self.show(index) + ":")
            .collect()
    }

    fn range(&self) -> String {
        let ends = [self.index_set.first(), self.index_set.last()];
        join(ends.into_iter().flatten().map(|end| self.show(end)), "..")
    }
}

fn dzn_array(cells: &Array<String>, dimensions: &[Dimension]) -> String {
    let axes: Vec<_> = (cells.index_sets().into_iter().enumerate())
        .map(|(at, index_set)| Axis {
            index_set,
            labels: dimensions.get(at).and_then(|each| each.labels.as_ref()),
        })
        .collect();
    let cells = cells.as_slice();
    match &axes[..] {
        _ if cells.is_empty() => "[]".into(),
        [axis] => match axis.headings() {
            headings if headings.is_empty() => bracketed(cells),
            headings => {
                let entries = headings
                    .iter()
                    .zip(cells)
                    .map(|(index, cell)| format!("{index} {cell}"));
                format!("[{}]", join(entries, ", "))
            }
        },
        [rows, columns] => dzn_table(cells, rows, columns),
        _ => format!(
            "array{}d({}, {})",
            axes.len(),
            join(axes.iter().map(Axis::range), ", "),
            bracketed(cells)
        ),
    }
}

/// A `[| ... |]` literal with its columns aligned to the right.
fn dzn_table(cells: &[String], rows: &Axis, columns: &Axis) -> String {
    let (row_headings, column_headings) = (rows.headings(), columns.headings());
    let length = |text: &String| text.chars().count() as i64;
    let mut widths = vec![0; columns.index_set.len() as usize];
    for (width, heading) in widths.iter_mut().zip(&column_headings) {
        *width = length(heading) - 1;
    }
    for row in cells.chunks(widths.len()) {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = length(cell).max(*width);
        }
    }
    let margin = row_headings
        .iter()
        .map(|heading| length(heading) + 1)
        .max()
        .unwrap_or(0);

    let mut lines = Vec::new();
    if !column_headings.is_empty() {
        let headings = column_headings
            .iter()
            .zip(&widths)
            .map(|(heading, width)| pad(width + 1, heading) + " ");
        lines.push(pad(margin, "") + &join(headings, ""));
    }
    for (at, row) in cells.chunks(widths.len()).enumerate() {
        let heading = row_headings
            .get(at)
            .map_or_else(String::new, |heading| format!("{heading} "));
        let row = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| pad(width, cell));
        lines.push(pad(margin, &heading) + &join(row, ", "));
    }
    format!("\n[| {}\n |]", lines.join("\n | "))
}

/// The assignments as the object that `--output-mode json` prints, with a final line break.
pub fn json(assignments: &[Named]) -> String {
    let entry = |Named { name, value, shape }: &Named| {
        format!(
            "  {} : {}",
            json_string(name),
            json_value(value, &shape.scalar)
        )
    };
    format!("{{\n{}\n}}\n", join(assignments.iter().map(entry), ",\n"))
}

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// MiniZinc's `showJSON`.
pub fn json_value(value: &Value, scalar: &Scalar) -> String {
    if let Some(cells) = cells(value, |element| json_value(element, scalar)) {
        return nested_lists(cells.as_slice(), &cells.index_sets());
    }
    match (value, scalar) {
        (Value::Hole | Value::Absent, _) => "null".into(),
        (Value::String(text), _) => json_string(text),
        (Value::Int(position), Scalar::Enum(of)) => match of.member_name(*position) {
            Some(name) => format!(r#"{{"e":{}}}"#, json_string(name)),
            None => format!(r#"{{"e":{}, "i":{position}}}"#, json_string(of.name())),
        },
        (Value::Set(set), Scalar::Enum(_)) => {
            let members = set.iter().map(|member| json_value(&member.into(), scalar));
            format!(r#"{{"set":[{}]}}"#, join(members, ", "))
        }
        (Value::Set(set), _) => {
            let range = |(lo, hi): (i64, i64)| {
                if lo == hi {
                    lo.to_string()
                } else {
                    format!("[{lo},{hi}]")
                }
            };
            format!(r#"{{ "set" : [{}]}}"#, join(set.ranges().map(range), ","))
        }
        _ => show(value, scalar),
    }
}

fn nested_lists(cells: &[String], index_sets: &[IntSet]) -> String {
    let [outer, inner @ ..] = index_sets else {
        return cells.concat();
    };
    let count = outer.len() as usize;
    let size = cells.len().checked_div(count).unwrap_or(0);
    let lists = (0..count).map(|at| nested_lists(&cells[at * size..][..size], inner));
    format!("[{}]", join(lists, ", "))
}
