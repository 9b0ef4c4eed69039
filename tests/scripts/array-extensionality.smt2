; Status : Unsatisfiable
(declare-const a (Array Int Int))
(assert (distinct a (store a 1 (select a 1))))
(check-sat)
