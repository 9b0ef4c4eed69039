% Status : Theorem
% The induction on N goes through only if M is arbitrary.
thf(nat_type,type, nat: $tType).
thf(z_type,type, z: nat).
thf(s_type,type, s: nat > nat).
thf(add_type,type, add: nat > nat > nat).
thf(add_z,axiom, ! [M: nat] : ((add @ z @ M) = M)).
thf(add_s,axiom, ! [N: nat,M: nat] : ((add @ (s @ N) @ M) = (add @ N @ (s @ M)))).
thf(induct,axiom, ! [P: nat > $o,N: nat] :
  ((P @ z) => ((! [K: nat] : ((P @ K) => (P @ (s @ K)))) => (P @ N)))).
thf(goal,conjecture, ! [N: nat,M: nat] : ((add @ N @ (s @ M)) = (s @ (add @ N @ M)))).
