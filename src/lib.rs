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

mod clausify;
mod cli;
mod ground;
mod groups;
mod guidance;
mod input;
mod logic;
mod portfolio;
mod prepare;
mod proof;
mod prover;
mod search;
mod stack;
mod status;
mod tableau;
#[cfg(test)]
mod testing;

pub use guidance::Guidance;
pub use input::{InputError, read_bytes, read_file};
pub use logic::Problem;
pub use portfolio::{Strategy, StrategyError};
pub use proof::Proof;
pub use prover::{Options, Outcome, ProveError, Statistics, prove};
pub use status::Status;

/// What the binary and the benchmarks need. Not part of the supported interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::{GuardedAllocator, run_command_line};
    pub use crate::guidance::{Graph, Lesson, Model, Network, Task, Weights};
}
