% Gives each pigeon a hole, in words that leave a search no shortcut when there are too few.
int: pigeons;
int: holes;
array[1..pigeons] of var 1..holes: hole;
constraint forall(p, q in 1..pigeons where p < q)(hole[p] * hole[p] + p != hole[q] * hole[q] + p);
