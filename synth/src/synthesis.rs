//! `multitac synth` as a list of passes.

use std::fmt::{self, Display};
use std::path::PathBuf;

use anyhow::{Context, Result};
use multitac_model::Model;

use crate::emit::{CrateName, Runtime, emit};
use crate::evaluate::Progress;
use crate::folder::Destination;
use crate::measure::Measurements;
use crate::population::load_population;
use crate::toolchain;
use crate::tuning::{Tuned, Tuning};

const REPORT: &str = "report.md";
/// Timing the built program takes at most about one part in this many of the budget.
const MEASURING_PARTS: u32 = 12;

#[derive(Clone, Debug)]
pub struct Synthesis {
    pub model: PathBuf,
    /// Data files, and folders of them.
    pub instances: Vec<PathBuf>,
    pub out: PathBuf,
    /// By default, that of the model's file.
    pub name: Option<CrateName>,
    pub force: bool,
    pub builds: bool,
    pub runtime: Runtime,
    pub tuning: Tuning,
}

/// What synthesis did, for its closing summary.
pub struct Summary {
    pub tuned: Tuned,
    pub folder: PathBuf,
    pub program: Option<PathBuf>,
    pub measurements: Option<Measurements>,
}

impl Synthesis {
    pub fn run(&self, progress: &dyn Progress) -> Result<Summary> {
        // Everything that can be refused is refused before the long work starts.
        let model = Model::read(&self.model)?;
        let destination = Destination::claim(&self.out, self.force)?;
        toolchain::require_rustfmt()?;
        if let Some(strategy) = &self.tuning.strategy {
            strategy.lower(&model)?;
        }
        progress.phase("reading instances");
        let cases = load_population(&model, &self.instances, self.tuning.seed)?;

        let tuned = self.tuning.run(&model, &cases, progress)?;

        progress.phase("writing the crate");
        let name = self
            .name
            .clone()
            .unwrap_or_else(|| CrateName::of_model(&self.model));
        let mut files = emit(&model, &tuned.strategy, &name, &self.runtime)?;
        toolchain::format(&mut files)?;
        let report = format!(
            "# How `{}` was tuned\n\n{}",
            name.as_str(),
            verbatim(&tuned)
        );
        files.insert(REPORT.into(), report.clone());
        destination.write(&files)?;
        let mut summary = Summary {
            tuned,
            folder: self.out.clone(),
            program: None,
            measurements: None,
        };
        if !self.builds {
            return Ok(summary);
        }

        progress.phase("building the crate");
        let program = toolchain::build(destination.path(), &name).with_context(|| {
            format!("the crate is in {}, but did not build", self.out.display())
        })?;
        if let Some(evidence) = &summary.tuned.evidence {
            progress.phase("timing the program");
            let test = evidence.split.test.iter().map(|case| &cases[case.0]);
            let allowance = self.tuning.budget / MEASURING_PARTS;
            let measured = Measurements::take(&program, test, self.tuning.time_limit, allowance)?;
            let section = format!(
                "\n## Measured\n\n{}\n\n{}",
                measured.summary(),
                verbatim(&measured)
            );
            std::fs::write(destination.path().join(REPORT), report + &section)?;
            summary.measurements = Some(measured);
        }
        summary.program = Some(self.out.join(program.strip_prefix(destination.path())?));
        Ok(summary)
    }
}

/// A Markdown code block that no name in the text can end.
fn verbatim(text: &dyn Display) -> String {
    let text = text.to_string().replace('\r', " ");
    text.lines()
        .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
        .collect()
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.tuned)?;
        if let Some(measurements) = &self.measurements {
            writeln!(f, "{}", measurements.summary())?;
        }
        writeln!(f, "\nThe crate is in {}.", self.folder.display())?;
        match &self.program {
            Some(program) => writeln!(f, "Solve a new instance with: {} DATA", program.display()),
            None => writeln!(f, "Build it there with: cargo build --release"),
        }
    }
}
