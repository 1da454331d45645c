//! Features that neither the conformance cases nor the comparison of contexts reach.

use std::fs;

use multitac_model::plan::{ExprKind, Op, Stmt};
use multitac_model::{Instance, Model};
use multitac_solver::{Constraint, ValueRule, VariableRule};
use multitac_syntax::Data;

use crate::support::{instantiate, search, solutions};

fn shown(definitions: &str, value: &str) -> String {
    solutions(&format!("{definitions} output [show({value})];")).concat()
}

#[test]
fn models_and_instances_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Model, Instance, multitac_model::plan::RulePlan)>();
}

#[test]
fn enums_keep_their_names() {
    let colors = "enum Color = {Red, Green, Blue}; array[Color] of int: cost = [3, 1, 2];";
    assert_eq!(
        shown(colors, "[c | c in index_set(cost) where cost[c] < 3]"),
        "[Green, Blue]"
    );
    assert_eq!(shown(colors, "max(Color diff {Blue})"), "Green");
    assert_eq!(
        shown(colors, "enum_next(Color, Red)..Blue"),
        "{Green, Blue}"
    );
    assert_eq!(shown(colors, "cost[to_enum(Color, 3)] + Green"), "4");
}

#[test]
fn a_slice_keeps_its_indices() {
    let grid = "array[1..3, 0..1] of int: g = array2d(1..3, 0..1, 1..6);";
    assert_eq!(shown(grid, "g[2.., 1]"), "[4, 6]");
    assert_eq!(shown(grid, "index_set(g[2.., 1])"), "2..3");
    assert_eq!(
        shown(grid, "reverse(col(g, 0)) ++ row(g, 2)"),
        "[5, 3, 1, 3, 4]"
    );
}

#[test]
fn reflection_reads_the_declared_domains() {
    let model = "array[1..2] of var {1, 4}: x; var bool: b;
        array[int] of int: ends = lb(x) ++ ub(x) ++ [lb_array(x), ub_array(x), dom_size(x[1])];
        array[int] of set of int: sets = [dom_array(x), dom_bounds_array(x)];
        array[int] of bool: facts = [lb(b), ub(b), is_fixed(x), is_fixed(b), has_index(2, x)];";
    assert_eq!(shown(model, "ends"), "[1, 1, 4, 4, 1, 4, 2]");
    assert_eq!(shown(model, "sets"), "[{1,4}, 1..4]");
    assert_eq!(shown(model, "facts"), "[false, true, false, false, true]");
}

#[test]
fn the_closest_overload_is_called() {
    let overloads = "function int: f(int: v) = 1; function int: f(var int: v) = 2;
        function int: f(bool: v) = 3; function int: f(array[int] of var int: v) = 4;
        var 0..1: x; array[int] of int: chosen = [f(0), f(x), f(true), f(x > 0), f({1})];";
    assert_eq!(shown(overloads, "chosen"), "[1, 2, 3, 2, 4]");
}

#[test]
fn recursion_keeps_each_calls_locals() {
    let fibonacci = "function int: fib(int: n) =
        if n < 2 then n else let { int: a = fib(n - 1); int: b = fib(n - 2) } in a + b endif;";
    assert_eq!(shown(fibonacci, "fib(15)"), "610");
}

#[test]
fn a_long_chain_of_definitions_fits_the_stack() {
    let link = |i: usize| format!("int: n{i} = n{} + 1;", i + 1);
    let chain: String = (0..3000).map(link).collect();
    assert_eq!(shown(&format!("{chain} int: n3000 = 0;"), "n0"), "3000");
}

#[test]
fn a_model_may_replace_a_global() {
    let own = "predicate all_different(array[int] of var int: v) = v[1] = v[2];
        array[1..2] of var 1..3: x; constraint all_different(x); constraint alldifferent([x[1], 3]);";
    assert_eq!(solutions(own), ["x = [1, 1];\n", "x = [2, 2];\n"]);
}

#[test]
fn a_total_function_may_be_negated() {
    let model = "function var int: twice(var int: v) :: promise_total =
          let { var 0..6: r; constraint r = 2 * v } in r;
        var 0..3: x; constraint not (twice(x) > 2);";
    assert_eq!(solutions(model), ["x = 0;\n", "x = 1;\n"]);
}

