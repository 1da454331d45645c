//! A model that has been checked and lowered, and so can be run on any number of instances.

use std::path::Path;
use std::sync::Arc;

use multitac_syntax::{Data, Diagnostic, FileId, SourceMap};

use crate::instance::{self, Instance};
use crate::lower::{Names, lower_model, lower_rule};
use crate::plan::{GlobalId, Plan, RulePlan};
use crate::program::Program;

#[derive(Debug)]
pub struct Model {
    plan: Arc<Plan>,
    /// Kept for rules, which may call the model's functions on new types.
    program: Program,
    names: Names,
}

impl Model {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut sources = SourceMap::new();
        let file = sources.load(path)?;
        Self::new(sources, file, path)
    }

    /// A model from its text. Errors call it `name`, and includes are looked for beside that path.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let mut sources = SourceMap::new();
        let file = sources.add(name, text);
        Self::new(sources, file, Path::new(name))
    }

    fn new(sources: SourceMap, file: FileId, path: &Path) -> Result<Self, Diagnostic> {
        let program = Program::new(sources, file, path)?;
        let (plan, names) = lower_model(&program)?;
        Ok(Self {
            plan: Arc::new(plan),
            program,
            names,
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Builds the Problem for `data`. Its solutions are told apart by what the output items read.
    pub fn instantiate(&self, data: &Data) -> Result<Instance, Diagnostic> {
        self.instantiate_showing(data, &self.plan.output.distinguishing)
    }

    /// The same, with solutions told apart by the given variables: `plan.output.shown` for the
    /// `dzn` and `json` output modes.
    pub fn instantiate_showing(
        &self,
        data: &Data,
        shown: &[GlobalId],
    ) -> Result<Instance, Diagnostic> {
        instance::build(&self.plan, data, shown)
    }

    /// Lowers `prefer TARGET [= VALUE] (with most E | with least E | if E)`.
    pub fn lower_rule(&self, text: &str) -> Result<RulePlan, Diagnostic> {
        lower_rule(&self.program, &self.plan, &self.names, text)
    }
}
