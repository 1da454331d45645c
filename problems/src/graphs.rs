//! Generators for the problems on graphs and hypergraphs.
//!
//! The number of edges grows in step with the size, so degrees stay the same. Each problem's least
//! size leaves room for the edges that it asks for.

use std::collections::BTreeSet;

use multitac_syntax::IntSet;
use rand::RngExt;

use crate::{Instance, Random, distinct, shuffled};

/// Edges, each with its smaller end first.
#[derive(Default)]
struct Graph(BTreeSet<(i64, i64)>);

impl Graph {
    fn edge_count(&self) -> i64 {
        self.0.len() as i64
    }

    fn add(&mut self, u: i64, v: i64) {
        if u != v {
            self.0.insert((u.min(v), u.max(v)));
        }
    }

    /// Adds random edges from `left` to `right` until there are `total`.
    fn grow(&mut self, random: &mut Random, total: i64, left: &[i64], right: &[i64]) {
        while self.edge_count() < total {
            let [u, v] = [left, right].map(|side| side[random.random_range(0..side.len())]);
            self.add(u, v);
        }
    }

    fn neighbors(&self, vertices: i64) -> impl Iterator<Item = IntSet> + use<> {
        let mut neighbors = vec![Vec::new(); vertices as usize];
        for &(u, v) in &self.0 {
            neighbors[u as usize - 1].push(v);
            neighbors[v as usize - 1].push(u);
        }
        neighbors.into_iter().map(IntSet::from_iter)
    }
}

/// A maximal matching of `k` edges is planted, and degrees do not give it away.
pub(crate) fn matching(random: &mut Random, vertices: i64) -> Instance {
    let (edges, k) = (vertices * 5 / 2, vertices * 33 / 100);
    let order = shuffled(random, 1..=vertices);
    let (matched, unmatched) = order.split_at(2 * k as usize);
    let mut graph = Graph::default();
    for pair in matched.chunks(2) {
        graph.add(pair[0], pair[1]);
    }
    graph.grow(
        random,
        k + 2 * edges * unmatched.len() as i64 / vertices,
        matched,
        unmatched,
    );
    graph.grow(random, edges, matched, matched);
    Instance::default()
        .int("vertices", vertices)
        .int("edges", graph.edge_count())
        .int("k", k)
        .list(
            "endpoints",
            shuffled(random, graph.0)
                .into_iter()
                .map(|(u, v)| IntSet::from_iter([u, v])),
        )
}

/// A dominating set of `k` vertices is planted, and degrees do not give it away.
pub(crate) fn dominating_set(random: &mut Random, vertices: i64) -> Instance {
    let (edges, k) = (vertices * 7 / 2, vertices * 4 / 25);
    let order = shuffled(random, 1..=vertices);
    let (chosen, others) = order.split_at(k as usize);
    let mut graph = Graph::default();
    for &vertex in others {
        graph.grow(random, graph.edge_count() + 1, &[vertex], chosen);
    }
    graph.grow(random, 2 * edges * k / vertices, chosen, others);
    graph.grow(random, edges, others, others);
    Instance::default()
        .int("vertices", vertices)
        .int("k", k)
        .list("neighbors", graph.neighbors(vertices))
}

/// Uniform graphs near the threshold: some can be coloured and some cannot.
pub(crate) fn coloring(random: &mut Random, vertices: i64) -> Instance {
    let every: Vec<_> = (1..=vertices).collect();
    let mut graph = Graph::default();
    graph.grow(random, vertices * 885 / 380, &every, &every);
    let edges = shuffled(random, graph.0);
    Instance::default()
        .int("vertices", vertices)
        .int("edges", edges.len() as i64)
        .list("tail", edges.iter().map(|edge| edge.0))
        .list("head", edges.iter().map(|edge| edge.1))
}

/// A partition into triangles is planted. A small graph gets at most half of all possible edges.
pub(crate) fn triangles(random: &mut Random, groups: i64) -> Instance {
    let vertices = 3 * groups;
    let edges = (groups * 380 / 22).min(vertices * (vertices - 1) / 4);
    let order = shuffled(random, 1..=vertices);
    let mut graph = Graph::default();
    for corners in order.chunks(3) {
        graph.add(corners[0], corners[1]);
        graph.add(corners[0], corners[2]);
        graph.add(corners[1], corners[2]);
    }
    graph.grow(random, edges, &order, &order);
    Instance::default()
        .int("groups", groups)
        .list("neighbors", graph.neighbors(vertices))
}

/// Uniform clauses near the threshold: some instances have a solution and some have none.
pub(crate) fn nae3sat(random: &mut Random, atoms: i64) -> Instance {
    let clauses = atoms * 21 / 10;
    let (mut positive, mut negative) = (Vec::new(), Vec::new());
    for _ in 0..clauses {
        let clause = distinct(random, 1..=atoms, 3);
        let (plain, negated): (Vec<_>, Vec<_>) =
            clause.into_iter().partition(|_| random.random_bool(0.5));
        positive.push(IntSet::from_iter(plain));
        negative.push(IntSet::from_iter(negated));
    }
    Instance::default()
        .int("atoms", atoms)
        .int("clauses", clauses)
        .list("positive", positive)
        .list("negative", negative)
}
