//! A theorem prover for first-order logic with equality.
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

mod check;
mod cli;
mod derive;
mod engine;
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

pub use logic::{Problem, Status};
pub use neural::Guidance;
pub use portfolio::{Strategy, StrategyError};
pub use prover::{
    Model, Options, Outcome, Proof, ProveError, Statistics, prove, read_bytes, read_file,
};
pub use syntax::InputError;

/// What the binary and the benchmarks need. Not part of the supported interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::{GuardedAllocator, run_command_line};
    pub use crate::neural::{Examples, Graph, Network, Networks, Task, Weights};

    /// The SAT solver.
    pub mod sat {
        pub use crate::sat::*;
    }
}
