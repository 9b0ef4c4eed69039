; Status : Satisfiable
(declare-fun p (Int) Bool)
(define-fun d ((y Int)) Bool (and (p y) (! (forall ((x Int)) (p x)) :named n)))
(check-sat)
