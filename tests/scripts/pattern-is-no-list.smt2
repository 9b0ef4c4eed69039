; Status : Unsatisfiable
(declare-fun f (Int) Int)
(assert (forall ((x Int)) (! (> (f x) x) :pattern (f x) :qid a)))
(assert (< (f 0) 0))
(check-sat)
