; Status : Satisfiable
(define-sort Set (T) (Array T Bool))
(declare-datatypes ((W 1)) ((par (T) ((w (g (Set T)))))))
(declare-const s (Set Int))
(declare-const v (W Real))
(declare-const u (W Int))
(assert (= u (w s)))
(check-sat)
