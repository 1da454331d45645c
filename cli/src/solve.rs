//! `multitac solve`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use multitac_model::Model;
use multitac_solver::program::{Flags, OutputMode, Session};
use multitac_synth::Strategy;

#[derive(clap::Args)]
pub struct Arguments {
    /// The MiniZinc model
    model: PathBuf,
    /// Search as this strategy file says, instead of by the untuned default
    #[arg(long, value_name = "FILE")]
    strategy: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(&self, started: Instant) -> anyhow::Result<ExitCode> {
        let model = Model::read(&self.model)?;
        let strategy = self.strategy.as_deref().map(Strategy::read).transpose()?;
        let strategy = strategy.unwrap_or_default().lower(&model)?;
        let output = &model.plan().output;
        let told_apart_by = match self.flags.output_mode {
            OutputMode::Item => &output.distinguishing,
            OutputMode::Dzn | OutputMode::Json => &output.shown,
        };
        let instance = model.instantiate_showing(&self.flags.data.read()?, told_apart_by)?;
        let session = Session {
            flags: &self.flags,
            started,
            problem: instance.problem(),
            output: &instance,
        };
        session.run(&strategy.stages, &mut strategy.ground(&instance))?;
        Ok(ExitCode::SUCCESS)
    }
}
