//! A Boolean means the same over variables as over fixed values, in every context.
//!
//! The fixed side never touches the builder and uses the prelude's definitions of the globals, so
//! it also checks those against their native forms.

use crate::support::solutions;

const DEFINITIONS: &str = "
array[0..2] of int: table = array1d(0..2, [2, -1, 1]);
array[1..2, -1..1] of int: grid = array2d(1..2, -1..1, [0, 1, 2, 2, -1, 0]);
array[1..2] of bool: flags = [true, false];
predicate small(var 0..1: v) = v != 1;
predicate ordered(array[int] of var int: v) = forall(i in 2..length(v))(v[i - 1] <= v[i]);
function var int: one(var 0..1: v) = 1;
function var 0..2: gap(var int: a, var int: b) = a - b;
function var int: total(array[int] of var int: v, int: from) =
  if from > length(v) then 0 else v[from] + total(v, from + 1) endif;
predicate rises(array[int] of var int: v, int: i) =
  i >= length(v) \\/ (v[i] < v[i + 1] /\\ rises(v, i + 1));
";

const CONDITIONS: &[&str] = &[
    "x * y > z - 1",
    "x div y = z",
    "x mod y != z",
    "abs(x - y) <= max(z, 1) + min([x, y, z])",
    "x ^ 2 = y + pow(z, 3)",
    "table[x] = y",
    "table[table[x]] >= z",
    "grid[x, y] = z",
    "grid[1, x] + grid[y, 0] < 3",
    "[x, y][z] = 1",
    "flags[x] xor y > 0",
    "[x > 0, y > 0][z]",
    "x > 0 \\/ table[3] = y",
    "x > 0 -> (y > 0 <- z > 0)",
    "(x > 0) = (y > z) <-> x = y",
    "(x > 0) < (y > 0)",
    "x in {-1, 2} /\\ y in 0..<2",
    "x in [y, z]",
    "[x, y] = [y, z]",
    "if x > 0 then 2 div y else table[z] endif = 1",
    "if x > 0 then y > 0 elseif x = 0 then table[z] > 0 else false endif",
    "if x > 0 then y > 0 endif",
    "if x > 0 then table[7] else y endif = z",
    "sum(i in 0..2 where x >= i)(table[i + y]) = z",
    "sum(i in 0..3 where x > i /\\ i != 1)(table[i]) > y",
    "count(v in [x, y, z] where v != 0)(v > x) = 1",
    "product(v in [x, y, z] where v != 0)(v) = 2",
    "forall(i in 0..2 where x > i)(y != i)",
    "exists(i in 0..2, j = i + 1 where x = i)(y = j)",
    "max(i in 1..0)(x) = y \\/ z = 0",
    "let { var 0..1: d = x - y } in d = z",
    "let { constraint x > y } in true",
    "1 + (let { var int: d = x + y; constraint d > 0 } in d) > z + 1",
    "(let { constraint x > y } in 1) = 1",
    "one(x) = 1",
    "let { array[1..2] of var 0..2: pair = [x, y] } in pair[1] > z",
    "small(x) \\/ small(y + z)",
    "ordered([x, y, z])",
    "gap(x, y) = z",
    "total([x, y, z], 1) = 2",
    "rises([x, y, z], 1)",
    "ordered(grid[1, 0..1] ++ [x]) /\\ sum(grid[.., -1]) > y",
    "xorall([x > 0, y > 0, z > 0])",
    "clause([x > 0], [y > 0, z > 0])",
    "all_different([x, y, z])",
    "alldifferent([x, y, 1]) /\\ z = 0",
    "all_different_except_0([x, y, z])",
    "strictly_decreasing([x, y, z])",
    "inverse([x, y], [z, 1])",
    "all_equal([x, y, z]) \\/ increasing([z, y, 0])",
    "iffall([x > 0, y > 0, z > 0])",
    "element(x, [y, 1], z) \\/ member([y, z], x)",
    "maximum(x, [y, z]) \\/ minimum(y, [x, z])",
    "among(z, [x, y], {0, 2})",
    "count_lt([x, y], 1, z) \\/ count_geq([x, z], 0, y)",
    "at_least(1, [x, y], 0) /\\ at_most(1, [y, z], 0) /\\ exactly(1, [x, z], 1)",
    "global_cardinality([x, y], [0, 1]) = [z, 1]",
    "global_cardinality_low_up([x, y, z], [0, 1], [1, 0], [2, 1])",
    "nvalue([x, y, z]) = 2",
    "global_cardinality([x, y, 1], [1, 2], [z, 1])",
    "global_cardinality_closed([x, y, z], [0, 1], [1, 0], [2, 2])",
    "bin_packing(3, [x, y, z], [2, 2, 1])",
    "bin_packing_capa([3, 2], [x, y, z], [2, 2, 1])",
    "bin_packing_load([z, 1], [x, y], [1, 2])",
    "cumulative([x, y, z], [2, 1, 2], [2, 1, 1], 2)",
    "cumulative([x, 0], [y + 1, 2], [1, 1], z)",
    "disjunctive([x, y, 0], [2, z, 1])",
    "disjunctive_strict([x, y], [2, z])",
];

fn over_variables(condition: &str) -> Vec<String> {
    solutions(&format!(
        "{DEFINITIONS} var -1..2: x; var -1..2: y; var -1..2: z;
        constraint {condition}; output [show([x, y, z])];"
    ))
}

fn over_values(condition: &str) -> Vec<String> {
    let listing = solutions(&format!(
        "{DEFINITIONS} output [show([x, y, z]) ++ \";\" | x, y, z in -1..2 where {condition}];"
    ));
    let mut texts: Vec<String> = listing[0]
        .split_terminator(';')
        .map(str::to_owned)
        .collect();
    texts.sort();
    texts
}

#[test]
fn variables_agree_with_fixed_values() {
    for condition in CONDITIONS {
        let holding = over_values(condition).len();
        assert!(0 < holding && holding < 64, "{condition} tests nothing");
        for in_context in [
            (*condition).to_owned(),
            format!("not ({condition})"),
            format!("({condition}) \\/ x = y"),
            format!("({condition}) <-> z > 0"),
        ] {
            assert_eq!(
                over_variables(&in_context),
                over_values(&in_context),
                "{in_context}"
            );
        }
    }
}
