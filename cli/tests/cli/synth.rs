//! `multitac synth`: what it writes, and what it leaves alone.

use std::process::Command;

use crate::support::{
    Run, Scratch, differences, fixture, problem_instances, problem_model, read, synth,
};

fn shifts(folder: &Scratch) -> Command {
    synth(&fixture("shifts.mzn"), &folder.path("out"))
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let folder = Scratch::new();
    let [one, two] = ["-j1", "-j2"].map(|jobs| {
        let mut command = synth(&problem_model("matching"), &folder.path(jobs));
        command
            .arg(problem_instances("matching"))
            .args([jobs, "--budget", "2s"])
            .succeeds();
        folder.path(jobs)
    });
    let changed = differences(&one, &two);
    assert!(changed.is_empty(), "{changed:?}");
}

#[test]
fn a_foreign_folder_is_refused_even_by_force() {
    let folder = Scratch::new();
    let thesis = folder.write("out/thesis.txt", "mine");
    shifts(&folder)
        .arg("--force")
        .fails(1, &["multitac did not write it"]);
    assert_eq!(read(thesis), "mine");
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 1);
}

#[test]
fn replacing_a_crate_needs_force_and_keeps_the_users_files() {
    let folder = Scratch::new();
    shifts(&folder).succeeds();
    let own = ["notes.txt", "src/extra.rs", "tests/instances/a.dzn"];
    let own = own.map(|name| folder.write(&format!("out/{name}"), "mine"));
    let mut replace = synth(&fixture("pigeons.mzn"), &folder.path("out"));
    replace.fails(1, &["--force"]);
    assert!(folder.path("out/model/shifts.mzn").exists());

    replace.arg("--force").succeeds();
    assert!(folder.path("out/model/pigeons.mzn").exists());
    assert!(!folder.path("out/model/shifts.mzn").exists());
    assert_eq!(own.map(read), ["mine"; 3]);
}

#[test]
fn a_bad_instance_is_named_before_any_tuning() {
    let folder = Scratch::new();
    folder.write("past/good.dzn", &read(fixture("shifts.dzn")));
    folder.write("past/bad.dzn", "Worker = {Ann};\nslots = 2;\nwage = [12];");
    let ran = shifts(&folder)
        .arg(folder.path("past"))
        .fails(1, &["bad.dzn:3"]);
    let phases: Vec<_> = ran
        .stderr
        .lines()
        .take_while(|line| !line.starts_with("error"))
        .collect();
    assert!(
        phases
            .iter()
            .all(|phase| phase.ends_with("reading instances")),
        "{phases:?}"
    );
    assert!(!folder.path("out").exists());
}

#[test]
fn an_instance_that_lacks_a_value_is_named() {
    let folder = Scratch::new();
    let instance = folder.write("short.dzn", "Worker = {Ann}; wage = [1];");
    shifts(&folder)
        .arg(instance)
        .fails(1, &["short.dzn", "no value for `slots`"]);
}

#[test]
fn a_name_that_cargo_would_reject_is_refused() {
    for name in ["9lives", "two words", "fn", "std", "clap"] {
        shifts(&Scratch::new())
            .args(["--name", name])
            .fails(2, &[name, "cannot name"]);
    }
}
