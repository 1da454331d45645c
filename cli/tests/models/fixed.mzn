% Every operator on fixed values, both in definitions and in output items.
enum Color = {Red, Green, Blue};
int: n = 7;
float: half = 0.5;
bool: yes = n > 0;
string: word = "naïve";
set of int: odd = {1, 3, 5};
set of Color: warm = {Red, Green};
array[0..3] of int: items = array1d(0..3, [3, -1, 4, 1]);
array[1..2, Color] of int: grid = array2d(1..2, Color, 1..6);
array[int] of bool: flags = [true, false, n = 7];
array[int] of float: reals = [1.5, -2.25, 1e10];
array[int] of string: words = ["a", "b\tc", word];
array[int] of set of int: sets = [{}, odd, 2..4];
array[int] of float: widened = items;
array[int] of int: counted = flags;

function int: fibonacci(int: k) =
  if k < 2 then k else let { int: a = fibonacci(k - 1); int: b = fibonacci(k - 2) } in a + b endif;
function int: depth(int: k) = if k = 0 then 0 else 1 + sum([depth(k - 1) | i in 1..1]) endif;
function string: twice(string: s) = s ++ s;
function string: same(string: s) = s;
function set of int: pick(array[int] of set of int: from, int: i) = from[i];
function 0..9: digit(0..9: d, int: unused) = d;
function array[int] of int: pair(int: a) = let { array[1..2] of int: both = [a, a] } in both;
test is_even(int: k) = k = 0 \/ is_odd(k - 1);
test is_odd(int: k) = k != 0 /\ is_even(k - 1);

array[int] of int: integers = [
  n + 1, n - 9, n * n, n div 2, n mod 4, n ^ 2, -n, abs(-n), min(n, 3), max(n, 3), sum(items),
  product(items), min(items), max(items), bool2int(yes), card(odd), min(odd), max(odd), length(grid),
  floor(half), ceil(half), round(half), string_length(word), fibonacci(15), depth(4900), digit(3, 0),
  9223372036854775807, -4000000000, [10, 20][1 + flags[1]], grid[2, Green],
  if n = 1 then 1 elseif n = 2 then 2 elseif forall(i in odd)(i < n) then 3 else 4 endif,
  let { int: k = n * 2 } in k, let { int: unused = 3 } in 4,
  let { set of int: s = [odd, {2}][1] } in card(s) + max(s),
  let { set of int: s = [{i} | i in 1..3][2]; string: t = ["x", word][2] } in min(s) + string_length(t),
  sum(i in 1..3, j = i * i, k in [j, 2] where k > 1)(k),
  sum(s in sets, i in s)(i), sum(w in words)(string_length(w)), sum(i in 1..n)(1), sum(i in items)(1),
  sum(i in if yes then odd else {} endif)(i), sum(i in sum(j in odd)(j)..sum(j in 1..4)(j))(i),
  sum(i in 1..3)(sum(j in 1..i)(sum(k in 1..j)(k))) + sum(i in odd)(i)
] ++ sort(items) ++ set2array(odd) ++ grid[1, ..] ++ pair(2) ++ array1d(grid);
array[int] of bool: truths = [
  n = 7, n != 7, n < 7, n <= 7, not yes, not not yes, yes = flags[2], yes xor flags[2], not flags[1],
  forall(flags), exists(flags), 3 in odd, odd subset 1..n, odd = {1}, odd != {1}, odd < {2}, odd <= odd,
  half = 0.5, half != 0.5, half < reals[1], not (reals[2] <= half), word = "", words[1] != "a",
  "a" = "b", twice(word) = words[3], sets[2] = odd, items[9] = 1, n div 0 = 1, is_even(10),
  yes /\ (n < 0 \/ sum(i in odd)(i) > 3), not yes /\ abort("never"), yes \/ exists(i in odd)(i = n),
  forall(i in odd)(exists(j in odd)(forall(k in odd)(not (i + j < k)))), forall(i in 1..0)(false),
  exists(i in odd where forall(j in odd)(j <= i))(true), assert(yes, "never", true),
  let { constraint n < 0 } in true, if yes then true else false endif, n > 1 /\ n < 9, n < 1 /\ n > 9,
  forall(i in odd)(i > 0) = exists(i in odd)(i > 9), forall(f in flags)(f), digit(n + 9, 0) = 1
];
array[int] of float: floats = [
  half + 1.0, half - n, half * half, half / 4, half ^ 2.0, -half, -(-half), -reals[2], abs(-half),
  min(half, 1.0), max(half, 1.0), sum(reals), min(reals), max(reals), sqrt(half), exp(half), ln(half),
  log2(half), log10(half), int2float(n), 3.141592653589793, 1e300, 1e-300, 0.1
];
array[int] of set of int: more_sets = [
  odd union {2}, odd intersect 2..n, odd diff {1}, odd symdiff 1..2, array_union(sets), array2set(items),
  index_set(items), pick(sets, 2), {i * i | i in odd}, if yes then sets[2] else odd endif
];
constraint assert(n > 0, "never");
constraint forall(i in 1..2)(if i > n then true else true endif);

output [
  show(integers), show(truths), show(floats), show(more_sets), show(widened), show(counted), "\n",
  show(yes), show(n), show(half), show(word), show(odd), show(Green), show(warm), show(words), "\n",
  concat(words), join(", ", words), format(9, word), show_int(-5, n), show_float(8, 3, half), "\n",
  twice(if yes then word else "no" endif), same("x"), twice(words[1]), twice(let { string: s = word } in s),
  "\(fibonacci(n)) \(depth(4900)) \([c | c in Color where grid[1, c] > 1]) \(enum_next(Color, Red))\n"
] ++ ["\(w) " | w in words] ++ [w | w in words];
