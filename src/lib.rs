//! A theorem prover for first-order logic with equality.

mod clausify;

mod cli;

mod guidance;

mod input;

mod logic;

mod prover;

mod search;

mod stack;

mod tableau;

#[cfg(test)]
mod testing;

mod status;

mod proof;

/// What the binary and the benchmarks need. Not part of the supported interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::{GuardedAllocator, run_command_line};
    pub use crate::guidance::examples;
    pub use crate::guidance::graph::Graph;
    pub use crate::guidance::network::{Network, Weights};
}
