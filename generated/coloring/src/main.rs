// Written by multitac 0.1.0 from a model and strategy with the hash 558461bf38d41966.

//! The solver as a program.

use std::process::ExitCode;
use std::time::Instant;

use multitac_solver::program::{Flags, exit_code};

fn main() -> ExitCode {
    let started = Instant::now();
    let flags = Flags::of_program("coloring");
    exit_code(coloring::run(&flags, started).map(|()| ExitCode::SUCCESS))
}
