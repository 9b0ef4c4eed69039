% Cycles of lengths five and seven make a fixed point.
fof(five, axiom, f(f(f(f(f(a))))) = a).
fof(seven, axiom, f(f(f(f(f(f(f(a))))))) = a).
fof(goal, conjecture, f(a) = a).
