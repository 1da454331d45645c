use multitac_syntax::print::{self, Named};
use multitac_syntax::{
    Binding, Data, Diagnostic, Dimension, EnumType, IntSet, Scalar, Shape, Value,
};

fn colors() -> EnumType {
    EnumType::new("Color", ["Red", "Green", "deep blue"])
}

fn int() -> Shape {
    Shape::scalar(Scalar::Int)
}

fn color() -> Shape {
    Shape::scalar(Scalar::Enum(colors()))
}

fn set() -> Shape {
    Shape::set(Scalar::Int)
}

fn list(shape: Shape) -> Shape {
    shape.indexed_by(Dimension::ANY)
}

fn table(rows: (i64, i64), columns: (i64, i64)) -> Shape {
    int()
        .indexed_by(IntSet::range(rows.0, rows.1))
        .indexed_by(IntSet::range(columns.0, columns.1))
}

/// The names of a model with `enum Pet = {Cat}; int: n; set of int: Days = 0..n - 1`.
fn model_name(data: &Data, name: &str) -> Result<Option<Binding>, Diagnostic> {
    Ok(match name {
        "Cat" => Some(Binding::Member(EnumType::new("Pet", ["Cat"]), 1)),
        "Days" => {
            let n: i64 = data.get("n", &int(), &mut |name| model_name(data, name))?;
            Some(Binding::Value(IntSet::range(0, n - 1).into()))
        }
        _ => None,
    })
}

fn data(text: &str) -> Result<Data, Diagnostic> {
    let mut data = Data::new();
    if text.starts_with('{') {
        data.add_json("data.json", text)?;
    } else {
        data.add_dzn("data.dzn", text)?;
    }
    Ok(data)
}

fn read(text: &str, shape: &Shape) -> Result<Value, Diagnostic> {
    let data = data(text)?;
    Ok(data
        .value("a", shape, &mut |name| model_name(&data, name))?
        .unwrap())
}

fn as_dzn(value: Value, shape: Shape) -> String {
    print::dzn(&[Named {
        name: "a",
        value,
        shape,
    }])
}

