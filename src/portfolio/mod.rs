//! Strategies, and the workers that run them in slices until one succeeds.

mod attempt;
mod exchange;
mod memory;
mod run;
mod schedule;
mod scheduler;
mod state;
mod strategy;
#[cfg(test)]
mod tests;
mod trace;

pub use run::{Finding, Found, Refusal, Settings, Verdict, run};
pub use schedule::{Mode, Schedule};
pub use state::{Effort, Totals};
pub use strategy::{Strategy, StrategyError};
pub use trace::{Ending, Trace};
