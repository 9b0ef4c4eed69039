//! A theorem prover for first-order and higher-order logic.
//!
//! ```
//! let text = "fof(rule, axiom, ! [X] : (man(X) => mortal(X))).
//!             fof(fact, axiom, man(socrates)).
//!             fof(goal, conjecture, mortal(socrates)).";
//! let problem = lazycop::read_bytes("socrates.p", text.as_bytes(), &[])?;
//!
//! let mut options = lazycop::Options::default();
//! options.step_limit = Some(100_000);
//! let outcome = lazycop::prove(&problem, &options)?;
//!
//! assert_eq!(outcome.status, lazycop::Status::Theorem);
//! println!("{}", outcome.proof.expect("a theorem has a proof").tstp());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A problem can also be built without text. Its proof is a list of steps, and its model can be queried.
//!
//! ```
//! use lazycop::{Formula, Options, Problem, Term, prove};
//!
//! let [x, y] = ["X", "Y"].map(Term::variable);
//! let likes = |who: &Term, whom: &Term| Formula::atom("likes", [who.clone(), whom.clone()]);
//! let premise = Problem::builder().axiom("vanity", likes(&x, &x));
//!
//! let theorem = premise.clone().conjecture("liked", Formula::exists("Y", likes(&y, &x)));
//! let proof = prove(&theorem.build()?, &Options::default())?.proof.expect("it is a theorem");
//! for step in proof.steps() {
//!     println!("{}: {}, from {:?}", step.name, step.statement, step.premises);
//! }
//!
//! let error = premise.conjecture("mutual", likes(&x, &y).implies(likes(&y, &x)));
//! let model = prove(&error.build()?, &Options::default())?.model.expect("it is false");
//! assert_eq!(model.false_conjectures(), ["mutual"]);
//! assert!(model.elements("$i").iter().all(|it| model.value("likes", &[it, it]) == Some("true")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod cli;
mod derive;
mod engine;
mod explain;
mod groups;
mod logic;
mod neural;
mod portfolio;
mod preprocess;
mod prover;
mod sat;
mod smt;
mod syntax;
mod term;
#[cfg(test)]
mod testing;
mod translate;

pub use explain::Step;
pub use logic::{Problem, Status};
pub use neural::{Guidance, Networks, WeightsError};
pub use portfolio::{Strategy, StrategyError};
pub use prover::{
    Builder, Formula, Model, Options, Outcome, Proof, ProveError, Statistics, Term, prove,
    read_bytes, read_file,
};
pub use syntax::InputError;

/// What the binary and the benchmarks need. Not part of the supported interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::{GuardedAllocator, run_command_line};
    pub use crate::neural::{
        Candidate, Evaluator, Examples, Graph, Head, Network, Scorer, Slot, Survey, Task, Weights,
    };

    /// The SAT solver.
    pub mod sat {
        pub use crate::sat::*;
    }
}
