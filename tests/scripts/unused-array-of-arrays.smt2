; Status : Satisfiable
(declare-const a (Array (Array Int Int) Int))
(declare-const x Int)
(assert (> x 0))
(check-sat)