#[test]
fn values_are_read_by_their_shape() {
    let float = || Shape::scalar(Scalar::Float);
    for (text, shape, expected) in [
        ("a == 1 + 0x10 % no semicolon", int(), "17"),
        ("a = b * 2;; b = let { int: c = 3; } in c;", int(), "6"),
        (
            "a = if 1 div 0 = 1 \\/ [true][2] then 1 else [7][0] default 2 endif;",
            int(),
            "2",
        ),
        ("a = [1, /* c */ -2, 3,];", list(int()), "[1, -2, 3]"),
        (
            "a = [1, -2 ^ 2, 3 - 1] ++ [4];",
            list(int()),
            "[1, -4, 2, 4]",
        ),
        ("a = [2, _, <>, true];", list(int()), "[2, _, <>, 1]"),
        ("a = [1, 2.5];", list(float()), "[1.0, 2.5]"),
        ("a = 3..4;", list(int()), "[3, 4]"),
        (
            "a = [i * j | i, j in 1..3 where i < j];",
            list(int()),
            "[2, 3, 6]",
        ),
        ("a = [1: 5, 0: 4];", list(int()), "[0: 4, 1: 5]"),
        ("a = [-1: 5, 4];", list(int()), "[-1: 5, 0: 4]"),
        (
            "a = array1d(Days, [5, 6]); n = 2;",
            list(int()),
            "[0: 5, 1: 6]",
        ),
        (
            "a = [{}, {3, 1}, 2..4, 5..4];",
            list(set()),
            "[{}, {1,3}, 2..4, {}]",
        ),
        ("a = [1..2 union {7}];", list(set()), "[{1,2,7}]"),
        (
            "a = [| 1, 2, | 3, 4 | |];",
            table((1, 2), (1, 2)),
            "\n[| 1, 2\n | 3, 4\n |]",
        ),
        ("a = [];", table((1, 2), (1, 0)), "[]"),
        (
            "a = [Green, 'deep blue'];",
            list(color()),
            "[Green, 'deep blue']",
        ),
        (r#"{"a": 3.0, "note": [[]]}"#, int(), "3"),
        (
            r#"{"a": [5, null]}"#,
            int().indexed_by(IntSet::range(0, 1)),
            "[0: 5, 1: <>]",
        ),
        (r#"{"a": [1, 2]}"#, table((1, 1), (1, 2)), "\n[| 1, 2\n |]"),
        (r#"{"a": [[], []]}"#, table((1, 2), (1, 0)), "[]"),
        (
            r#"{"a": [[1, 3], {"set": [[1, 3], 7]}, []]}"#,
            list(set()),
            "[{1,3}, {1,2,3,7}, {}]",
        ),
        (
            r#"{"a": ["Green", {"e": "Red"}]}"#,
            list(color()),
            "[Green, Red]",
        ),
    ] {
        let value = read(text, &shape).unwrap();
        assert_eq!(as_dzn(value, shape), format!("a = {expected};\n"), "{text}");
    }
}

#[test]
fn a_long_sum_keeps_its_signs() {
    let terms: String = (1..=5000).map(|term| format!(" - {term} + 1")).collect();
    assert_eq!(
        read(&format!("a = 0{terms}"), &int()).unwrap(),
        Value::Int(5000 - 5000 * 5001 / 2)
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, shape, line, cause) in [
        ("a = 1;\na = 1;", int(), 2, "assigned twice"),
        ("int: a = 1;", int(), 1, "expected an assignment"),
        ("a = [1, 2]\nb = 1;", list(int()), 1, "expected `;`"),
        ("a = [1,\n2 3];", list(int()), 2, "expected `,` or `]`"),
        (
            "a = [| 1, 2\n| 3 |];",
            table((1, 2), (1, 2)),
            2,
            "this row has 1",
        ),
        ("a = b;\nb = a;", int(), 1, "in terms of itself"),
        (
            "a = card(Days);\nn = card(Days);",
            int(),
            2,
            "in terms of itself",
        ),
        ("a =\n1 div 0;", int(), 2, "division by zero"),
        ("a = 9223372036854775807 + 1;", int(), 1, "overflow"),
        ("a = missing;", int(), 1, "`missing` is not defined"),
        (
            "a = [1, 2.5];",
            list(int()),
            1,
            "found the float 2.5, at index [2]",
        ),
        (
            "a = [1, 2];",
            int().indexed_by(IntSet::range(0, 1)),
            1,
            "array1d(0..1, ...)",
        ),
        ("a = [1, 2];", table((1, 1), (1, 2)), 1, "2 dimension(s)"),
        ("a = [1: 1, 3: 2];", list(int()), 1, "gaps or repeats"),
        (
            "a = [[1], [2]];",
            table((1, 2), (1, 1)),
            1,
            "cannot hold arrays",
        ),
        ("a = [Red,\nCat];", list(color()), 2, "a member of `Pet`"),
        (
            "a = [1, 2];",
            list(color()),
            1,
            "expected a member of `Color`",
        ),
        ("a = Pink;", color(), 1, "not a member of `Color`"),
        ("a = to_enum(Color, 4);", color(), 1, "outside 1..3"),
        ("{\"a\": 1,\n\"a\": 2}", int(), 2, "assigned twice"),
        ("{\"a\": [1,\n2,]}", list(int()), 2, "invalid JSON"),
        (
            "{\n\"a\": [1,\n2.5]}",
            list(int()),
            3,
            "expected an integer",
        ),
        ("{\"a\": 9223372036854775808}", int(), 1, "fits in 64 bits"),
        ("{\"a\": 1}", list(int()), 1, "expected a list"),
        (
            "{\"a\": [[1, 2],\n[3]]}",
            table((1, 2), (1, 2)),
            2,
            "the first has 2",
        ),
        (
            "{\"a\": [1, [2]]}",
            table((1, 2), (1, 1)),
            1,
            "equally deep",
        ),
        (
            "{\"a\": [[1, 2]]}",
            table((1, 2), (1, 1)),
            1,
            "declared index sets",
        ),
        ("{\"a\": [[1, 3]]}", set(), 1, "expected an integer"),
        ("{\"a\": \"Pink\"}", color(), 1, "not a member of `Color`"),
    ] {
        let error = read(text, &shape).unwrap_err();
        assert_eq!(error.line(), Some(line), "{text}: {error}");
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn only_dzn_may_not_assign_unknown_names() {
    assert!(
        data(r#"{"note": 1}"#)
            .unwrap()
            .check_names(|_| false)
            .is_ok()
    );
    let error = data("n = 1;\nm = 2;")
        .unwrap()
        .check_names(|name| name == "n")
        .unwrap_err();
    assert_eq!(error.line(), Some(2));
}

#[test]
fn data_defines_enums() {
    let define = |text| data(text)?.enum_definition("Color", &mut |_| Ok(None));
    for text in [
        "Color = {Red} ++ {Green, 'deep blue'};",
        r#"{"Color": ["Red", {"e": "Green"}, "deep blue"]}"#,
        r#"{"Color": {"set": ["Red", "Green", "deep blue"]}}"#,
    ] {
        assert_eq!(define(text).unwrap(), Some(colors()));
    }
    let anonymous = define("Color = anon_enum(n); n = 2;").unwrap();
    assert_eq!(anonymous, Some(EnumType::anonymous("Color", 2)));
    assert!(
        define("Color = {A, A};")
            .unwrap_err()
            .message()
            .contains("twice")
    );
}

/// The expected texts are what MiniZinc 2.10 prints.
#[test]
fn printed_values_match_minizinc_and_read_back() {
    let rgb = || EnumType::new("C", ["R", "G", "B"]);
    let range = IntSet::range;
    let seats = || EnumType::anonymous("S", 2);
    for (dzn, json, shape) in [
        (
            "\n[|    R:   G: B: \n | 0: 1, 200, 3\n | 1: 4,   5, 6\n |]",
            "[[1, 200, 3], [4, 5, 6]]",
            int().indexed_by(range(0, 1)).indexed_by(rgb()),
        ),
        (
            "\n[|  1, 200\n | 30,   4\n |]",
            "[[1, 200], [30, 4]]",
            table((1, 2), (1, 2)),
        ),
        (
            "array3d(0..0, R..B, 1..1, [1, 2, 3])",
            "[[[1], [2], [3]]]",
            int()
                .indexed_by(range(0, 0))
                .indexed_by(rgb())
                .indexed_by(range(1, 1)),
        ),
        ("[R: 3, G: 4, B: 5]", "[3, 4, 5]", int().indexed_by(rgb())),
        (
            "{R, B}",
            r#"{"set":[{"e":"R"}, {"e":"B"}]}"#,
            Shape::set(Scalar::Enum(rgb())),
        ),
        (
            "[1..1, {1,2,5}]",
            r#"[{ "set" : [1]}, { "set" : [[1,2],5]}]"#,
            list(set()),
        ),
        (
            "to_enum(S,2)",
            r#"{"e":"S", "i":2}"#,
            Shape::scalar(Scalar::Enum(seats())),
        ),
        (r#""a\"\n""#, r#""a\"\n""#, Shape::scalar(Scalar::String)),
        (
            "[1.0, 1e+20, 1e-05, 0.0001, -0.3333333333333333]",
            "[1.0, 1e+20, 1e-05, 0.0001, -0.3333333333333333]",
            list(Shape::scalar(Scalar::Float)),
        ),
    ] {
        let (dzn, json) = (
            format!("a = {dzn};\n"),
            format!("{{\n  \"a\" : {json}\n}}\n"),
        );
        let value = read(&dzn, &shape).unwrap();
        assert_eq!(read(&json, &shape).unwrap(), value);
        let named = [Named {
            name: "a",
            value,
            shape,
        }];
        assert_eq!((print::dzn(&named), print::json(&named)), (dzn, json));
    }
}
