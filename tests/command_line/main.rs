//! The binary, run as its users run it.

mod batch;
mod cases;
mod differential;
#[cfg(target_os = "linux")]
mod gpu;
mod growth;
mod hammers;
mod harnesses;
mod integrate;
mod learning;
mod limits;
mod meaning;
mod models;
mod proving;
mod reading;
mod scheduling;
mod smtlib;
mod subcommands;
mod support;
mod terminal;
mod warnings;
