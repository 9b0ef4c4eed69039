% Status : CounterSatisfiable
% The axiom is about $i, and the goal about any type.
tff(single,axiom, ! [X: $i,Y: $i] : X = Y).
tff(goal,conjecture, ! [A: $tType,X: A,Y: A] : X = Y).
