use multitac_syntax::Data;

use super::{Facts, Form, SortId, Source, Vocabulary};
use crate::Model;

fn derive(text: &str) -> (Model, Vocabulary) {
    let model = Model::from_text("model", text).unwrap();
    let vocabulary = Vocabulary::of(model.plan());
    (model, vocabulary)
}

/// Each relation that a parameter holds, as `name(Sort, Sort): form`.
fn data_relations(vocabulary: &Vocabulary) -> Vec<String> {
    let described = vocabulary.relations.iter().filter_map(|relation| {
        let Source::Data { name, form, .. } = &relation.source else {
            return None;
        };
        let name_of = |&sort: &SortId| vocabulary[sort].text().unwrap();
        let sorts: Vec<&str> = relation.sorts.iter().map(name_of).collect();
        Some(format!("{name}({}): {form:?}", sorts.join(", ")))
    });
    described.collect()
}

#[test]
fn a_plain_integer_array_refers_to_the_sort_that_it_indexes() {
    let (_, vocabulary) = derive(
        "int: n; set of int: Vertex = 1..n; set of int: Edge = 1..n;
        array[Edge] of int: tail; array[1..n] of int: head; array[Edge] of int: weight;
        array[Vertex] of var 1..3: color;
        constraint forall(e in Edge)(color[tail[e]] + weight[e] != color[head[e]]);
        solve satisfy;",
    );
    let expected = [
        "tail(Edge, Vertex): References",
        "head(Edge, Vertex): References",
        "weight(Edge): ZeroOne",
    ];
    assert_eq!(data_relations(&vocabulary), expected);
    let [weight] = &vocabulary.attributes[..] else {
        panic!("{:?}", vocabulary.attributes);
    };
    assert_eq!(weight.name, "weight");
    assert_ne!(weight.sorts, vocabulary.decisions[0].sorts);
}

#[test]
fn a_function_does_not_merge_the_sorts_of_its_callers() {
    let (_, vocabulary) = derive(
        "set of int: A = 1..3; set of int: B = 1..3;
        array[A] of var 1..3: x; array[B] of var 1..3: y;
        predicate small(array[int] of var int: z) = forall(i in index_set(z))(z[i] <= i);
        constraint small(x) /\\ small(y);
        solve satisfy;",
    );
    assert_ne!(vocabulary.decisions[0].sorts, vocabulary.decisions[1].sorts);
}

#[test]
fn constants_and_order_come_from_use() {
    let (_, vocabulary) = derive(
        "enum Shift = {Early, Late, Night, Off}; set of int: Day = 1..7; set of int: Time = 0..99;
        array[Day] of var Shift: shift; array[Day] of var Time: start;
        constraint forall(d in 1..6)(shift[d] = Night -> shift[d + 1] in {Late, Off});
        constraint forall(d in Day)(start[d] + d <= 50);
        solve satisfy;",
    );
    let (shift, start) = (&vocabulary.decisions[0], &vocabulary.decisions[1]);
    let constants = vocabulary[shift.values].constants.iter();
    assert_eq!(
        constants.map(|it| &it.text).collect::<Vec<_>>(),
        ["Late", "Night", "Off"]
    );
    assert!(!vocabulary[shift.values].is_ordered);
    assert!(vocabulary[shift.sorts[0]].is_ordered);
    assert!(vocabulary[start.values].is_ordered);
    assert_eq!(vocabulary[start.values].text(), None);
}

#[test]
fn facts_hold_the_tuples_within_the_sorts() {
    let (model, vocabulary) = derive(
        "set of int: N = 1..3;
        array[N] of int: next = [2, 0, 1];
        array[N] of set of N: friends = [{2, 3}, {}, {3}];
        array[N] of int: flag = [0, 1, 0];
        array[N] of int: size = [0, 1, 2];
        array[N] of var 1..3: x;
        constraint forall(i in N where next[i] > 0)(x[i] != x[next[i]]);
        constraint sum(x) <= 7;
        solve satisfy;",
    );
    let facts = Facts::of(&vocabulary, &model.instantiate(&Data::new()).unwrap());
    let tuples = facts.relations.iter().map(|tuples| {
        let listed =
            |tuples: &super::Tuples| tuples.iter().map(<[i64]>::to_vec).collect::<Vec<_>>();
        tuples.as_ref().map(listed)
    });
    let expected = [
        Some(vec![vec![1, 2], vec![3, 1]]),
        Some(vec![vec![1, 2], vec![1, 3], vec![3, 3]]),
        Some(vec![vec![2]]),
        None,
        Some(vec![vec![1, 2], vec![1, 3], vec![2, 1], vec![3, 1]]),
        None,
    ];
    assert_eq!(tuples.collect::<Vec<_>>(), expected);
    assert!(matches!(
        vocabulary.relations[1].source,
        Source::Data {
            form: Form::Sets,
            is_confined: true,
            ..
        }
    ));
}
