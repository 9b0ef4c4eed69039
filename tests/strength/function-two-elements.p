% On two elements, three applications are as one.
fof(two, axiom, ! [X] : (X = a | X = b)).
fof(goal, conjecture, ! [X] : f(f(f(X))) = f(X)).
