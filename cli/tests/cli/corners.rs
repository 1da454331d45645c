//! Valid models and commands at the edges of what the engine and the tools handle.

use crate::support::{Ran, Run, SCHEMAS, Scratch, fixture, multitac, read, strategy, synth};

fn solve(model: &str, strategy: &str, flags: &[&str]) -> Ran {
    let folder = Scratch::new();
    let mut command = multitac("solve", &folder.write("model.mzn", model));
    command
        .arg("--strategy")
        .arg(folder.write("strategy.toml", strategy));
    command.args(flags).run()
}

#[test]
fn bounds_heed_the_domain_of_a_defined_variable() {
    let models = [
        "var 0..5: x; var 2..3: y = x; var 0..9: z; constraint z <= ub(y);",
        "var 0..5: x; var 0..9: z; constraint let { var 2..3: y = x } in z in dom(y);",
        "var 0..5: x; var 0..9: z; constraint let { var 2..3: y = x + x } in z <= ub(y);",
    ];
    for model in models {
        let model = format!("{model} solve maximize z;");
        let ran = solve(&model, &strategy(SCHEMAS[0], ""), &["-s"]);
        assert_eq!(ran.statistic("objective"), Some(3), "{model}");
    }
}

#[test]
fn a_duration_that_is_declared_positive_is_accepted() {
    let model = "
        array[1..2] of var 0..2: x;
        array[1..2] of var 1..4: d = [x[i] - 1 | i in 1..2];
        array[1..2] of var 0..1: s;
        constraint cumulative(s, d, [1, 1], 1);";
    for schema in SCHEMAS {
        let ran = solve(model, &strategy(schema, ""), &["-a"]);
        assert_eq!(ran.solutions().len(), 2, "{}", ran.stderr);
    }
}

#[test]
fn a_rule_that_does_not_fit_the_data_costs_no_answer() {
    let model = "array[1..3] of var 0..1000000000: s; constraint s[1] < s[2];";
    let rules = [
        "variable_order = ['prefer s[i] with most sum(j in 1..3)(ub(s[j]))']",
        "value_order = ['prefer s[i] = v with most v']",
    ];
    for rule in rules {
        let ran = solve(model, &strategy(SCHEMAS[0], rule), &[]);
        assert_eq!(ran.solutions().len(), 1, "{}", ran.stderr);
    }
}

#[test]
fn an_index_that_is_too_wide_is_an_error() {
    let model = "var 0..3: x; constraint [5, 6, 7][x * 1000000000] > 0;";
    let ran = solve(model, &strategy(SCHEMAS[0], ""), &[]);
    assert_eq!(ran.status, Some(1));
    assert!(ran.stderr.contains("model.mzn:1"), "{}", ran.stderr);
}

#[test]
fn hidden_variables_are_completed_once_and_not_enumerated() {
    let model = r#"array[1..60] of var bool: b; var 1..2: x;
        constraint sum(b) >= x;
        output ["\(x)"];"#;
    for schema in SCHEMAS {
        let ran = solve(model, &strategy(schema, ""), &["-a", "-t", "20000"]);
        assert!(ran.is_complete(), "{schema}");
        assert_eq!(ran.solutions().len(), 2);
    }
}

#[test]
fn check_completes_hidden_variables_to_fit_what_is_stated() {
    let folder = Scratch::new();
    let model = "
        var 1..3: x :: add_to_output;
        var 0..9: y;
        var int: twice :: add_to_output = 2 * y;
        constraint y >= x;
        solve maximize x + y;";
    let model = folder.write("model.mzn", model);
    for (solution, status) in [
        ("x = 3; twice = 16;", 0),
        ("x = 3; _objective = 12;", 0),
        ("x = 3; twice = 16; _objective = 12;", 1),
    ] {
        let mut check = multitac("check", &model);
        let ran = check
            .arg("--solution")
            .arg(folder.write("s.dzn", solution))
            .run();
        assert_eq!(ran.status, Some(status), "{solution}");
    }
}

#[test]
fn a_roundabout_path_does_not_get_past_the_need_for_force() {
    let (folder, model) = (Scratch::new(), fixture("pigeons.mzn"));
    synth(&model, &folder.path("out")).succeeds();
    let edited = folder.write("out/src/main.rs", "mine");
    synth(&model, &folder.path("missing/../out")).fails(1, &["--force"]);
    assert_eq!(read(edited), "mine");
}
