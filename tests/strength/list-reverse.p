% The step of the induction that reversal turns a concatenation round.
tff(list, type, list: $tType).
tff(nil, type, nil: list).
tff(cons, type, cons: ($i * list) > list).
tff(append, type, append: (list * list) > list).
tff(reverse, type, reverse: list > list).
tff(append_nil, axiom, ! [L: list] : append(nil,L) = L).
tff(append_cons, axiom, ! [X,K: list,L: list] : append(cons(X,K),L) = cons(X,append(K,L))).
tff(reverse_cons, axiom, ! [X,L: list] : reverse(cons(X,L)) = append(reverse(L),cons(X,nil))).
tff(associative, axiom, ! [K: list,L: list,M: list] : append(append(K,L),M) = append(K,append(L,M))).
tff(goal, conjecture, ! [X,K: list,L: list] : (reverse(append(K,L)) = append(reverse(L),reverse(K)) => reverse(append(cons(X,K),L)) = append(reverse(L),reverse(cons(X,K))))).
