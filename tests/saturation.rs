//! The superposition engine on known theorems, which no choice of options may call satisfiable.

use std::fs;
use std::path::{Path, PathBuf};

use lazycop::{Guidance, Options, Outcome, Status};

const SETTINGS: &str = "order=lpo precedence=common precedence=arity precedence=unary precedence=far \
    weights=rarity weights=arity select=ranked select=complex select=negative select=maximal \
    select=best select=fewest split=off unfold=off flatten=on join=on extensional=off eliminate=on \
    naming=1 goal-naming=1 oldest=2 shortest=3 nearest=0 subterm=5 limited=on limited=on \
    shared=on";

fn theorems() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/strength")
}

fn prove(problem: &Path, strategy: Option<&str>, steps: u64) -> Outcome {
    let mut options = Options::default();
    options.strategy = strategy.map(|it| it.parse().unwrap());
    (options.step_limit, options.guidance) = (Some(steps), Guidance::Off);
    let outcome = lazycop::prove(&lazycop::read_file(problem, &[]).unwrap(), &options);
    outcome.unwrap_or_else(|error| panic!("{strategy:?} on {problem:?}: {error}"))
}

#[test]
fn no_options_saturate_a_theorem_or_give_a_flawed_proof() {
    let mut paths: Vec<_> =
        fs::read_dir(theorems()).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|it| it.extension().is_some_and(|it| it == "p"));
    paths.sort();
    let (mut rng, mut proved) = (fastrand::Rng::with_seed(0), 0);
    for path in paths.iter().cycle().take(8 * paths.len()) {
        let settings = SETTINGS.split(' ').filter(|_| rng.usize(..6) == 0);
        let strategy = ["saturate"].into_iter().chain(settings).collect::<Vec<_>>().join(",");
        match prove(path, Some(&strategy), 200).status {
            Status::Theorem => proved += 1,
            Status::GaveUp | Status::ResourceOut => {}
            status => panic!("{strategy} says {status} of {path:?}"),
        }
    }
    assert!(proved > 4 * paths.len(), "only {proved} runs found a proof");
}

#[test]
fn the_portfolio_proves_textbook_identities() {
    for name in ["boolean-associativity.p", "jacobi-identity.p", "moufang.p"] {
        assert_eq!(prove(&theorems().join(name), None, 400_000).status, Status::Theorem, "{name}");
    }
}

#[test]
fn an_answer_is_traced_through_lemmas_with_variables() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "fof(zero,axiom,! [X] : sum(z,X,X)).
        fof(next,axiom,! [X,Y,Z] : (sum(X,Y,Z) => sum(s(X),Y,s(Z)))).
        fof(half,question,? [X] : sum(X,X,s(s(s(s(z)))))).";
    fs::write(&file, text).unwrap();
    for strategy in ["saturate", "saturate,select=maximal", "saturate,select=negative"] {
        let proof = prove(file.path(), Some(strategy), 1_000).proof.unwrap();
        assert_eq!(proof.answers().as_deref(), Some("[[s(s(z))]|_]"), "{strategy}");
    }
}
