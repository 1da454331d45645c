//! The `multitac` program.

mod check;
mod solve;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

/// Synthesizes a fast standalone solver from a MiniZinc model and past instances.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Solve one instance without generating code
    Solve(solve::Arguments),
    /// Judge a solution: exit 0 if it is valid, else 1 with what it breaks
    Check(check::Arguments),
}

fn main() -> ExitCode {
    let started = Instant::now();
    multitac_solver::program::exit_code(match Command::parse() {
        Command::Solve(arguments) => arguments.run(started),
        Command::Check(arguments) => arguments.run(),
    })
}
