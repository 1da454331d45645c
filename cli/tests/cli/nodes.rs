//! With one strategy and seed, a generated crate searches exactly as `multitac solve` does.

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::crates::{Specimen, scratch};
use crate::support::{
    Run, SCHEMAS, Scratch, multitac, problem_instances, problem_model, strategy, write,
};

/// A problem and rules for it. Those with `=` after the target order values.
type Tuning = (&'static str, &'static [&'static str]);

/// A dynamic and a static rule for the variables, and then for the values.
const EVERY_KIND: Tuning = (
    "nae3sat",
    &[
        "prefer value[a] with most count(b in Atom where shares_constraint(value[a], value[b], 1))(is_fixed(value[b]))",
        "prefer value[a] with least count(c in Clause)(a in positive[c] union negative[c])",
        "prefer value[a] = b if b /\\ exists(c in Clause where a in positive[c], o in positive[c])(is_fixed(value[o]))",
        "prefer value[a] = b if b = (a mod 2 = 0)",
    ],
);

const OTHERS: [Tuning; 9] = [
    (
        "bin_packing",
        &[
            "prefer bin[i] with most size[i]",
            "prefer bin[i] = b with most sum(j in Item where is_fixed(bin[j]) /\\ fix(bin[j]) = b)(size[j])",
        ],
    ),
    (
        "coloring",
        &[
            "prefer color[v] with most count(c in Color)(exists(w in Vertex where shares_constraint(color[v], color[w], 1))(is_fixed(color[w]) /\\ fix(color[w]) = c))",
            "prefer color[v] = c with most (c + v) mod 3",
        ],
    ),
    (
        "dominating_set",
        &[
            "prefer chosen[v] with most count(u in neighbors[v])(not is_fixed(chosen[u]))",
            "prefer chosen[v] = b if b = forall(u in neighbors[v])(card(neighbors[u]) <= card(neighbors[v]))",
        ],
    ),
    (
        "job_shop",
        &[
            "prefer start[j, s] with least lb(start[j, s])",
            "prefer start[j, s] with most duration[j, s + 1]",
            "prefer objective if true",
        ],
    ),
    (
        "matching",
        &[
            "prefer chosen[e] with most count(f in Edge where shares_constraint(chosen[e], chosen[f], 1))(is_fixed(chosen[f]))",
            "prefer chosen[e] = b if b != exists(v in endpoints[e], f in incident[v])(is_fixed(chosen[f]) /\\ fix(chosen[f]))",
        ],
    ),
    (
        "project",
        &[
            "prefer start[t] with least max(u in Task where t in suc[u] /\\ is_fixed(start[u]))(fix(start[u]) + d[u])",
            "prefer start[t] with least min(u in suc[t] where is_fixed(start[u]))(ub(start[u]))",
        ],
    ),
    (
        "roster",
        &[
            "prefer shift[n, d] with least d",
            "prefer shift[n, d] = s with least dislike[n, d, s] + (s = Off)",
        ],
    ),
    (
        "triangles",
        &[
            "prefer group[v] with most count(u in Vertex)(shares_constraint(group[v], group[u], 1))",
            "prefer group[v] = g if exists(u in neighbors[v])(is_fixed(group[u]) /\\ fix(group[u]) = g)",
        ],
    ),
    (
        "weekly_tasks",
        &[
            "prefer worker[t] with least card(qualified[t])",
            "prefer worker[t] = w with least cost[t, w]",
        ],
    ),
];

fn strategy_with(schema: &str, rules: &[&str]) -> String {
    let orders_values = |rule: &&str| rule.split(' ').take(4).any(|word| word == "=");
    let (values, variables): (Vec<&str>, Vec<&str>) =
        rules.iter().copied().partition(orders_values);
    let (variables, values) = (
        [variables, vec!["conflicts_per_value"]].concat(),
        [values, vec!["min"]].concat(),
    );
    strategy(
        schema,
        &format!("variable_order = {variables:?}\nvalue_order = {values:?}\n"),
    )
}

fn tunings() -> impl Iterator<Item = (Tuning, &'static str)> {
    [EVERY_KIND, EVERY_KIND]
        .into_iter()
        .chain(OTHERS)
        .zip(SCHEMAS.into_iter().cycle())
}

pub static SPECIMENS: LazyLock<Vec<Specimen>> = LazyLock::new(|| {
    let specimen = |((problem, rules), schema): (Tuning, &str)| {
        let name = format!("{problem}-{schema}");
        let path = scratch(&format!("inputs/{name}.toml"));
        Specimen {
            name,
            model: problem_model(problem),
            strategy: Some(write(path, &strategy_with(schema, rules))),
        }
    };
    tunings().map(specimen).collect()
});

fn instances(problem: &str) -> [PathBuf; 2] {
    ["000.dzn", "001.json"].map(|name| problem_instances(problem).join(name))
}

#[test]
fn both_programs_visit_the_same_nodes() {
    for (specimen, ((problem, _), _)) in SPECIMENS.iter().zip(tunings()) {
        let nodes = instances(problem).map(|instance| {
            let ran = specimen.agreed(&[instance], &["-n", "20", "-i", "-r", "7"]);
            ran.statistic("nodes").unwrap()
        });
        assert!(
            nodes.iter().any(|&count| count > 0),
            "{problem} needs no search"
        );
    }
}

/// Otherwise equal counts would say nothing about the emitted rules.
#[test]
fn each_kind_of_rule_changes_the_count() {
    let (folder, (problem, rules)) = (Scratch::new(), EVERY_KIND);
    for schema in SCHEMAS {
        let nodes = |rules: &[&str]| {
            let strategy = folder.write("strategy.toml", &strategy_with(schema, rules));
            instances(problem).map(|instance| {
                let mut solve = multitac("solve", &problem_model(problem));
                solve
                    .arg(instance)
                    .args(["-n", "20", "-r", "7", "-s", "--strategy"]);
                solve.arg(&strategy).succeeds().statistic("nodes").unwrap()
            })
        };
        let with_all = nodes(rules);
        for dropped in rules {
            let rest: Vec<_> = rules
                .iter()
                .copied()
                .filter(|rule| rule != dropped)
                .collect();
            assert_ne!(nodes(&rest), with_all, "{schema} without {dropped}");
        }
    }
}
