//! The `multitac` program.

mod check;
mod progress;
mod rules;
mod solve;
mod synth;
mod threads;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

/// Synthesizes a fast standalone solver from a MiniZinc model and past instances.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Learn from past instances, and write a standalone solver crate
    Synth(synth::Arguments),
    /// Solve one instance without generating code
    Solve(solve::Arguments),
    /// Judge a solution: exit 0 if it is valid, else 1 with what it breaks
    Check(check::Arguments),
    /// Print the search rules that induction keeps, with their scores on the examples
    Rules(rules::Arguments),
}

fn main() -> ExitCode {
    let started = Instant::now();
    multitac_solver::program::exit_code(match Command::parse() {
        Command::Synth(arguments) => arguments.run(),
        Command::Rules(arguments) => arguments.run(),
        Command::Solve(arguments) => arguments.run(started),
        Command::Check(arguments) => arguments.run(),
    })
}
