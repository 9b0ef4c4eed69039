//! The engines, behind one trait. A new one needs its folder, its entry here, and a line in the
//! portfolio's pool.

mod assignments;
mod features;
mod finite_model;
mod instantiation;
mod lazy;
pub mod lemmas;
mod options;
mod saturation;
mod share;
mod tableau;

use std::sync::Arc;

pub use features::{Counters, Features};
pub use options::{EngineOptions, Parameter};
pub use share::Share;
pub use tableau::tableau_examples;

use crate::derive::Refutation;
use crate::logic::{Cancel, ClauseSet, Interpretation};
use crate::neural::{Embeddings, Evaluator, Examples, Task};
use crate::preprocess::{Offer, Prepared};

options::engines! {
    Lazy(lazy::Lazy),
    Depth(tableau::Depth),
    Ground(instantiation::Ground),
    Model(finite_model::FiniteModel),
    Saturate(saturation::Saturate),
}

/// A search that keeps its own state, so that its caller decides when to pause or stop.
pub trait Engine: Send {
    /// Takes at least one step and at most `steps`, and returns within a few milliseconds.
    fn advance(&mut self, steps: u64) -> Progress;

    fn counters(&self) -> Counters;

    fn features(&self) -> Features;

    /// After [`Reason::OutOfMemory`], gives up some state. Returns whether it can then go on.
    fn shrink(&mut self) -> bool {
        false
    }

    /// What it has learned that other searches may use.
    fn offer(&self) -> Option<Offer> {
        None
    }

    /// Goes on with clauses that [extend](Prepared::with_offers) its own. Returns whether it can.
    fn absorb(&mut self, _: &Arc<Prepared>) -> bool {
        false
    }

    /// After [`Progress::Saturated`], the clauses that it has saturated, if it works that way.
    fn saturated_set(&self) -> Option<ClauseSet> {
        None
    }

    /// After a refutation, the training examples that it makes.
    fn examples(&self) -> Vec<(Task, Examples)> {
        Vec::new()
    }
}

pub enum Progress {
    Paused,
    Refuted(Box<Refutation>),
    /// A model of the clauses.
    Model(Interpretation),
    /// Its share of a complete search holds no refutation.
    Saturated,
    GaveUp(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It has nothing left to try, which shows nothing.
    Incomplete,
    OutOfMemory,
}

/// What an engine is given.
#[derive(Clone)]
pub struct Context {
    pub prepared: Arc<Prepared>,
    pub max_bytes: usize,
    pub seed: u64,
    pub share: Share,
    /// None if guidance is off.
    pub evaluator: Option<Arc<Evaluator>>,
    /// For the passes that take longer than a step. It is also set when memory is short.
    pub cancel: Cancel,
}

impl Context {
    fn embeddings(&self, task: Task) -> Option<Arc<Embeddings>> {
        self.prepared.embeddings(task, self.evaluator.as_ref()?, &self.cancel)
    }
}
