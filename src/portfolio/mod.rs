//! Strategies, and the workers that run them in turns until one succeeds.

mod attempt;
mod engine;
mod parameter;
mod run;
mod schedule;
mod strategy;
#[cfg(test)]
mod tests;
mod workbench;

pub use run::{Finding, Limits, Verdict, run};
pub use schedule::Schedule;
pub use strategy::{Strategy, StrategyError};
pub use workbench::{Material, Setting, Workbench};
