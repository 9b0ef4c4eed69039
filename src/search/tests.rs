use super::*;
use crate::tableau::{ClauseId, Matrix, Tableau};
use crate::testing::verbatim_clauses;

fn closes(text: &str, reduction: bool, extension: ExtensionCut) -> bool {
    let matrix = Matrix::new(&verbatim_clauses(text));
    let tableau = Tableau::new(&matrix, [ClauseId(0)].into());
    let mut search =
        DepthFirst::new(Backtracker::new(tableau, Cuts { reduction, extension }, None));
    matches!(search.advance(u64::MAX), Err(End::Closed(_)))
}

/// In each problem the first way to refute a goal binds `X` to `a`, and the proof needs `b`.
#[test]
fn each_cut_loses_just_the_alternatives_that_it_names() {
    let start = "cnf(s,axiom,p(X) | q(X)). cnf(q,axiom,~q(b)).";
    let other_clause = format!("{start} cnf(a,axiom,~p(a)). cnf(b,axiom,~p(b)).");
    let other_subproof =
        format!("{start} cnf(r,axiom,~p(X) | r(X)). cnf(a,axiom,~r(a)). cnf(b,axiom,~r(b)).");
    let other_than_reduction = "cnf(s,axiom,p(a) | t). cnf(r,axiom,~p(a) | t | ~p(X) | q(X)).
        cnf(b,axiom,p(b)). cnf(q,axiom,~q(b)). cnf(t,axiom,~t).";
    for (reduction, extension, expected) in [
        (false, ExtensionCut::None, [true, true, true]),
        (true, ExtensionCut::None, [true, true, false]),
        (false, ExtensionCut::Exclusive, [true, false, true]),
        (false, ExtensionCut::Inclusive, [false, false, false]),
    ] {
        let found = [&other_clause, &other_subproof, other_than_reduction]
            .map(|text| closes(text, reduction, extension));
        assert_eq!(found, expected, "{reduction} {extension:?}");
    }
}