#[test]
fn a_local_boolean_may_be_used_both_ways() {
    let model = "var 0..3: x;
        constraint x = 0 \\/ let { var bool: b } in (b -> x = 1) /\\ (not b -> x = 3);";
    assert_eq!(solutions(model), ["x = 0;\n", "x = 1;\n", "x = 3;\n"]);
}

#[test]
fn an_empty_local_domain_fails_only_its_context() {
    let model = "var 0..1: x; constraint x = 1 \\/ let { var 1..0: y } in y > x;";
    assert_eq!(solutions(model), ["x = 1;\n"]);
}

#[test]
fn an_undefined_variable_makes_the_model_fail() {
    assert!(solutions("array[1..2] of var 0..1: x; var int: y = x[3];").is_empty());
}

#[test]
fn a_global_stays_whole_through_loops_predicates_and_fixed_conditions() {
    let model = "predicate apart(array[int] of var int: v) = length(v) > 2 -> all_different(v);
        array[1..2, 1..3] of var 1..3: x;
        constraint redundant_constraint(forall(i in 1..2)(apart(x[i, ..])));";
    let instance = instantiate(model, "").unwrap();
    let constraints = instance.problem().constraints();
    assert!(matches!(
        constraints,
        [Constraint::AllDifferent(_), Constraint::AllDifferent(_)]
    ));
}

#[test]
fn an_access_that_cannot_fail_gets_no_context() {
    let text = "int: n; array[1..n] of 1..n: next; array[1..n] of var bool: on;
        constraint forall(i in 1..n)(on[next[i]] \\/ on[i + 1]);";
    let model = Model::from_text("model.mzn", text).unwrap();
    let [Stmt::For { body, .. }] = &model.plan().constraints[0].body[..] else {
        panic!("a root `forall` is a loop");
    };
    let [Stmt::Do(requirement)] = &body[..] else {
        panic!("its body is one requirement");
    };
    assert!(matches!(requirement.kind, ExprKind::Op(Op::Require, _)));
    let mut caught = Vec::new();
    requirement.walk(&mut |part| {
        if let ExprKind::Catch(_) = part.kind {
            caught.push(model.plan().text(part.span));
        }
    });
    assert_eq!(caught, ["on[i + 1]"]);
}

#[test]
fn search_annotations_become_branchings() {
    let model = "array[1..2] of var 1..3: x; var bool: b; ann: order = first_fail;
        annotation steps; steps = seq_search([int_search([x[i]], order, indomain_max) | i in 1..2]);
        solve :: steps :: bool_search([b], input_order, indomain_min, complete) satisfy;";
    let instance = instantiate(model, "").unwrap();
    let steps = instance.problem().annotation().iter();
    let steps: Vec<_> = steps
        .map(|step| (step.vars.len(), step.variable, step.value))
        .collect();
    let first = (1, VariableRule::SmallestDomain, ValueRule::Max);
    assert_eq!(
        steps,
        [first, first, (1, VariableRule::InputOrder, ValueRule::Min)]
    );
}

#[test]
fn annotations_change_no_answer() {
    let model = "annotation mine(int: n); ann: given; var 0..2: x :: mine(1) :: is_defined_var;
        constraint :: \"named\" (x != 1) :: domain;
        solve :: restart_luby(9) :: given :: int_search([4 div x], odd, odder)
          :: int_search([[x][2]], smallest, indomain) :: int_search([x, <>], smallest, indomain) satisfy;";
    let instance = instantiate(model, "given = mine(2);").unwrap();
    assert_eq!(search(&instance).0.len(), 2);
}

#[test]
fn local_includes_are_read_once() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    write(
        "main.mzn",
        "include \"parts/a.mzn\"; include \"parts/b.mzn\"; var 1..n: x;",
    );
    write(
        "parts/a.mzn",
        "include \"b.mzn\"; include \"../main.mzn\"; constraint x > 1;",
    );
    write("parts/b.mzn", "include \"alldifferent.mzn\"; int: n = 3;");
    let model = Model::read(&folder.path().join("main.mzn")).unwrap();
    assert_eq!(search(&model.instantiate(&Data::new()).unwrap()).0.len(), 2);
}
