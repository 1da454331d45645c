% The part of MiniZinc's standard library that multitac defines in MiniZinc itself.
%
% A global that the builder takes whole comes here only outside the root context. No definition
% has a local variable without a value, so each one may be negated.

% ---- Labels

predicate symmetry_breaking_constraint(var bool: holds) = holds;
predicate redundant_constraint(var bool: holds) = holds;
predicate implied_constraint(var bool: holds) = holds;

% ---- What is known before the search. The forms for one variable integer are operators.

function $$E: lb($$E: x) = x;
function $$E: ub($$E: x) = x;
function $$E: fix($$E: x) = x;
function set of $$E: dom($$E: x) = x..x;
test is_fixed(int: x) = true;
test is_fixed(set of int: x) = true;
test has_bounds(var int: x) = true;
function bool: lb(var bool: x) = lb(bool2int(x)) = 1;
function bool: ub(var bool: x) = ub(bool2int(x)) = 1;
function bool: fix(var bool: x) = fix(bool2int(x)) = 1;
function float: fix(float: x) = x;
function string: fix(string: x) = x;
function set of $$E: fix(set of $$E: x) = x;

function array[$X] of $$E: lb(array[$X] of var $$E: x) = arrayXd(x, [lb(v) | v in x]);
function array[$X] of $$E: ub(array[$X] of var $$E: x) = arrayXd(x, [ub(v) | v in x]);
function array[$X] of $T: fix(array[$X] of var $T: x) = arrayXd(x, [fix(v) | v in x]);
test is_fixed(array[$X] of var int: x) = forall(v in x)(is_fixed(v));
function int: dom_size(var int: x) = card(dom(x));
function $$E: lb_array(array[$X] of var $$E: x) = min(v in x)(lb(v));
function $$E: ub_array(array[$X] of var $$E: x) = max(v in x)(ub(v));
function set of $$E: dom_array(array[$X] of var $$E: x) = array_union([dom(v) | v in x]);
function set of $$E: dom_bounds_array(array[$X] of var $$E: x) =
  if length(x) = 0 then {} else lb_array(x)..ub_array(x) endif;

% ---- Enums

function var $$E: to_enum(set of $$E: members, var int: position) =
  let { constraint position in members } in position;
function var $$E: enum_next(set of $$E: members, var $$E: x) = to_enum(members, x + 1);
function var $$E: enum_prev(set of $$E: members, var $$E: x) = to_enum(members, x - 1);
function var int: enum2int(var $$E: x) = x;

% ---- Numbers, Booleans and strings

function var int: pow(var int: base, int: exponent) =
  assert(exponent >= 0, "negative powers of a variable are not supported yet",
    product(i in 1..exponent)(base));
function var int: '^'(var int: base, int: exponent) = pow(base, exponent);
function float: log(float: base, float: x) = ln(x) / ln(base);
function var int: count(array[$X] of var bool: x) = sum(x);
predicate xorall(array[$X] of var bool: x) = sum(x) mod 2 = 1;
predicate iffall(array[$X] of var bool: x) = sum(x) mod 2 = 0;
predicate bool_not(var bool: x) = not x;
predicate clause(array[$X] of var bool: positive, array[$Y] of var bool: negative) =
  exists(positive) \/ not forall(negative);
function string: show_int(int: width, int: x) = format_justify_string(width, show(x));
function string: format(int: width, $T: x) = format_justify_string(width, show(x));

% ---- Arrays

function array[int] of var $T: reverse(array[int] of var $T: x) =
  let { any: items = array1d(x) } in
  array1d(index_set(x), [items[length(x) + 1 - i] | i in 1..length(x)]);
function array[$$C] of var $T: row(array[$$R, $$C] of var $T: x, $$R: r) = x[r, ..];
function array[$$R] of var $T: col(array[$$R, $$C] of var $T: x, $$C: c) = x[.., c];
test has_index(int: i, array[int] of var $T: x) = i in index_set(x);
predicate 'in'(var int: v, array[$X] of var int: x) = exists(item in x)(item = v);
predicate '='(array[int] of var int: x, array[int] of var int: y) =
  assert(index_set(x) = index_set(y), "arrays with different index sets are compared",
    forall(i in index_set(x))(x[i] = y[i]));
