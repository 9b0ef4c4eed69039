//! Times a ranker's scorer on every instruction set: `cargo bench --bench scorer`.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use lazycop::internals::{Candidate, Evaluator, Graph, Head, Scorer, Slot, Survey, Task};
use lazycop::{Guidance, Networks};

const CALLS: usize = 2_000_000;
/// As many terms as fill the second-level cache.
const TERMS: usize = 1 << 14;

fn main() {
    let graph = Graph { kinds: vec![14, 0], edges: vec![[0, 1]], actions: Vec::new() };
    let survey = Survey::new(graph, vec![0], &[Some(1)]);
    let evaluator = Evaluator::new(Guidance::Cpu, Networks::default(), usize::MAX);
    let embeddings = evaluator.embed(Task::Clauses, &survey, &|| false).expect("it is small");
    let term = |number: usize| Slot::cached(number.wrapping_mul(7919) % TERMS);

    println!("back end  ns a term  ns a score");
    for (name, mut scorer) in Scorer::every_cpu(Arc::new(embeddings)) {
        (0..TERMS).for_each(|it| scorer.define(Slot::cached(it), Head::variable(it), &[]));
        let head = scorer.embeddings.head(0);
        let composing =
            nanoseconds(|it| scorer.define(term(it), head, &[term(it / 2), term(it / 3)]));
        let literals = [vec![term(0)], vec![term(1), term(2)]];
        let mut candidate = Candidate { literals, ..Candidate::default() };
        let scoring = nanoseconds(|it| {
            candidate.literals[0][0] = term(it);
            black_box(scorer.score(&candidate));
        });
        println!("{name:8}  {composing:9.1}  {scoring:10.1}");
    }
}

fn nanoseconds(call: impl FnMut(usize)) -> f64 {
    let start = Instant::now();
    (0..CALLS).for_each(call);
    1e9 * start.elapsed().as_secs_f64() / CALLS as f64
}
