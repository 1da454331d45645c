//! The two ends of a generated library: typed values in, a typed solution out.

use multitac_syntax::print::{self, Named};
use multitac_syntax::{Data, Diagnostic, EnumType, Shape, Value, quote_identifier};

use crate::{Outcome, Statistics, Status, Stop};

/// What a search found, with its best solution in the model's own names.
#[derive(Clone, Debug)]
pub struct Answer<Solution> {
    pub status: Status,
    pub stop: Stop,
    pub solution: Option<Solution>,
    pub objective: Option<i64>,
    pub statistics: Statistics,
}

impl<Solution> Answer<Solution> {
    pub fn new(outcome: Outcome, read: impl FnOnce(&[i64]) -> Solution) -> Self {
        Self {
            status: outcome.status(),
            stop: outcome.stop,
            solution: outcome.best.as_deref().map(read),
            objective: outcome.objective,
            statistics: outcome.statistics,
        }
    }
}

/// Typed values on their way to becoming [`Data`], so that they are checked as a file is.
#[derive(Default)]
pub struct DataText(String);

impl DataText {
    pub fn assign(&mut self, name: &str, value: impl Into<Value>, shape: Shape) {
        let value = value.into();
        self.0 += &print::dzn(&[Named { name, value, shape }]);
    }

    pub fn define_enum(&mut self, name: &str, members: &EnumType) {
        let names: Vec<_> = members
            .member_names()
            .iter()
            .map(|member| quote_identifier(member))
            .collect();
        let definition = match members.as_set().len() {
            count if count > names.len() as u64 => format!("anon_enum({count})"),
            _ => format!("{{{}}}", names.join(", ")),
        };
        self.0 += &format!("{} = {definition};\n", quote_identifier(name));
    }

    pub fn finish(self) -> Result<Data, Diagnostic> {
        let mut data = Data::new();
        data.add_dzn("the instance", self.0)?;
        Ok(data)
    }
}
