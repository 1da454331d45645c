//! A generated instance, and its forms as text.

use multitac_syntax::print::{self, Named};
use multitac_syntax::{Array, Dimension, EnumType, IntSet, Scalar, Shape, Value};

/// A value for each parameter of a model.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    parameters: Vec<Named<'static>>,
}

/// How to write instance files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Dzn,
    Json,
    /// dzn for even seeds and JSON for odd ones.
    Mixed,
}

impl Instance {
    pub fn to_dzn(&self) -> String {
        print::dzn(&self.parameters)
    }

    pub fn to_json(&self) -> String {
        print::json(&self.parameters)
    }

    /// A file name, made of the instance's seed, and the file's text.
    pub fn to_file(&self, seed: u64, format: Format) -> (String, String) {
        match (format, seed % 2) {
            (Format::Dzn, _) | (Format::Mixed, 0) => (format!("{seed:03}.dzn"), self.to_dzn()),
            _ => (format!("{seed:03}.json"), self.to_json()),
        }
    }

    /// The value of the parameter `name`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let found = self
            .parameters
            .iter()
            .find(|parameter| parameter.name == name);
        found.map(|parameter| &parameter.value)
    }

    pub(crate) fn int(mut self, name: &'static str, value: i64) -> Self {
        let shape = Shape::scalar(Scalar::Int);
        self.parameters.push(Named {
            name,
            value: value.into(),
            shape,
        });
        self
    }

    /// Adds an array of one dimension.
    pub(crate) fn list<T: Into<Value>>(
        mut self,
        name: &'static str,
        elements: impl IntoIterator<Item = T>,
    ) -> Self {
        let value = Value::array(elements.into_iter().map(Into::into).collect());
        let shape = Shape::scalar(Scalar::Int).indexed_by(Dimension::ANY);
        self.parameters.push(Named { name, value, shape });
        self
    }

    /// Adds an array with the given lengths, and with `element(index)` at each index. An enum, if
    /// one is given, indexes a further dimension.
    pub(crate) fn table(
        mut self,
        name: &'static str,
        lengths: &[i64],
        last: Option<&EnumType>,
        mut element: impl FnMut(&[i64]) -> i64,
    ) -> Self {
        let mut index_sets: Vec<_> = lengths
            .iter()
            .map(|&length| IntSet::range(1, length))
            .collect();
        let mut shape = Shape::scalar(Scalar::Int);
        shape.dimensions = vec![Dimension::ANY; lengths.len()];
        index_sets.extend(last.map(EnumType::as_set));
        shape.dimensions.extend(last.cloned().map(Dimension::from));

        let size = index_sets.iter().map(IntSet::len).product::<u64>() as usize;
        let places = Array::new(&index_sets, (0..size).collect())
            .expect("the size is that of the index sets");
        let value = Value::Ints(places.map(|&offset| element(&places.index_at(offset))));
        self.parameters.push(Named { name, value, shape });
        self
    }
}
