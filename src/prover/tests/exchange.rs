//! A proof that rests on another search's lemmas must pass the checker.

use std::sync::Arc;

use crate::engine::{AnyEngine, Context, Engine, Progress, Share};
use crate::logic::Cancel;
use crate::preprocess::{Prepared, Recipe};
use crate::prover::Proof;
use crate::testing::{prepared_with, problem};

/// Saturation needs some steps for it, and the other engines very many.
const GROUP: &str = "fof(unit,axiom,! [X] : m(e,X) = X). fof(inverse,axiom,! [X] : m(i(X),X) = e).
    fof(associative,axiom,! [X,Y,Z] : m(m(X,Y),Z) = m(X,m(Y,Z))).
    fof(goal,conjecture,! [X,Y] : i(m(i(X),i(i(Y)))) = m(i(Y),X)).";

fn start(name: &str, prepared: &Arc<Prepared>) -> Box<dyn Engine> {
    let engine = AnyEngine::all().into_iter().find(|it| it.options().name() == name).unwrap();
    let (prepared, share, cancel) = (prepared.clone(), Share::WHOLE, Cancel::default());
    let context = Context { prepared, max_bytes: 1 << 30, seed: 0, share, evaluator: None, cancel };
    engine.options().start(context)
}

fn run(engine: &mut dyn Engine, steps: usize) -> Option<Progress> {
    (0..steps).map(|_| engine.advance(1)).find(|it| !matches!(it, Progress::Paused))
}

#[test]
fn a_running_search_takes_lemmas_and_its_proof_checks() {
    let (prepared, cancel) =
        (Arc::new(prepared_with(GROUP, Recipe::default(), None)), Cancel::default());
    let mut giver = start("saturate", &prepared);
    let mut offer = None;
    while run(&mut *giver, 1).is_none() {
        offer = giver.offer();
    }
    let extended = Arc::new(prepared.with_offers(&[&offer.unwrap()], &cancel).unwrap());
    assert!(extended.ids.len() > prepared.ids.len());
    for name in ["ground", "saturate"] {
        let mut taker = start(name, &prepared);
        assert!(run(&mut *taker, 1).is_none() && taker.absorb(&extended));
        let Some(Progress::Refuted(refutation)) = run(&mut *taker, 5_000) else { panic!("{name}") };
        Proof::new(&problem(GROUP), &prepared.source.clausification, &refutation, &cancel).unwrap();
    }
}
