//! The commands that ask about the last verdict, or about lazycop.

use std::time::Instant;

use super::Session;
use crate::logic::{Cancel, Source, Status};
use crate::prover::{Model, Proof};
use crate::syntax::smtlib::{Query, string_literal};

/// The response, or what is wrong with the query.
type Response = Result<String, String>;

impl Session<'_> {
    pub(super) fn query(&self, query: Query) -> Response {
        let list = |items: Vec<&str>| format!("({})", items.join(" "));
        match query {
            Query::Info(keyword) => self.info(&keyword),
            Query::Model => Ok(self.script.model(self.model()?.interpretation()).to_string()),
            Query::Values(terms, source) => self.values(&terms, &source),
            Query::UnsatCore => Ok(list(self.script.labels(self.proof()?.inputs().into_iter()))),
            Query::UnsatAssumptions => {
                Ok(list(self.script.assumptions(self.proof()?.inputs().into_iter())))
            }
        }
    }

    fn model(&self) -> Result<&Model, &'static str> {
        let model = self.last.as_ref().and_then(|outcome| outcome.model.as_ref());
        model.ok_or("there is a model only just after `sat`")
    }

    fn proof(&self) -> Result<&Proof, &'static str> {
        let proof = self.last.as_ref().and_then(|outcome| outcome.proof.as_ref());
        proof.ok_or("there is a core only just after `unsat`")
    }

    fn values(&self, terms: &[String], source: &Source) -> Response {
        let deadline = self.clock.deadline_from(Instant::now());
        let cancel = Cancel::default().or_at(deadline);
        let (model, values) = self.model()?.evaluate(source, &cancel)?;
        let pairs = terms.iter().zip(&source.assertions).zip(values).map(|((term, it), value)| {
            let sort = source[it.expression].result;
            let numbers = sort.and_then(|sort| source.signature.numbers(sort));
            format!("({term} {})", self.script.value(&model, (sort, numbers), value))
        });
        Ok(format!("({})", Vec::from_iter(pairs).join(" ")))
    }

    fn info(&self, keyword: &str) -> Response {
        let value = match keyword {
            ":name" => string_literal("lazycop"),
            ":version" => string_literal(env!("CARGO_PKG_VERSION")),
            ":authors" => string_literal("The lazycop developers"),
            ":error-behavior" => "immediate-exit".into(),
            ":assertion-stack-levels" => self.script.levels().to_string(),
            ":reason-unknown" => match self.last.as_ref().map(|outcome| outcome.status) {
                Some(Status::Timeout) => "timeout".into(),
                Some(Status::MemoryOut) => "memout".into(),
                Some(Status::ResourceOut) => "resourceout".into(),
                Some(Status::GaveUp) => "incomplete".into(),
                _ => return Err("there is a reason only just after `unknown`".into()),
            },
            ":all-statistics" => {
                let entries = self.last.iter().flat_map(|outcome| outcome.statistics.entries());
                let attributes = entries.map(|(key, value)| {
                    let (key, value) = (key.replace(' ', "-"), value.to_string());
                    let is_number = value.parse::<f64>().is_ok();
                    format!(":{key} {}", if is_number { value } else { string_literal(&value) })
                });
                return Ok(format!("({})", Vec::from_iter(attributes).join(" ")));
            }
            _ => return Ok("unsupported".into()),
        };
        Ok(format!("({keyword} {value})"))
    }
}
