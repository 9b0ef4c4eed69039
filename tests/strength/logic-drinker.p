% Someone's drinking means that all do.
fof(goal, conjecture, ? [X] : (drinks(X) => ! [Y] : drinks(Y))).
