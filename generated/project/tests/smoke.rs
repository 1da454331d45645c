// Written by multitac 0.1.0 from a model and strategy with the hash f47aaeda734a7371.

//! Runs the program with no data, and then on each data file that you put in `tests/instances`.

use std::path::Path;
use std::process::Command;

use project::Data;

/// The exit status, and everything printed.
fn run(data: Option<&Path>) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_project"))
        .args(["--time-limit", "2000", "--statistics"])
        .args(data)
        .output()
        .expect("the program starts");
    let printed = [output.stdout, output.stderr].concat();
    (
        output.status.code(),
        String::from_utf8_lossy(&printed).into(),
    )
}

#[test]
fn the_program_runs() {
    let (status, printed) = run(None);
    assert_eq!(status, Some(1), "{printed}");
    assert!(printed.contains("no value for `n_res`"), "{printed}");

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/instances");
    for entry in folder.read_dir().into_iter().flatten() {
        let path = entry.expect("the folder can be read").path();
        if Data::is_data_file(&path) {
            let (status, printed) = run(Some(&path));
            assert_eq!(status, Some(0), "{}: {printed}", path.display());
            assert!(printed.contains("%%%mzn-stat-end"), "{printed}");
        }
    }
}
