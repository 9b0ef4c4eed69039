//! What follows the status line: remarks, the proof or model, and statistics.

use std::fmt::Display;
use std::io::{self, Write};

use super::arguments::ProofFormat;
use crate::logic::{Problem, Status};
use crate::prover::Outcome;
use crate::syntax::{clause_form, printable};

/// With `any_conjecture`, the other conjectures have become premises.
pub fn write_remarks(
    out: &mut dyn Write,
    problem: &Problem,
    outcome: &Outcome,
    any_conjecture: bool,
) -> io::Result<()> {
    let is_vacuous = outcome.proof.as_ref().is_some_and(|it| !it.uses_conjecture());
    match (outcome.status, &outcome.model) {
        (Status::Theorem, _) if is_vacuous && !any_conjecture => {
            writeln!(
                out,
                "% The axioms are contradictory, so the proof does not use the conjecture."
            )
        }
        (Status::Satisfiable | Status::CounterSatisfiable, None) => {
            writeln!(
                out,
                "% This is unchecked: a complete search found no proof, but there is no model to show."
            )
        }
        (_, Some(model))
            if problem.conjecture_count() > 1 && !model.false_conjectures().is_empty() =>
        {
            let names = printable(&model.false_conjectures().join(", "));
            writeln!(out, "% False in the model: {names}")
        }
        _ => Ok(()),
    }
}

/// Any answers, and the proof, model or saturated set.
pub fn write_evidence(
    out: &mut dyn Write,
    name: &str,
    problem: &Problem,
    outcome: &Outcome,
    format: ProofFormat,
) -> io::Result<()> {
    if let Some(answers) = outcome.proof.as_ref().and_then(|it| it.answers()) {
        writeln!(out, "% SZS answers Tuple {answers} for {name}")?;
    }
    let mut block = |kind, body: &dyn Display| {
        write!(
            out,
            "% SZS output start {kind} for {name}\n{body}% SZS output end {kind} for {name}\n"
        )
    };
    match (&outcome.proof, &outcome.model, &outcome.saturation, format) {
        (Some(proof), .., ProofFormat::Tstp) => block("Proof", &proof.tstp()),
        (Some(proof), .., ProofFormat::Core) => block("Proof", &proof.core()),
        (Some(proof), .., ProofFormat::Text) => block("Proof", &proof.text()),
        (Some(proof), .., ProofFormat::Dot) => block("Proof", &proof.argument().dot()),
        (_, Some(model), _, ProofFormat::Tstp | ProofFormat::Core) => {
            block("FiniteModel", &model.tptp())
        }
        (_, Some(model), _, ProofFormat::Text) => block("FiniteModel", &model.text()),
        (_, Some(model), _, ProofFormat::Dot) => block("FiniteModel", &model.tables().dot()),
        (.., Some(clauses), ProofFormat::Tstp) => {
            block("Saturation", &clause_form(problem, clauses))
        }
        _ => Ok(()),
    }
}

/// Each line is a comment, which starts with `mark`.
pub fn write_statistics(
    out: &mut dyn Write,
    mark: char,
    outcome: &Outcome,
    seconds: f64,
) -> io::Result<()> {
    for (key, value) in outcome.statistics.entries() {
        writeln!(out, "{mark} {key}: {value}")?;
    }
    writeln!(out, "{mark} seconds: {seconds:.6}")
}
