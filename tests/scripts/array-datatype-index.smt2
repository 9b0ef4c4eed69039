; Status : Satisfiable
(declare-datatype P ((mk (x Int) (y Int))))
(declare-const m (Array P Int))
(assert (= (select m (mk 1 2)) 3))
(check-sat)
