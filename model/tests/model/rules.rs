//! Search rules, from their text to their scores in a given state.

use multitac_model::Model;
use multitac_solver::{Domains, Var};
use multitac_syntax::Data;

/// A path 1 - 2 - 3 - 4, and a triangle 1, 2, 3 for the Booleans.
const MODEL: &str = "set of int: Vertex = 1..4;
    array[Vertex] of set of Vertex: near = [{2}, {1, 3}, {2, 4}, {}];
    array[Vertex] of var 1..3: color; array[1..2, 1..2] of var bool: on;
    constraint forall(v in 1..3)(color[v] != color[v + 1]);
    constraint on[1, 1] \\/ on[1, 2] \\/ on[2, 1];";

/// The bounds of each variable.
struct State(Vec<(i64, i64)>);

impl Domains for State {
    fn min(&self, var: Var) -> i64 {
        self.0[var.index()].0
    }

    fn max(&self, var: Var) -> i64 {
        self.0[var.index()].1
    }

    fn records_holes(&self, _: Var) -> bool {
        false
    }

    fn contains(&self, var: Var, value: i64) -> bool {
        (self.min(var)..=self.max(var)).contains(&value)
    }

    fn size(&self, var: Var) -> u64 {
        self.max(var).abs_diff(self.min(var)) + 1
    }
}

/// The target's scores while `color = [3, 1..2, 2, 1..3]` and `on = [| true, _ | false, _ |]`.
fn scores(rule: &str) -> Vec<i64> {
    let model = Model::from_text("model.mzn", MODEL).unwrap();
    let instance = model.instantiate(&Data::new()).unwrap();
    let problem = instance.problem();
    let mut state = State(problem.vars().map(|var| problem.bounds(var)).collect());
    let colors = [(3, 3), (1, 2), (2, 2), (1, 3)];
    for (name, bounds) in [("color", colors), ("on", [(1, 1), (0, 1), (0, 0), (0, 1)])] {
        let variables = instance.decision_variables(model.plan().find(name).unwrap());
        for (var, bounds) in variables.unwrap().iter().zip(bounds) {
            state.0[var.index()] = bounds;
        }
    }
    let rule = model.lower_rule(rule).unwrap();
    let mut scores = instance.ground(&rule);
    scores.refresh(&state);
    let targets = instance.decision_variables(rule.target).unwrap();
    let of = |&var: &Var| match rule.orders_values() {
        true => problem
            .domain(var)
            .iter()
            .map(|value| scores.of_value(var, value))
            .collect(),
        false => vec![scores.of_variable(var)],
    };
    targets.iter().flat_map(of).collect()
}

#[test]
fn static_rules_score_the_data() {
    assert_eq!(
        scores("prefer color[v] with most card(near[v])"),
        [1, 2, 2, 0]
    );
    assert_eq!(
        scores("prefer color[v] with least 1 + min(near[v])"),
        [-3, -2, -3, -1]
    );
    assert_eq!(
        scores("prefer color[v] with most 5 + card(near[v + 1])"),
        [7, 7, 5, 0]
    );
    assert_eq!(scores("prefer on[i, j] if i < j"), [0, 1, 0, 0]);
}

#[test]
fn dynamic_rules_read_the_search() {
    let rule = |score: &str| scores(&format!("prefer color[v] with most {score}"));
    assert_eq!(
        rule("count(u in near[v])(is_fixed(color[u]))"),
        [0, 2, 0, 0]
    );
    assert_eq!(rule("ub(color[v]) - lb(color[v])"), [0, 1, 0, 2]);
    assert_eq!(rule("1 + fix(color[v])"), [4, 0, 3, 0]);
    assert_eq!(
        rule("min(u in near[v] where is_fixed(color[u]))(fix(color[u]))"),
        [0, 2, 0, 0]
    );
    assert_eq!(
        rule("sum(u in Vertex where u < v /\\ is_fixed(color[u]))(fix(color[u]))"),
        [0, 3, 3, 5]
    );
    assert_eq!(
        scores("prefer on[i, j] if ub(on[i, j]) /\\ not lb(on[i, j])"),
        [0, 1, 0, 1]
    );
}

#[test]
fn value_rules_score_each_declared_value() {
    let taken = "prefer color[v] = c if exists(u in Vertex
        where shares_constraint(color[v], color[u], 1))(is_fixed(color[u]) /\\ fix(color[u]) = c)";
    assert_eq!(scores(taken), [0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0]);
    let copied = "prefer on[i, j] = b if is_fixed(on[i, 1]) /\\ fix(on[i, 1]) = b";
    assert_eq!(scores(copied), [0, 1, 0, 1, 1, 0, 1, 0]);
}

#[test]
fn neighbours_are_the_same_as_a_filter_and_as_a_body() {
    let shares = "shares_constraint(on[k, l], on[i, j], 2)";
    let count = |counted: &str| {
        scores(&format!(
            "prefer on[i, j] with most count(k, l in 1..2 {counted})"
        ))
    };
    assert_eq!(count(&format!("where {shares})(true")), [2, 2, 2, 0]);
    assert_eq!(count(&format!(")({shares}")), [2, 2, 2, 0]);
}

#[test]
fn a_rule_says_what_kind_it_is() {
    let model = Model::from_text("model.mzn", MODEL).unwrap();
    let kind = |text| {
        model
            .lower_rule(text)
            .map(|rule| (rule.is_static(), rule.orders_values()))
    };
    assert_eq!(
        kind("prefer color[v] = c with least c").unwrap(),
        (true, true)
    );
    assert_eq!(
        kind("prefer color[v] if is_fixed(color[v])").unwrap(),
        (false, false)
    );
    for (text, message) in [
        ("color[v] if true", "a rule reads `prefer"),
        ("prefer near[v] if true", "is a decision variable"),
        ("prefer on[i, i] if true", "a fresh name"),
        (
            "prefer color[v] with most color[v]",
            "only through `is_fixed`",
        ),
        (
            "prefer color[v] if shares_constraint(color[v], color[1], 3)",
            "from 1 to 2",
        ),
        (
            "prefer color[v] with most 1 +",
            "prefer color[v] with most 1 +",
        ),
    ] {
        let error = kind(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
