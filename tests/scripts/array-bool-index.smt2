; Status : Satisfiable
(declare-const a (Array Bool Int))
(assert (= (select a true) 1))
(check-sat)
