% Status : CounterSatisfiable
% The codes of the two truth values may differ, also inside a tuple.
tff(code_type,type, code: $o > [$i,$o]).
tff(goal,conjecture, ! [P: $o] : code(P) = code(~ P)).
