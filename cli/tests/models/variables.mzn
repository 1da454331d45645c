% Every operator on variables, at the root and in other contexts.
include "globals.mzn";
array[0..2] of int: table = array1d(0..2, [2, -1, 1]);
array[1..2, -1..1] of int: grid = array2d(1..2, -1..1, [0, 1, 2, 2, -1, 0]);
array[1..2] of bool: flags = [true, false];
var -1..2: x;
var -1..2: y;
var -1..2: z;
var bool: b;
array[1..3] of var 1..3: slot;
array[1..3] of var 0..3: load;
var int: gap = x - y;
var 0..1: constant = 1;
array[1..2] of var bool: lifted = flags;
var bool: is_apart = x != y;
array[1..2] of var int: ends = [min(slot), max(slot)];

predicate small(var 0..1: v) = v != 1;
predicate apart(array[int] of var int: v) = length(v) > 2 -> all_different(v);
predicate rises(array[int] of var int: v, int: i) =
  i >= length(v) \/ (v[i] < v[i + 1] /\ rises(v, i + 1));
predicate anything(int: k) = if k > 0 then anything(k - 1) else true endif;
function var 0..2: distance(var int: p, var int: q) = p - q;
function var int: total(array[int] of var int: v, int: from) =
  if from > length(v) then 0 else v[from] + total(v, from + 1) endif;
function var int: twice(var int: v) :: promise_total = let { var -2..4: r; constraint r = 2 * v } in r;

array[int] of var bool: holds = [
  x * y > z - 1, x div y = z, x mod y != z, abs(x - y) <= max(z, 1) + min(x, y), x ^ 2 = -y,
  table[table[x]] >= z, grid[x, y] = z, [x, y][z] = 1, flags[x] xor b, [x > 0, b][z], b \/ table[3] = y,
  b -> (y > 0 <- z > 0), b <-> x = y, x in {-1, 2} /\ not b, x in [y, z], [x, y] = [y, z],
  if b then 2 div y else table[z] endif = 1, if b then y > 0 elseif x = 0 then table[z] > 0 else false endif,
  if b then table[7] else y endif = z, sum(i in 0..2 where x >= i)(table[i + y]) = z,
  count(v in [x, y, z] where v != 0)(v > x) = 1, product(v in [x, y, z] where v != 0)(v) = 2,
  forall(i in 0..2 where x > i)(y != i), exists(i in 0..2, j = i + 1 where x = i)(y = j),
  max(i in 1..0)(x) = y, let { var 0..1: d = x - y } in d = z, let { constraint x > y } in true,
  x * y + (let { var int: d = x * z; constraint d > 0 } in d) > y * z + sum(i in 1..2)(slot[i] * x),
  small(x) \/ small(y + z), distance(x, y) = z, total([x, y, z], 1) = 2, rises([x, y, z], 1), twice(x) > 2,
  sum(grid[.., -1]) > y, xorall([b, y > 0]), exists(flags ++ [b]), clause([b], flags), all_different([x, y, z]),
  inverse([x, y], [z, 1]), nvalue([x, y, z]) = 2, global_cardinality([x, y], [0, 1]) = [z, 1],
  bin_packing(3, [x, y, z], [2, 2, 1]), cumulative([x, 0], [y + 1, 2], [1, 1], z), sum([b, is_apart]) = 1,
  disjunctive([x, y, 0], [2, z, 1]), lb(x) + ub(y) < z, z in dom(slot[1]), is_fixed(x), fix(constant) = x,
  x < 4000000000, true
];

constraint :: "slots differ" apart(slot) /\ anything(3);
constraint cumulative(slot, [1, 1, 1], [1, 2, 1], 2) /\ disjunctive(slot, [1, 0, 1]);
constraint disjunctive_strict(slot, [1, 1, 1]); constraint bin_packing(3, slot, [1, 2, 3]);
constraint bin_packing_capa([3, 3, 2], slot, [1, 2, 3]) /\ bin_packing_load(load, slot, [1, 2, 3]);
constraint global_cardinality(slot, [1, 2], [1, 1]) /\ slot[1] < slot[2];
constraint b \/ let {
  var bool: c; var 0..1: d; array[1..2] of var 0..1: e; array[1..2] of var bool: f
} in c /\ f[1] /\ d + e[2] = x;
constraint let { int: k = 1; var int: w = x + k } in if k > 0 then w >= 0 else w < 0 endif;

solve :: seq_search([
  int_search([slot[i] | i in 1..3], first_fail, indomain_max), bool_search([b], input_order, indomain_min)
]) satisfy;

output [
  "\(x) \(y) \(fix(z)) \(b) \(slot) \(load) \(gap) \(ends) \(is_apart) ",
  "\(lb(x)) \(ub(slot)) \(dom(y)) \(is_fixed(z)) \(total(slot, 1)) \(small(x)) \(all_different([x, y])) ",
  concat([if fix(h) then "1" else "0" endif | h in holds])
];
