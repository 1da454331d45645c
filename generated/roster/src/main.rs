// Written by multitac 0.1.0 from a model and strategy with the hash de606ace44e7a9eb.

//! The solver as a program.

use std::process::ExitCode;
use std::time::Instant;

use multitac_solver::program::{Flags, exit_code};

fn main() -> ExitCode {
    let started = Instant::now();
    let flags = Flags::of_program("roster");
    exit_code(roster::run(&flags, started).map(|()| ExitCode::SUCCESS))
}
