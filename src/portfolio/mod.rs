//! Strategies, and the workers that run them in turns until one succeeds.

mod agenda;
mod attempt;
mod board;
mod engine;
mod parameter;
mod predictor;
mod room;
mod run;
mod schedule;
mod strategy;
#[cfg(test)]
mod tests;
mod trace;
mod workbench;

pub use board::{Account, Effort};
pub use run::{Finding, Limits, Report, Verdict, run};
pub use schedule::{Mode, Schedule};
pub use strategy::{Strategy, StrategyError};
pub use trace::{Ending, Trace};
pub use workbench::{Material, Setting, Workbench};
