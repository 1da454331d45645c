//! `multitac check`.

use std::process::Command;

use crate::support::{Run, Scratch, fixture, multitac};

fn check(folder: &Scratch, solution: &str) -> Command {
    let mut command = multitac("check", &fixture("shifts.mzn"));
    command.arg(fixture("shifts.dzn")).arg("--solution");
    command.arg(folder.write("solution.txt", solution));
    command
}

#[test]
fn a_valid_solution_need_not_be_the_best() {
    for solution in [
        "slot = [4, 3, 2];",
        "{\"slot\": [3, 1, 2], \"_objective\": 10}",
    ] {
        assert_eq!(
            check(&Scratch::new(), solution).succeeds().stdout,
            "valid\n"
        );
    }
}

#[test]
fn an_invalid_solution_is_told_what_it_breaks() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "slot = [1, 1, 2];",
            &["shifts.mzn:6", "all_different(slot)", "slot[Bo] = 1"],
        ),
        ("slot = [1, 2, 5];", &["slot[Cy] = 5", "outside its domain"]),
        ("slot = [1, _, 2];", &["no value for slot[Bo]"]),
        ("", &["no value for slot"]),
        (
            "slot = [3, 1, 2];\n_objective = 9;",
            &["solution.txt:2", "`_objective`"],
        ),
    ];
    for (solution, phrases) in cases {
        let report = check(&Scratch::new(), solution).fails(1, &[]).stdout;
        assert!(report.starts_with("invalid: "), "{report}");
        assert!(
            phrases.iter().all(|phrase| report.contains(phrase)),
            "{report}"
        );
    }
}

#[test]
fn a_whole_stream_is_judged_by_its_last_solution() {
    let folder = Scratch::new();
    for mode in ["dzn", "json"] {
        let mut solve = multitac("solve", &fixture("shifts.mzn"));
        solve
            .arg(fixture("shifts.dzn"))
            .args(["--output-mode", mode]);
        solve.args(["-i", "-s", "--output-time", "--output-objective"]);
        check(&folder, &solve.succeeds().stdout).succeeds();
    }
    let (good, bad) = (
        "slot = [1, 2, 3];\n----------\n",
        "slot = [1, 1, 1];\n----------\n",
    );
    check(&folder, &[bad, good].concat()).succeeds();
    check(&folder, &[good, bad].concat()).fails(1, &[]);
}

#[test]
fn a_file_that_is_no_solution_is_an_error() {
    for (solution, phrase) in [
        ("=====UNSATISFIABLE=====\n", "holds no solution"),
        ("slot = [1, 2];", "solution.txt:1"),
        ("slot = [1, 2, 3];\nslit = 1;", "`slit`"),
        ("Ann works in slot 3\n----------\n", "solution.txt:1"),
    ] {
        check(&Scratch::new(), solution).fails(1, &[phrase]);
    }
}
