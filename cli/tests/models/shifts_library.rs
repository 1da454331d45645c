//! A caller of the library that is generated from `shifts.mzn`.

use rota::{Array, Data, EnumType, Instance, IntSet, Options, Status, solve};

fn week() -> Instance {
    Instance {
        worker: EnumType::new("Worker", ["Ann", "Bo", "Cy"]),
        slots: 4,
        wage: Array::from(vec![1, 3, 2]),
    }
}

#[test]
fn an_instance_can_be_filled_in_by_hand() {
    let answer = solve(&week(), &Options::default()).unwrap();
    assert_eq!(answer.status, Status::Complete);
    assert_eq!(answer.objective, Some(10));
    assert_eq!(answer.solution.unwrap().slot.as_slice(), [3, 1, 2]);
}

#[test]
fn an_instance_can_be_read_from_data() {
    let mut data = Data::from_files(&["tests/instances/week.dzn"]).unwrap();
    assert_eq!(Instance::from_data(&data).unwrap(), week());
    data.add_dzn("fixed", "slot = [1, _, _];").unwrap();
    let error = Instance::from_data(&data).unwrap_err();
    assert!(error.to_string().contains("solve_data"), "{error}");
}

#[test]
fn a_bad_field_is_an_error() {
    let (row, column) = (IntSet::range(1, 1), IntSet::range(1, 3));
    let wages = [
        (Array::from(vec![1, 30, 2]), "`wage[Bo]` is 30"),
        (Array::from(vec![1]), "wage"),
        (Array::new(&[row, column], vec![1, 3, 2]).unwrap(), "wage"),
        (
            Array::new(&[IntSet::range(0, 2)], vec![1, 3, 2]).unwrap(),
            "wage",
        ),
    ];
    for (wage, cause) in wages {
        let error = solve(&Instance { wage, ..week() }, &Options::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
