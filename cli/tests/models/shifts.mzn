% Gives each worker a slot of their own, at the least cost.
enum Worker;
int: slots;
array[Worker] of 0..9: wage;
array[Worker] of var 1..slots: slot;
constraint all_different(slot);
solve minimize sum(w in Worker)(wage[w] * slot[w]);
output ["\(w) works in slot \(slot[w])\n" | w in Worker];
