"""Calls the lazycop that the argument names through pySMT, and prints what it says."""

import sys

from pysmt import logics
from pysmt import shortcuts as smt
from pysmt import typing as sorts


def main() -> None:
    command = [sys.argv[1], "--input", "smtlib", "--cores", "1"]
    smt.get_env().factory.add_generic_solver("lazycop", command, list(logics.PYSMT_LOGICS))
    x, y = smt.Symbol("x", sorts.INT), smt.Symbol("a y", sorts.INT)
    ratio = smt.Symbol("ratio", sorts.REAL)
    with smt.Solver(name="lazycop", logic=logics.QF_UFLIRA) as solver:
        solver.add_assertion(smt.And(smt.Equals(x + y, smt.Int(10)), smt.Equals(x - y, smt.Int(4))))
        solver.add_assertion(smt.Equals(ratio * 3, smt.Real(1)))
        solver.push()
        solver.add_assertion(x < y)
        print(solver.solve())
        solver.pop()
        # pySMT leaves the end of a value's line unread, so no other command can follow one.
        print(solver.solve(), *(solver.get_py_value(it) for it in (x, y, ratio)))
    array = smt.Symbol("array", sorts.ArrayType(sorts.INT, sorts.INT))
    stored = smt.Equals(smt.Select(smt.Store(array, x, y), x), y)
    print(smt.is_valid(stored, solver_name="lazycop"))
    print(smt.is_valid(smt.ForAll([x], smt.Ite(x < 0, -x, x) >= 0), solver_name="lazycop"))


if __name__ == "__main__":
    main()
