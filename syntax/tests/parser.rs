use multitac_syntax::ast::{
    BaseType, Expr, ExprKind, Inst, ItemKind, MAX_DEPTH, Model, StringPart,
};
use multitac_syntax::{Diagnostic, SourceMap, parse_expression, parse_model};

fn expression(text: &str) -> Result<Expr, Diagnostic> {
    let mut sources = SourceMap::new();
    let file = sources.add("rule", text);
    parse_expression(&sources, file)
}

fn model(text: &str) -> Result<Model, Diagnostic> {
    let mut sources = SourceMap::new();
    let file = sources.add("model.mzn", text);
    parse_model(&sources, file)
}

/// The tree, with every grouping written out.
fn grouped(expr: &Expr) -> String {
    let list = |exprs: &[Expr]| exprs.iter().map(grouped).collect::<Vec<_>>().join(", ");
    let optional = |expr: Option<&Expr>| expr.map(grouped).unwrap_or_default();
    match &expr.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Float(value) => format!("{value:?}"),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Ident(name) => name.clone(),
        ExprKind::Unary { op, operand } => format!("({} {})", op.symbol(), grouped(operand)),
        ExprKind::Binary { op, left, right } => {
            format!("({} {} {})", grouped(left), op.symbol(), grouped(right))
        }
        ExprKind::OpenRange { op, low, high } => {
            format!(
                "({}{}{})",
                optional(low.as_deref()),
                op.symbol(),
                optional(high.as_deref())
            )
        }
        ExprKind::Call { name, arguments } => format!("{}({})", name.name, list(arguments)),
        ExprKind::Index { array, indices } => format!("{}[{}]", grouped(array), list(indices)),
        ExprKind::Field { base, field } => format!("({}.{})", grouped(base), field.name),
        ExprKind::Annotated { value, annotations } => {
            format!("({} :: {})", grouped(value), list(annotations))
        }
        ExprKind::Tuple(members) => format!("tuple({})", list(members)),
        ExprKind::Let { items, body } => format!("(let {} in {})", items.len(), grouped(body)),
        ExprKind::Comprehension(comprehension) => {
            let generators = comprehension.generators.iter().map(|generator| {
                let names: Vec<_> = generator
                    .names
                    .iter()
                    .map(|name| name.name.as_str())
                    .collect();
                format!(
                    " | {} {} {}",
                    names.join(","),
                    grouped(&generator.source),
                    optional(generator.condition.as_ref())
                )
            });
            format!(
                "[{}{}]",
                grouped(&comprehension.body),
                generators.collect::<String>()
            )
        }
        ExprKind::Interpolation(parts) => {
            let parts = parts.iter().map(|part| match part {
                StringPart::Text(text) => text.clone(),
                StringPart::Shown(expr) => format!("<{}>", grouped(expr)),
            });
            parts.collect()
        }
        other => panic!("no form for {other:?}"),
    }
}

