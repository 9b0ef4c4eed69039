use super::depth_first::DepthFirst;
use super::*;
use crate::engine::tableau::calculus::{ClauseId, Layout, Matrix, Order, Priors, Tableau};
use crate::testing::verbatim_clauses;

fn closes(text: &str, reduction: bool, extension: ExtensionCut) -> bool {
    let matrix = Arc::new(Matrix::new(&verbatim_clauses(text)));
    let tableau = Tableau::new(&matrix, [ClauseId(0)].into());
    let mut search =
        DepthFirst::new(Backtracker::new(tableau, Cuts { reduction, extension }, Order::ByClause));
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

#[test]
fn priors_choose_the_alternative_that_a_cut_keeps() {
    let matrix = Arc::new(Matrix::new(&verbatim_clauses(
        "cnf(s,axiom,p(X) | q(X)). cnf(q,axiom,~q(b)). cnf(a,axiom,~p(a)). cnf(b,axiom,~p(b)).",
    )));
    let closes_favouring = |clause| {
        let layout = Layout::new(&matrix);
        let is_favoured = layout.slots.iter().map(|it| it.clause(&matrix) == Some(clause));
        let logits = Vec::from_iter(is_favoured.map(f32::from));
        let priors = Priors::new(layout, logits);
        let tableau = Tableau::new(&matrix, [ClauseId(0)].into());
        let cuts = Cuts { reduction: true, extension: ExtensionCut::Inclusive };
        let search = Backtracker::new(tableau, cuts, Order::LikeliestFirst(priors.into()));
        matches!(DepthFirst::new(search).advance(u64::MAX), Err(End::Closed(_)))
    };
    assert_eq!([ClauseId(2), ClauseId(3)].map(closes_favouring), [false, true]);
}
