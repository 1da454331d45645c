//! Seeded random models, whose answers are known by brute force.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use multitac_solver::testing::Model;

use crate::crates::{Specimen, scratch};
use crate::support::{Ran, Run, SCHEMAS, Scratch, multitac, strategy, write};

const INTERPRETED: usize = 400;
const GENERATED: usize = 12;

/// The models that stay within the solver's integers, with their seeds.
fn models() -> impl Iterator<Item = (u64, Model)> {
    let drawn = (0..).map(|seed| (seed, Model::random(seed)));
    drawn.filter(|(_, model)| model.build().is_ok())
}

pub static SPECIMENS: LazyLock<Vec<Specimen>> = LazyLock::new(|| {
    let pairs = models().take(GENERATED).zip(SCHEMAS.iter().cycle());
    let specimen = |((seed, model), schema): ((u64, Model), &&str)| {
        let file =
            |suffix, text: String| write(scratch(&format!("inputs/random{seed}.{suffix}")), &text);
        Specimen {
            strategy: Some(file("toml", strategy(schema, ""))),
            ..Specimen::untuned(file("mzn", model.to_string()))
        }
    };
    pairs.map(specimen).collect()
});

/// Judges the output of `-a -s`.
fn assert_is_right(ran: &Ran, model: &Model, label: &str) {
    let context = format!("{label}\n{model}\n{}", ran.stderr);
    assert!(ran.is_complete(), "{context}");
    let solutions = model.solutions();
    let optimum = model.optimum(&solutions);
    assert_eq!(ran.statistic("objective"), optimum, "{context}");
    let best = solutions
        .iter()
        .filter(|values| model.objective_at(values) == optimum);
    let expected: BTreeSet<_> = best.map(|values| model.output(values)).collect();
    let mut printed = ran.solutions();
    if optimum.is_some() {
        assert!(expected.contains(*printed.last().unwrap()), "{context}");
    } else {
        printed.sort_unstable();
        assert_eq!(printed, Vec::from_iter(&expected), "{context}");
    }
}

#[test]
fn each_schema_agrees_with_brute_force() {
    let folder = Scratch::new();
    let strategies = SCHEMAS.map(|schema| folder.write(schema, &strategy(schema, "")));
    for (seed, model) in models().take(INTERPRETED) {
        let path = folder.write("random.mzn", &model.to_string());
        for strategy in &strategies {
            let ran = multitac("solve", &path)
                .args(["-a", "-s", "--strategy"])
                .arg(strategy)
                .run();
            assert_is_right(&ran, &model, &format!("seed {seed} with {strategy:?}"));
        }
    }
}

#[test]
fn generated_crates_agree_with_brute_force() {
    for (specimen, (_, model)) in SPECIMENS.iter().zip(models()) {
        assert_is_right(&specimen.agreed(&[], &["-a"]), &model, &specimen.name);
    }
}