#[test]
fn expressions_group_as_in_minizinc() {
    for (text, expected) in [
        ("a -> b -> c", "((a -> b) -> c)"),
        (
            "a <-> b <- c \\/ d /\\ e",
            "(a <-> (b <- (c \\/ (d /\\ e))))",
        ),
        ("a \\/ b xor c \\/ d", "(((a \\/ b) xor c) \\/ d)"),
        ("a - b + c * d div e", "((a - b) + ((c * d) div e))"),
        ("-2 ^ 2", "(- (2 ^ 2))"),
        ("-a * b", "((- a) * b)"),
        ("a ^ 3 ^ 2", "((a ^ 3) ^ 2)"),
        ("a ^ -1 + 1", "((a ^ (- 1)) + 1)"),
        ("not a < x", "((not a) < x)"),
        (
            "x in 1..2 + 1 union 6..9 intersect s",
            "(x in ((1 .. (2 + 1)) union ((6 .. 9) intersect s)))",
        ),
        ("a == b in c", "(a = (b in c))"),
        ("a ++ b default c", "(a ++ (b default c))"),
        ("1 + a `max` b * 2", "(1 + (max(a, b) * 2))"),
        ("'+'(a, '-'(b))", "(a + (- b))"),
        (
            "¬a ∨ b ≤ c ∧ d ∈ s ∪ t",
            "((not a) \\/ ((b <= c) /\\ (d in (s union t))))",
        ),
        (
            "a[.., 2.., ..<n, 0..<n]",
            "a[(..), (2..), (..<n), (0 ..< n)]",
        ),
        ("t.1.2.name", "(((t.1).2).name)"),
        ("a + f(b) :: domain :: g(1)", "(a + (f(b) :: domain, g(1)))"),
        (
            "1 + let { int: a = 1; constraint b, } in a + 2",
            "(1 + (let 2 in (a + 2)))",
        ),
        (
            "sum(i, _ in S where p, k = i)(k) + 1",
            "(sum([k | i,_ S p | k i ]) + 1)",
        ),
        ("f(i in S)", "f((i in S))"),
        ("C^-1(x)", "C⁻¹(x)"),
        (r#""\(1, 2)""#, "<tuple(1, 2)>"),
        ("(a, (b))", "tuple(a, b)"),
        ("'odd name' + index + infer", "((odd name + index) + infer)"),
        (
            "f(0x1F, 0o17, 0b11, 1e3, 0x1.8p1, -9223372036854775808)",
            "f(31, 15, 3, 1000.0, 3.0, -9223372036854775808)",
        ),
        (r#""\x41\101\t\"\\(""#, r#""AA\t\"\\(""#),
        (r#""a\(f("b\((x))") + 1)c\(y)""#, "a<(f(b<x>) + 1)>c<y>"),
    ] {
        assert_eq!(grouped(&expression(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn every_kind_of_item_and_type_parses() {
    let items = [
        r#"include "globals.mzn""#,
        "enum E :: a = {A, B} ++ F(1..2) ++ _(1..3)",
        "type P = record(var int: x, string: s) ++ record(bool: b)",
        "type Q = P ++ tuple(int, opt float)",
        "array[i in 1..3, _] of var set(2) of 1..i: s :: output",
        "list of array[int] of int: nested",
        "any: r = (x: 1, y: <>)",
        "m == [| A: B: | 1: 1, 2 | 2: 3, 4 |]",
        "c = [| |1, 2|3, 4|, |5, 6|7, 8| |]",
        "d = [(i, j): i | i, j in S] ++ [0: a, b] ++ [||]",
        r#"constraint :: "name" (a \/ b) -> if c then d elseif e then f endif"#,
        "function var $$E: f(array[$I] of any $T: a, int, int: k = 1) :: promise_total = g(k: 2)",
        "var bool: bare(int: x) = x > 0",
        "predicate p(var opt bool: b)",
        "test t = true",
        "annotation hint(ann: a)",
        "solve :: seq_search([a, b]) :: restart_none maximize -x",
        "output :: section(a, b) (x: 1)",
        r#"output :: "section" ["\(x)"]"#,
    ];
    let text = format!("\u{feff}{}", items.join(";\r\n"));
    let mut sources = SourceMap::new();
    let file = sources.add("all.mzn", text);
    let parsed = parse_model(&sources, file).unwrap().items;
    assert_eq!(
        parsed
            .iter()
            .map(|item| sources.snippet(item.span))
            .collect::<Vec<_>>(),
        items
    );

    let ItemKind::Declaration(sets) = &parsed[4].kind else {
        panic!("not a declaration")
    };
    assert_eq!((sets.ty.inst, sets.ty.is_set), (Inst::Var, true));
    assert_eq!(sets.ty.indices[1].ty.base, BaseType::Inferred);
}

#[test]
fn comments_go_to_the_item_that_they_precede_or_trail() {
    let text =
        "% One.\r/* Two\n * three. */\nint: n; % count\n% Next.\nint: m = % inside\n 1;\n% Last.";
    let items = model(text).unwrap().items;
    assert_eq!(items[0].comments, ["One.", "Two", "three."]);
    assert_eq!(items[0].trailing_comment.as_deref(), Some("count"));
    assert_eq!(items[1].comments, ["Next."]);
    assert_eq!(items[1].trailing_comment, None);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("int: n\nint: m;", 1, "expected `;`"),
        ("\nconstraint a < b < c;", 2, "without parentheses"),
        ("a = [1, 2\n3];", 2, "expected `,` or `]`, found `3`"),
        ("a = [| 1, 2\n | 3 |];", 2, "this row has 1 elements"),
        ("a = [1, 2: 3];", 1, "give an index for every element"),
        ("a = 9223372036854775808;", 1, "does not fit"),
        ("a = \"open;\n", 1, "not closed"),
        ("\n/* open", 2, "never closed"),
        ("a = “b”;", 1, "unexpected character"),
        ("int: output;", 1, "expected a name, found `output`"),
        ("constraint f(\n\n", 1, "found the end of the file"),
    ] {
        let error = model(text).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn an_excerpt_shows_only_the_nearby_part_of_a_long_line() {
    let text = format!("\na = [{}é{}];", "1, ".repeat(5000), ", 1".repeat(5000));
    let shown = model(&text).unwrap_err().to_string();
    assert!(shown.contains("model.mzn:2:15006"), "{shown}");
    assert!(
        shown.contains("1, é, 1") && shown.contains('^') && shown.len() < 600,
        "{shown}"
    );
}

#[test]
fn deep_nesting_is_refused_at_the_stated_limit() {
    let forms = [
        ("(", ")"),
        ("[", "]"),
        ("f(", ")"),
        ("- ", ""),
        ("", "[1]"),
        ("", " -> a"),
        ("", ".x"),
        ("a :: f(", ")"),
        ("if a then ", " endif"),
        ("let { int: b = ", " } in b"),
        ("sum(i in S)(", ")"),
        ("\"\\(", ")\""),
        ("(", " -> a -> a)"),
    ];
    for (before, after) in forms {
        let nest = |depth| format!("{}a{}", before.repeat(depth), after.repeat(depth));
        assert!(expression(&nest(MAX_DEPTH / 4)).is_ok(), "{before}{after}");
        let error = expression(&nest(MAX_DEPTH * 10)).unwrap_err();
        assert!(error.message().contains("200 levels"), "{error}");
    }
}

#[test]
fn long_chains_become_shallow_trees_with_their_operands_in_order() {
    for op in ["+", "/\\", "++", "union"] {
        let operands: Vec<_> = (0..20_000).map(|operand| operand.to_string()).collect();
        let text = operands.join(&format!(" {op} "));
        assert_eq!(
            grouped(&expression(&text).unwrap()).replace(['(', ')'], ""),
            text
        );
    }
}

#[test]
fn any_model_with_a_piece_cut_out_parses_or_gives_a_placed_error() {
    let text = r#"enum É = {A}; a = [| A: | 1: "é\(x.1)" |]; var set(2) of 1..: s :: f(i in S)(C^-1(i)); /* c */"#;
    let text = text.replace('É', "'É'");
    let cuts: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
    for &start in &cuts {
        for &end in cuts.iter().filter(|&&end| end > start) {
            if let Err(error) = model(&format!("{}{}", &text[..start], &text[end..])) {
                assert!(error.to_string().contains("model.mzn:1:"), "{error}");
            }
        }
    }
}
