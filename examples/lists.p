% Status : Theorem
% A many-sorted problem: a list of one element is its own reverse.
tff(item_type, type, item: $tType).
tff(list_type, type, list: $tType).
tff(nil_type, type, nil: list).
tff(cons_type, type, cons: (item * list) > list).
tff(append_type, type, append: (list * list) > list).
tff(reverse_type, type, reverse: list > list).
tff(append_nil, axiom, ! [L: list] : append(nil,L) = L).
tff(reverse_nil, axiom, reverse(nil) = nil).
tff(reverse_cons, axiom,
    ! [X: item, L: list] : reverse(cons(X,L)) = append(reverse(L),cons(X,nil))).
tff(singleton, conjecture, ! [X: item] : reverse(cons(X,nil)) = cons(X,nil)).
