//! Solutions as data: printed, and read back for checking.

use multitac_syntax::print;

use crate::support::{dzn, instantiate, search};

const MODEL: &str = "enum Crew; array[Crew] of var 1..2: shift; var Crew: lead; var bool: late;
    var int: total = sum(shift); constraint shift[lead] = 2 /\\ late;";
const CREWS: &str = "Crew = {North, Quay};";

#[test]
fn printed_solutions_read_back_as_solutions() {
    let instance = instantiate(MODEL, CREWS).unwrap();
    let best = search(&instance).1.best.unwrap();
    let named = instance.output_values(&best);
    let mut json = multitac_syntax::Data::new();
    json.add_json("solution.json", print::json(&named)).unwrap();
    for solution in [dzn(&print::dzn(&named)), json] {
        let assignment = instance.assignment(&solution).unwrap();
        assert!(assignment.unassigned.is_empty());
        let mut values = vec![0; instance.problem().var_count()];
        for (var, value) in assignment.values {
            values[var.index()] = value;
        }
        instance.problem().complete(&mut values);
        assert_eq!(values, best);
    }
}

#[test]
fn a_partial_solution_names_what_it_leaves_open() {
    let instance = instantiate(MODEL, CREWS).unwrap();
    let assignment = instance
        .assignment(&dzn("shift = [7, _]; _objective = 1;"))
        .unwrap();
    assert_eq!(assignment.unassigned, ["shift[Quay]", "lead"]);
    let (first, value) = assignment.values[0];
    assert_eq!(
        (instance.variable_name(first).unwrap().as_str(), value),
        ("shift[North]", 7)
    );
    assert!(instance.assignment(&dzn("shfit = [1, 1];")).is_err());
}

#[test]
fn a_wrong_defined_value_is_noticed() {
    let instance = instantiate(MODEL, &format!("{CREWS} shift = [1, 2];")).unwrap();
    let values = search(&instance).1.best.unwrap();
    assert!(
        instance
            .misstated(&dzn("total = 3;"), &values)
            .unwrap()
            .is_empty()
    );
    assert_eq!(
        instance.misstated(&dzn("total = 4;"), &values).unwrap(),
        ["total"]
    );
}

#[test]
fn data_fixes_booleans_and_enums() {
    let count = |fixed: &str| {
        search(&instantiate(MODEL, &format!("{CREWS} {fixed}")).unwrap())
            .0
            .len()
    };
    assert_eq!(
        [count(""), count("lead = Quay;"), count("late = false;")],
        [4, 2, 0]
    );
}
