//! The crates in `generated/` are what `synth` writes today.

use std::env;

use crate::support::{Run, Scratch, differences, problem_model, repository, synth};

const REFRESH: &str = "MULTITAC_REFRESH";

#[test]
fn the_examples_are_fresh() {
    let folder = Scratch::new();
    for name in ["coloring", "project", "roster"] {
        let example = repository().join("generated").join(name);
        let out = match env::var_os(REFRESH) {
            Some(_) => example.clone(),
            None => folder.path(name),
        };
        let mut command = synth(&problem_model(name), &out);
        command.args(["--force", "--runtime-path", "../..", "--strategy"]);
        command.arg(example.join("strategy.toml")).succeeds();
        let stale = differences(&example, &out);
        assert!(
            stale.is_empty(),
            "generated/{name} differs in {stale:?}; run `{REFRESH}=1 cargo test -p multitac examples`"
        );
    }
}
