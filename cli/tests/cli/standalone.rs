//! A crate with its own copy of the runtime, far from the repository.

use crate::crates::cargo;
use crate::support::{Run, Scratch, fixture, read, strategy, synth};

#[test]
fn a_crate_stands_alone_as_a_program_and_a_library() {
    let folder = Scratch::new();
    let out = folder.path("rota");
    let strategy = folder.write("strategy.toml", &strategy("backtracking", ""));
    let mut command = synth(&fixture("shifts.mzn"), &out);
    command
        .args(["--name", "rota", "--strategy"])
        .arg(strategy)
        .succeeds();
    let lockfile = read(out.join("Cargo.lock"));
    folder.write(
        "rota/tests/instances/week.dzn",
        &read(fixture("shifts.dzn")),
    );
    folder.write("rota/tests/library.rs", &read(fixture("shifts_library.rs")));

    cargo(&out, "fmt --check").succeeds();
    let tested = cargo(&out, "test --locked").succeeds();
    assert!(!tested.stderr.contains("warning"), "{}", tested.stderr);
    for test in ["the_program_runs", "an_instance_can_be_filled_in_by_hand"] {
        assert!(
            tested.stdout.contains(&format!("{test} ... ok")),
            "{}",
            tested.stdout
        );
    }
    // Without `--locked`, Cargo would rewrite a lockfile that is not as it would write it.
    cargo(&out, "clippy --all-targets -- -D warnings").succeeds();
    assert_eq!(read(out.join("Cargo.lock")), lockfile);
}
