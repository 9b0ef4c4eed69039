//! Seeded random input. `LAZYCOP_TEST_SCALE` multiplies the number of tries.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use tptp::Parse;

use super::{printed, try_read};
use crate::logic::Signature;
use crate::logic::Status;
use crate::syntax::read_proof;
use crate::testing::seeds;

const FRAGMENTS: &str = "( ) [ ] , . : ~ = != & | => <= <=> <~> ! ? > * - ' \" \\ ` % /* */ $ $$ \
    X a 1 1.5 é \u{FEFF} \0 \r \n $true $distinct $let $o $tType fof cnf tff thf type { @ ^ @+ !! !> := $ite";

fn mutate(bytes: &mut Vec<u8>, fragments: &[&str], rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let end = bytes.len().min(start + rng.usize(..8));
    let (range, replacement) = match rng.u8(..8) {
        0 => (start..bytes.len(), Vec::new()),
        1 => (start..end, Vec::new()),
        2 => (start..end, vec![rng.u8(..)]),
        3 => (start..start, bytes[start..end].to_vec()),
        _ => (start..start, fragments[rng.usize(..fragments.len())].into()),
    };
    bytes.splice(range, replacement);
}

#[test]
fn mutated_input_is_read_or_refused_with_a_place() {
    let folder = |name| fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap();
    let cases = folder("tests/cases").chain(folder("tests/higher"));
    let mut samples: Vec<_> = cases.map(|case| fs::read(case.unwrap().path()).unwrap()).collect();
    samples.push(b"cnf(1,plain-x,~ 'a' = `B,inference(r,[a:1],[bind(X,$fot(f(\"o\")))])).".into());
    samples.sort();
    let fragments: Vec<_> = FRAGMENTS.split(' ').collect();
    let (mut accepted, mut higher, mut refused) = (0, 0, 0);
    for seed in seeds(20_000) {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = samples[rng.usize(..samples.len())].clone();
        (0..rng.usize(1..4)).for_each(|_| mutate(&mut bytes, &fragments, &mut rng));
        let as_proof = read_proof("t.p", &bytes, &mut Signature::default());
        match try_read(&bytes) {
            Ok(problem) if problem.higher.is_some() => higher += 1,
            Ok(problem) => {
                let lines = as_proof.unwrap();
                let mut pairs = lines.iter().zip(&problem.formulas);
                assert!(pairs.all(|(line, input)| line.formula == input.formula), "seed {seed}");
                accepted += 1;
            }
            Err(error) => {
                let lines = if error.to_string() == "t.p: the problem is empty" { 1 } else { 3 };
                let hints = error.to_string().matches("\nthis looks like SMT-LIB").count();
                assert_eq!(
                    error.to_string().lines().count(),
                    lines + hints,
                    "seed {seed}: {error}"
                );
                refused += 1;
            }
        }
    }
    assert!(accepted > 1_000 && higher > 300 && refused > 1_000);
}

/// One parser reads every dialect. The FOF grammar of the crate `tptp` is its twin.
#[test]
fn random_tokens_are_read_exactly_when_they_are_fof() {
    let tokens =
        ["a", "a", "f(X)", "X", "~", "~", "=", "!=", "&", "|", "=>", "<=", "(", ")", "![X]:"];
    let mut accepted = 0;
    for seed in seeds(100_000) {
        let mut rng = Rng::with_seed(seed);
        let chosen: Vec<_> = (0..rng.usize(1..8)).map(|_| rng.choice(tokens).unwrap()).collect();
        // Too many brackets for stray ones to end the scope of `X`, which would be a second fault.
        let text = format!("fof(a,axiom,! [X] : (((({}))))).", chosen.join(" "));
        let twin = <tptp::top::FofAnnotated as Parse<()>>::parse(text.as_bytes());
        match try_read(&text) {
            Ok(problem) => {
                assert!(twin.is_ok(), "{text}");
                let [meaning] = &printed(&problem)[..] else { panic!("{text}") };
                let written = chosen.iter().filter(|token| ["~", "!="].contains(token)).count();
                assert_eq!(meaning.matches('~').count() % 2, written % 2, "{text}");
                accepted += 1;
            }
            Err(error) => {
                assert!(twin.is_err() && error.status() == Status::SyntaxError, "{error}")
            }
        }
    }
    assert!(accepted > 1_000);
}
