//! What a bad model or bad data is told.

use crate::support::instantiate;

fn error(model: &str, data: &str) -> String {
    instantiate(model, data).unwrap_err().to_string()
}

#[test]
fn data_outside_a_domain_is_named_with_its_index() {
    let model = "enum Day = {Mon, Tue};\narray[Day, 1..2] of 0..8: hours;";
    insta::assert_snapshot!(error(model, "\nhours = [| 1, 2 | 9, 3 |];"));
}

#[test]
fn missing_data_points_at_the_declaration() {
    insta::assert_snapshot!(error("int: n;\nint: m;", "n = 1;"));
}

#[test]
fn a_type_error_marks_the_operand() {
    insta::assert_snapshot!(error("var 0..1: x;\nconstraint x > 0 \\/ x + 1;", ""));
}

#[test]
fn an_undefined_parameter_marks_the_access() {
    insta::assert_snapshot!(error(
        "array[1..2] of int: a;\nint: k = 1 + a[3];",
        "a = [1, 2];"
    ));
}

#[test]
fn each_mistake_has_its_own_message() {
    let mistakes = [
        (
            "int: a = b; int: b = a;",
            "`a` is defined in terms of itself",
        ),
        (
            "function int: f(int: i) = b; int: a = f(1); int: b = f(2);",
            "`b` is defined in terms of itself",
        ),
        (
            "function int: f(int: i) = f(i + 1); int: a = f(1);",
            "recursion is more than",
        ),
        ("int: n = 1; int: n = 2;", "`n` is declared twice"),
        ("constraint y > 0;", "`y` is not declared"),
        (
            "constraint frob(1);",
            "no definition of `frob(int)` is known",
        ),
        ("constraint card(1) = 1;", "`card` does not take (int)"),
        ("var 1..2: x; int: n = x;", "expected int, found var int"),
        ("var 1..2: x; int: n = fix(x);", "is not fixed"),
        ("array[int] of var 1..2: x;", "needs its index sets"),
        ("array[1..100000, 1..100000] of var bool: x;", "at most"),
        ("var 0..9999999999: x;", "declare tighter domains"),
        (
            "int: n = 2; constraint assert(n > 2, \"n is \\(n)\");",
            "assertion failed: n is 2",
        ),
        ("solve satisfy; solve satisfy;", "only one solve item"),
        (
            "include \"absent_file.mzn\";",
            "cannot include absent_file.mzn",
        ),
        (
            "var bool: b = let { var bool: c } in c;",
            "negated or mixed",
        ),
        (
            "var bool: b; constraint (let { var bool: c } in c) -> b;",
            "negated or mixed",
        ),
    ];
    for (model, message) in mistakes {
        assert!(error(model, "").contains(message), "{}", error(model, ""));
    }
}

#[test]
fn missing_features_are_refused_by_name() {
    let refusals = [
        ("var int: x;", "unbounded integer variables"),
        ("var 0..infinity: x;", "unbounded integer variables"),
        ("var float: x;", "float variables"),
        ("var 0.0..1.0: x;", "float variables"),
        ("var 0..1: x; constraint x / 2 > 0;", "float variables"),
        ("var 0..1: x; constraint x > 0.5;", "float variables"),
        ("var set of 1..2: s;", "set variables"),
        (
            "var 1..2: x; constraint 1 in [{1}, {2}][x];",
            "set variables",
        ),
        (
            "var 1..2: x; constraint length([i | i in 1..2 where i < x]) = 2;",
            "option types",
        ),
        ("tuple(int, int): t = (1, 2);", "tuples and records"),
        ("enum E = anon_enum(2);", "anonymous enums"),
        (
            "array[1..2] of var 1..2: x; constraint table(x, [| 1, 2 |]);",
            "`table(",
        ),
    ];
    for (model, feature) in refusals {
        let error = instantiate(model, "").unwrap_err();
        let message = error.message();
        assert!(
            message.contains(feature) && message.ends_with("not supported yet"),
            "{error}"
        );
    }
}
