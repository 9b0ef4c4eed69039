% Swapping twice changes nothing.
fof(same, axiom, ! [A,I,V] : get(put(A,I,V),I) = V).
fof(other, axiom, ! [A,I,J,V] : (I != J => get(put(A,I,V),J) = get(A,J))).
fof(swap, axiom, ! [A,I,J] : swap(A,I,J) = put(put(A,I,get(A,J)),J,get(A,I))).
fof(goal, conjecture, ! [A,I,J,K] : get(swap(swap(A,I,J),J,I),K) = get(A,K)).
