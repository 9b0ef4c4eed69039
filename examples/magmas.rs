//! Decides which laws of one binary operation imply which others.
//!
//! `cargo run --release --example magmas`

use std::error::Error;
use std::time::Instant;

use lazycop::{Formula, Options, Problem, Status, Term, prove};

/// Every term with so many operations, over two variables.
fn terms(operations: usize) -> Vec<Term> {
    if operations == 0 {
        return vec![Term::variable("X"), Term::variable("Y")];
    }
    let mut all = Vec::new();
    for on_the_left in 0..operations {
        for left in terms(on_the_left) {
            let rights = terms(operations - 1 - on_the_left);
            all.extend(rights.into_iter().map(|right| Term::new("op", [left.clone(), right])));
        }
    }
    all
}

fn main() -> Result<(), Box<dyn Error>> {
    let lefts = [Term::variable("X"), Term::new("op", [Term::variable("X"), Term::variable("Y")])];
    let laws = |left: Term| {
        [terms(1), terms(2)].concat().into_iter().map(move |it| left.clone().equals(it))
    };
    let laws: Vec<Formula> = lefts.into_iter().flat_map(laws).collect();

    // Most of the implications have a tiny countermodel, which is quicker to seek first.
    let (mut quick, mut thorough) = (Options::default(), Options::default());
    (quick.strategy, quick.step_limit) = (Some("model".parse()?), Some(8));
    thorough.step_limit = Some(2_000);
    let (start, mut proved, mut refuted, mut largest) = (Instant::now(), 0, 0, None);
    for (premise, goal) in laws.iter().flat_map(|premise| laws.iter().map(move |it| (premise, it)))
    {
        let problem =
            Problem::builder().axiom("law", premise.clone()).conjecture("goal", goal.clone());
        let problem = problem.build()?;
        let mut outcome = prove(&problem, &quick)?;
        if outcome.status == Status::ResourceOut {
            outcome = prove(&problem, &thorough)?;
        }
        proved += usize::from(outcome.status == Status::Theorem);
        refuted += usize::from(outcome.status == Status::CounterSatisfiable);
        let models = largest.into_iter().chain(outcome.model);
        largest = models.max_by_key(|it| it.elements("$i").len());
    }
    let (count, seconds) = (laws.len().pow(2), start.elapsed().as_secs_f64());
    println!(
        "Of {count} implications, {proved} hold and {refuted} fail: {:.0} a second.",
        count as f64 / seconds
    );
    largest.iter().for_each(|model| print!("The largest countermodel:\n{}", model.text()));
    Ok(())
}
