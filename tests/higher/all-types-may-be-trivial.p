% Status : Satisfiable
% In TF1 the truth values are no type, so every type may have one element.
% It may stay undecided.
tff(trivial,axiom, ! [A: $tType,X: A,Y: A] : X = Y).
