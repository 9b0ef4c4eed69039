//! Every instruction set must give the scores that the training package does.

use fastrand::Rng;

use super::*;
use crate::neural::simd::InstructionSet;
use crate::neural::tensors::Reader;
use crate::neural::{Evaluator, Guidance, KINDS, Networks, Task};

const MODEL: &[u8] = include_bytes!("../../../tests/network/ranker.safetensors");
const LESSON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/network/lesson.safetensors");

/// Scores random candidates, of which the first few are useful.
fn lesson(instructions: InstructionSet) -> Vec<u8> {
    let rng = &mut Rng::with_seed(1);
    let graph = Graph {
        kinds: (0..40).map(|_| rng.u8(..KINDS as u8)).collect(),
        edges: (0..70).map(|_| [rng.u32(..40), rng.u32(..40)]).collect(),
        actions: Vec::new(),
    };
    let survey = Survey::new(graph, vec![0, 1, 2, 3], &[Some(9), None, Some(7), Some(20)]);
    let evaluator = Evaluator::new(Guidance::Cpu, Networks::from_bytes(MODEL).unwrap(), usize::MAX);
    let embeddings = Arc::new(evaluator.embed(Task::Clauses, &survey, &|| false).unwrap());
    let mut scorer = Scorer::recording(embeddings.clone());
    scorer.instructions = instructions;

    let slots = |rng: &mut Rng, most, count| {
        Vec::from_iter((0..rng.usize(..=most)).map(|_| Slot::cached(rng.usize(..count))))
    };
    (0..4).for_each(|it| scorer.define(Slot::cached(it), Head::variable(2 * it), &[]));
    for number in 4..24 {
        let arguments = slots(rng, 4, number);
        scorer.define(Slot::cached(number), embeddings.head(rng.usize(..5)), &arguments);
    }
    let (mut origins, mut useful) = (Vec::from_iter((0..5).map(|it| scorer.input(it))), Vec::new());
    for number in 0..30 {
        let pair = [(); 2].map(|()| origins[rng.usize(..origins.len())]);
        origins.push(scorer.blend(pair));
        let literals = [slots(rng, 2, 24), slots(rng, 2, 24)];
        let counts = [(); LANES].map(|()| rng.u16(..) >> rng.u32(..16));
        let mut candidate = Candidate { literals, origins: pair, counts };
        let sides = [(); 2].map(|()| Slot::cached(rng.usize(..24)));
        candidate.push(scorer.define_temporary(Head::EQUALITY, &sides), rng.bool());
        scorer.score(&candidate);
        useful.extend(scorer.latest().filter(|_| number < 5));
    }
    scorer.lesson(survey, &[true, false, false, true], &useful).unwrap().to_bytes()
}

/// The training package's tests read the same lesson, and compute its scores afresh.
#[test]
fn every_instruction_set_gives_the_lesson_on_record() {
    if std::env::var_os("LAZYCOP_RECORD").is_some() {
        std::fs::write(LESSON, lesson(InstructionSet::Portable)).unwrap();
    }
    let recorded = std::fs::read(LESSON).unwrap();
    let file = safetensors::SafeTensors::deserialize(&recorded).unwrap();
    let names = file.names();
    for instructions in InstructionSet::available(LANES) {
        let found = lesson(instructions);
        let [own, theirs] =
            [&found, &recorded].map(|it| Reader::open(it, "lazycop-lesson-1", &names).unwrap());
        for &name in &names {
            let tensor = file.tensor(name).unwrap();
            let Ok(expected) = theirs.floats(name, tensor.shape()) else {
                let [own, theirs] =
                    [&own, &theirs].map(|it| it.integers(name, tensor.shape()).unwrap());
                assert_eq!(own, theirs, "{name}");
                continue;
            };
            for (found, expected) in own.floats(name, tensor.shape()).unwrap().iter().zip(expected)
            {
                assert!(
                    (found - expected).abs() < 1e-3,
                    "{}: {found} for {expected}",
                    instructions.name()
                );
            }
        }
    }
}
