//! A spread of the model crate's conformance cases, through generated crates.

use std::sync::LazyLock;

use crate::crates::Specimen;
use crate::support::{data_beside, read, repository};

const CASES: [&str; 10] = [
    "cost-beyond-32-bit",
    "dzn-assigns-variables",
    "dzn-uses-model-names",
    "empty-domain",
    "integer-overflow",
    "json-enum-members",
    "let-fresh-per-call",
    "no-parcels-today",
    "par-outside-domain",
    "par-undefined-declaration",
];

pub static SPECIMENS: LazyLock<Vec<Specimen>> = LazyLock::new(|| {
    let model = |case| repository().join(format!("model/tests/cases/{case}.mzn"));
    CASES.map(|case| Specimen::untuned(model(case))).into()
});

#[test]
fn each_case_gives_the_answer_that_it_states() {
    for specimen in SPECIMENS.iter() {
        let ran = specimen.agreed(&data_beside(&specimen.model), &["-a"]);
        let answer = match (ran.solutions().len(), ran.statistic("objective")) {
            _ if ran.status == Some(1) && ran.stderr.contains(&specimen.name) => "error".to_owned(),
            _ if !ran.is_complete() => format!("{ran:?}"),
            (0, _) => "unsatisfiable".to_owned(),
            (_, Some(objective)) => format!("objective={objective}"),
            (count, None) => format!("solutions={count}"),
        };
        let text = read(&specimen.model);
        let expected = text
            .lines()
            .find_map(|line| line.strip_prefix("% expect: "));
        assert_eq!(Some(&*answer), expected, "{}", specimen.name);
    }
}
