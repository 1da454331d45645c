% Names and text that mean something to Rust: $NAME $LIBRARY {name} */ /* fn main() {} \
/* A block comment
   #[__comment(0)]
   __comment!(0); */
enum Session = {self, Self, 'two words', TwoWords, 'été'};
enum Vec = {Ok, Err};
enum Model;     % given by the data
enum 'Nothing' = {};
int: struct;    %/ not a doc comment
int: 'fn';      %! nor this
int: maxLoad;
int: max_load;
int: MAX_LOAD;
int: '1st';
int: '+';
int: 'größe';
int: '数';
float: gen;
string: builder;
bool: loader;
set of Model: model;
array[Model, Vec] of Session: values;
array[int] of set of Vec: text;
array[int] of string: data;
array[int] of float: crate;
array[int] of bool: super;
ann: order;

function int: load(int: self_, int: builder, int: 'match') = self_ + builder + 'match';
function var int: constrain(var int: terms, int: term) = sum(number in 1..term)(terms * number);
predicate 'odd name!'(var int: 'a b') = 'a b' >= 0;

array[Model] of var Session: impl;
var 0..1: Some;
var bool: 'quoted "name"';
var Vec: declared;

constraint :: "fn \"name\" {}" forall(index in Model, graph in Vec where values[index, graph] != self)(
  impl[index] != values[index, graph]   % */ "unclosed
);
constraint :: "fn \"name\" {}" forall(terms in model)(sum(foo in 1..2, runtime in 1..2, ops in 1..1)(
  constrain(Some, foo + runtime + ops)) >= 0 /\ impl[terms] >= 'two words');
constraint :: "" 'odd name!'(Some) /\ (declared = Err -> 'quoted "name"');
constraint forall(i in 1..1, I in 1..1, 'é' in 1..1, '_' in 1..1)(Some <= load(i, I, 'é') + '_');
constraint Some < struct + 'fn' + maxLoad + max_load + MAX_LOAD + '1st' + '+' + 'größe' + '数';

output [
  "\(impl) \(Some) \('quoted "name"') \(declared) \(model) \(text) \(data) \(crate) \(super) \(gen) ",
  "\(maxLoad) \(max_load) \(MAX_LOAD) \(TwoWords) \('two words') \(Self) \('Nothing') \(loader) ",
  builder, " $NAME {} {{ \" \\ \"# */ // __comment!(0); ünï\n#[__comment(0)]\n",
  "a long string that goes on and on, well beyond the width of a line of Rust, which rustfmt cannot break"
];
