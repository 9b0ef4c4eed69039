% Status : Theorem
% New symbols and steps must avoid all of these.
thf(t1,type, sT1: $tType).
thf(t2,type, sW1: sT1).
thf(t3,type, sK0: sT1 > $o).
thf(t4,type, lifted_1: ($o > $o) > $o).
thf(t5,type, 'it\'s), %': sT1 > sT1 > $o).
thf(s1,axiom, ! [X: sT1] : ? [Y: sT1] : ('it\'s), %' @ X @ Y)).
thf(s2,axiom, (sK0 @ sW1) & (lifted_1 @ (^ [P: $o] : ~ P))).
thf(s3,conjecture, ! [A: $tType,Z: A,X: sT1] :
  ((? [Y: sT1] : ('it\'s), %' @ X @ Y)) & (sK0 @ sW1) & (lifted_1 @ (~)))).