predicate '!='(array[int] of var int: x, array[int] of var int: y) = not (x = y);
predicate element(var int: i, array[int] of var int: x, var int: v) = x[i] = v;
predicate member(array[int] of var int: x, var int: v) = v in x;
predicate maximum(var int: m, array[int] of var int: x) = m = max(x);
predicate minimum(var int: m, array[int] of var int: x) = m = min(x);

% ---- Difference and order

predicate all_different(array[$X] of var int: x) = all_different_except(x, {});
predicate all_different_except(array[$X] of var int: x, set of int: free) =
  let { any: items = array1d(x) } in
  forall(i in index_set(items), j in i + 1..length(items))(
    items[i] != items[j] \/ items[i] in free
  );
predicate all_different_except_0(array[$X] of var int: x) = all_different_except(x, {0});
predicate alldifferent(array[$X] of var int: x) = all_different(x);
predicate alldifferent_except(array[$X] of var int: x, set of int: free) =
  all_different_except(x, free);
predicate alldifferent_except_0(array[$X] of var int: x) = all_different_except(x, {0});

predicate multitac_rises(array[int] of var int: x, int: step) =
  forall(i in 2..length(x))(x[i - 1] + step <= x[i]);
predicate increasing(array[$X] of var int: x) = multitac_rises(array1d(x), 0);
predicate strictly_increasing(array[$X] of var int: x) = multitac_rises(array1d(x), 1);
predicate decreasing(array[$X] of var int: x) = increasing(reverse(array1d(x)));
predicate strictly_decreasing(array[$X] of var int: x) = strictly_increasing(reverse(array1d(x)));
predicate all_equal(array[$X] of var int: x) =
  let { any: items = array1d(x) } in forall(i in 2..length(items))(items[i] = items[1]);

predicate inverse(array[int] of var int: f, array[int] of var int: g) =
  forall(i in index_set(f))(f[i] in index_set(g)) /\
  forall(j in index_set(g))(g[j] in index_set(f)) /\
  forall(i in index_set(f), j in index_set(g))(f[i] = j <-> g[j] = i);

% ---- Counting

function var int: count(array[$X] of var int: x, var int: v) = sum(item in x)(item = v);
predicate count(array[$X] of var int: x, var int: v, var int: n) = n = count(x, v);
predicate count_eq(array[$X] of var int: x, var int: v, var int: n) = n = count(x, v);
predicate count_neq(array[$X] of var int: x, var int: v, var int: n) = n != count(x, v);
predicate count_leq(array[$X] of var int: x, var int: v, var int: n) = n <= count(x, v);
predicate count_lt(array[$X] of var int: x, var int: v, var int: n) = n < count(x, v);
predicate count_geq(array[$X] of var int: x, var int: v, var int: n) = n >= count(x, v);
predicate count_gt(array[$X] of var int: x, var int: v, var int: n) = n > count(x, v);
predicate at_least(int: n, array[$X] of var int: x, int: v) = count(x, v) >= n;
predicate at_most(int: n, array[$X] of var int: x, int: v) = count(x, v) <= n;
predicate exactly(int: n, array[$X] of var int: x, int: v) = count(x, v) = n;
function var int: among(array[$X] of var int: x, set of int: values) =
  sum(item in x)(item in values);
predicate among(var int: n, array[$X] of var int: x, set of int: values) = n = among(x, values);
function var int: nvalue(array[$X] of var int: x) = sum(v in dom_array(x))(v in x);
predicate nvalue(var int: n, array[$X] of var int: x) = n = nvalue(x);

test multitac_aligned(string: name, array[int] of var int: x, array[int] of var int: y) =
  assert(index_set(x) = index_set(y),
    "the arrays given to `" ++ name ++ "` must have the same index set");
test multitac_not_negative(string: name, array[int] of var int: x) =
  assert(forall(v in x)(lb(v) >= 0), "the amounts given to `" ++ name ++ "` must not be negative");

