//! `multitac check`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use multitac_model::{Model, read_solution};
use multitac_solver::program::DataFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// The MiniZinc model
    model: PathBuf,
    #[command(flatten)]
    data: DataFlags,
    /// The solution, as data or as a solver printed it in the dzn or json mode
    #[arg(long, value_name = "FILE")]
    solution: PathBuf,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let instance = Model::read(&self.model)?.instantiate(&self.data.read()?)?;
        let faults = instance.faults(&read_solution(&self.solution)?)?;
        for fault in &faults {
            writeln!(stdout(), "invalid: {}\n", fault.to_string().trim_end())?;
        }
        if !faults.is_empty() {
            return Ok(ExitCode::FAILURE);
        }
        writeln!(stdout(), "valid")?;
        Ok(ExitCode::SUCCESS)
    }
}
