//! The solver flags, the output and the errors, in `multitac solve` and in a generated program.

use std::process::Command;
use std::sync::LazyLock;

use crate::crates::Specimen;
use crate::support::{Run, Scratch, fixture, multitac};

pub static SPECIMENS: LazyLock<Vec<Specimen>> = LazyLock::new(|| {
    ["pigeons.mzn", "shifts.mzn"]
        .map(|name| Specimen::untuned(fixture(name)))
        .into()
});

const BEST: &str = "Ann works in slot 3\nBo works in slot 1\nCy works in slot 2\n";

fn both(specimen: &Specimen, arguments: &[&str]) -> [Command; 2] {
    specimen.both().map(|mut command| {
        command.args(arguments);
        command
    })
}

/// Both programs on a problem with no objective.
fn pigeons(pigeons: u32, holes: u32, flags: &[&str]) -> [Command; 2] {
    let (pigeons, holes) = (format!("pigeons={pigeons};"), format!("holes={holes}"));
    both(
        &SPECIMENS[0],
        &[&["-D", &pigeons, "--cmdline-data", &holes], flags].concat(),
    )
}

/// Both programs on a problem with an objective.
fn shifts(flags: &[&str]) -> [Command; 2] {
    let data = fixture("shifts.dzn");
    both(&SPECIMENS[1], &[&[data.to_str().unwrap()], flags].concat())
}

#[test]
fn flags_say_how_many_solutions_to_print() {
    let cases: [(&[&str], usize, bool); 8] = [
        (&[], 1, false),
        (&["-a"], 6, true),
        (&["--all-solutions"], 6, true),
        (&["-n", "4"], 4, false),
        (&["--num-solutions", "9"], 6, true),
        (&["-n", "0"], 6, true),
        (&["-a", "-n", "2"], 2, false),
        (&["-i", "-p", "1", "-t", "0"], 1, false),
    ];
    for (flags, count, is_complete) in cases {
        for mut program in pigeons(3, 3, flags) {
            let ran = program.succeeds();
            assert_eq!(
                (ran.solutions().len(), ran.is_complete()),
                (count, is_complete),
                "{flags:?}"
            );
        }
    }
}

#[test]
fn an_optimization_prints_its_best_solution_or_each_improvement() {
    for mut program in shifts(&["--parallel", "1"]) {
        assert_eq!(
            program.succeeds().stdout,
            format!("{BEST}----------\n==========\n")
        );
    }
    for flag in ["-i", "--intermediate", "--intermediate-solutions", "-a"] {
        for mut program in shifts(&[flag, "--output-mode", "dzn", "--output-objective"]) {
            let ran = program.succeeds();
            let lines = ran.stdout.lines();
            let stated =
                lines.filter_map(|line| line.strip_prefix("_objective = ")?.strip_suffix(';'));
            let objectives: Vec<i64> = stated.map(|number| number.parse().unwrap()).collect();
            assert!(
                objectives.len() > 1 && objectives.is_sorted_by(|a, b| a > b),
                "{ran:?}"
            );
            assert_eq!(objectives.last(), Some(&10));
        }
    }
}

#[test]
fn no_solution_and_no_answer_both_exit_with_zero() {
    for mut program in pigeons(3, 2, &[]) {
        assert_eq!(program.succeeds().stdout, "=====UNSATISFIABLE=====\n");
    }
    for flag in ["-t", "--time-limit"] {
        for mut program in pigeons(31, 30, &[flag, "50"]) {
            assert_eq!(program.succeeds().stdout, "=====UNKNOWN=====\n");
        }
    }
}

#[test]
fn statistics_and_times_are_comments() {
    for flag in ["-s", "--statistics", "--solver-statistics"] {
        for mut program in shifts(&[flag, "--output-time"]) {
            let ran = program.succeeds();
            assert!(
                ran.stdout.starts_with(&format!("{BEST}% time elapsed: ")),
                "{ran:?}"
            );
            assert!(ran.stdout.ends_with("%%%mzn-stat-end\n"), "{ran:?}");
            assert_eq!(ran.statistic("objective"), Some(10));
            assert!(ran.statistic("nodes") > Some(0));
        }
    }
}

#[test]
fn the_seed_settles_every_random_choice() {
    let folder = Scratch::new();
    let random = crate::support::strategy("backtracking", "value_order = [\"random\"]");
    let random = folder.write("random.toml", &random);
    let solution = |flag, seed| {
        let [mut solve, _] = pigeons(9, 9, &[flag, seed, "--strategy", random.to_str().unwrap()]);
        solve.succeeds().stdout
    };
    assert_eq!(solution("-r", "1"), solution("--random-seed", "1"));
    assert_ne!(solution("-r", "1"), solution("-r", "-2"));
}

#[test]
fn printed_data_can_be_read_again() {
    let folder = Scratch::new();
    for mode in ["dzn", "json"] {
        for mut program in shifts(&["--output-mode", mode, "--output-objective"]) {
            let solution = folder.write(
                &format!("solution.{mode}"),
                program.succeeds().solutions()[0],
            );
            for mut reader in shifts(&["-a", solution.to_str().unwrap()]) {
                assert_eq!(reader.succeeds().solutions(), [BEST.trim()]);
            }
        }
    }
}

#[test]
fn a_bad_flag_is_a_usage_error() {
    let cases: [(&[&str], &str); 4] = [
        (&["-p", "2"], "not supported yet"),
        (&["-t", "soon"], "soon"),
        (&["--output-mode", "xml"], "xml"),
        (&["--frobnicate"], "--frobnicate"),
    ];
    for (flags, phrase) in cases {
        for mut program in shifts(flags) {
            program.fails(2, &[phrase]);
        }
    }
}

#[test]
fn bad_data_is_reported_with_its_file_and_line() {
    let folder = Scratch::new();
    let cases = [
        (
            "a.dzn",
            "Worker = {Ann};\nslots = = 2;",
            ["a.dzn:2", "expected"],
        ),
        (
            "b.dzn",
            "Worker = {Ann};\nslots = 2;\nwage = [12];",
            ["b.dzn:3", "`wage[Ann]` is 12"],
        ),
        (
            "c.dzn",
            "Worker = {Ann};\nwage = [1];",
            ["shifts.mzn:3", "no value for `slots`"],
        ),
        ("d.dzn", "slots = 2;\nslotz = 3;", ["d.dzn:2", "`slotz`"]),
        (
            "e.json",
            "{\"Worker\": [\"Ann\"],\n\"slots\": [1]}",
            ["e.json:2", "slots"],
        ),
    ];
    for (name, text, phrases) in cases {
        let data = folder.write(name, text);
        for mut program in SPECIMENS[1].both() {
            assert_eq!(program.arg(&data).fails(1, &phrases).stdout, "");
        }
    }
    for mut program in SPECIMENS[1].both() {
        program
            .arg(folder.path("absent.dzn"))
            .fails(1, &["absent.dzn"]);
    }
}

#[test]
fn a_bad_model_is_reported_with_its_file_and_line() {
    let folder = Scratch::new();
    for (text, phrase) in [
        ("var 1..3: x;\nconstraint x > y;", "`y`"),
        ("var 1..3: x;\nconstraint x > ;", "expected"),
        ("int: n = 3;\nvar set of 1..n: x;", "not supported yet"),
    ] {
        multitac("solve", &folder.write("bad.mzn", text)).fails(1, &["bad.mzn:2", phrase]);
    }
}