function array[$$I] of var int: global_cardinality(
  array[$X] of var int: x, array[$$I] of int: values
) = arrayXd(values, [count(x, v) | v in values]);
predicate global_cardinality(
  array[$X] of var int: x, array[int] of int: values, array[int] of var int: counts
) = multitac_aligned("global_cardinality", values, counts) /\
  forall(i in index_set(values))(counts[i] = count(x, values[i]));
predicate global_cardinality(
  array[$X] of var int: x, array[int] of int: values,
  array[int] of int: least, array[int] of int: most
) = multitac_aligned("global_cardinality", values, least) /\
  multitac_aligned("global_cardinality", values, most) /\
  forall(i in index_set(values))(count(x, values[i]) in least[i]..most[i]);
predicate global_cardinality_closed(
  array[$X] of var int: x, array[int] of int: values, array[int] of var int: counts
) = forall(item in x)(item in array2set(values)) /\ global_cardinality(x, values, counts);
predicate global_cardinality_closed(
  array[$X] of var int: x, array[int] of int: values,
  array[int] of int: least, array[int] of int: most
) = forall(item in x)(item in array2set(values)) /\ global_cardinality(x, values, least, most);
predicate global_cardinality_low_up(
  array[$X] of var int: x, array[int] of int: values,
  array[int] of int: least, array[int] of int: most
) = global_cardinality(x, values, least, most);
predicate global_cardinality_low_up_closed(
  array[$X] of var int: x, array[int] of int: values,
  array[int] of int: least, array[int] of int: most
) = global_cardinality_closed(x, values, least, most);

% ---- Packing

function var int: multitac_load(array[int] of var int: bin, array[int] of int: size, int: b) =
  sum(i in index_set(bin))(size[i] * (bin[i] = b));
predicate bin_packing(int: capacity, array[int] of var int: bin, array[int] of int: size) =
  multitac_aligned("bin_packing", bin, size) /\
  multitac_not_negative("bin_packing", size ++ [capacity]) /\
  forall(b in dom_array(bin))(multitac_load(bin, size, b) <= capacity);
predicate bin_packing_capa(
  array[int] of int: capacity, array[int] of var int: bin, array[int] of int: size
) = multitac_aligned("bin_packing_capa", bin, size) /\
  multitac_not_negative("bin_packing_capa", size ++ capacity) /\
  forall(b in bin)(b in index_set(capacity)) /\
  forall(b in index_set(capacity))(multitac_load(bin, size, b) <= capacity[b]);
predicate bin_packing_load(
  array[int] of var int: load, array[int] of var int: bin, array[int] of int: size
) = multitac_aligned("bin_packing_load", bin, size) /\
  multitac_not_negative("bin_packing_load", size) /\
  forall(b in bin)(b in index_set(load)) /\
  forall(b in index_set(load))(multitac_load(bin, size, b) = load[b]);

% ---- Scheduling

% The demand only rises when a task starts, so those are the moments to look at.
predicate cumulative(
  array[int] of var int: start, array[int] of var int: duration,
  array[int] of var int: demand, var int: capacity
) = multitac_aligned("cumulative", start, duration) /\
  multitac_aligned("cumulative", start, demand) /\
  multitac_not_negative("cumulative", duration ++ demand) /\
  forall(moment in start)(
    sum(i in index_set(start))(
      demand[i] * (start[i] <= moment /\ moment < start[i] + duration[i])
    ) <= capacity
  );

predicate multitac_apart(
  array[int] of var int: start, array[int] of var int: duration, bool: is_strict
) = multitac_aligned("disjunctive", start, duration) /\
  forall(d in duration)(d >= 0) /\
  forall(i, j in index_set(start) where i < j)(
    start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i] \/
    (not is_strict /\ (duration[i] = 0 \/ duration[j] = 0))
  );
predicate disjunctive(array[int] of var int: start, array[int] of var int: duration) =
  multitac_apart(start, duration, false);
predicate disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  multitac_apart(start, duration, true);
