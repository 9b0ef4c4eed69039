% Knights tell the truth and knaves lie. Ann says that all three are knaves, and Bob that one is a knight.
fof(ann, axiom, knight(ann) <=> (~ knight(ann) & ~ knight(bob) & ~ knight(cy))).
fof(bob, axiom, knight(bob) <=> ? [X] : ! [Y] : (knight(Y) <=> X = Y)).
fof(all, axiom, ! [X] : (X = ann | X = bob | X = cy)).
fof(three, axiom, $distinct(ann,bob,cy)).
fof(goal, conjecture, knight(bob) & ~ knight(cy)).
