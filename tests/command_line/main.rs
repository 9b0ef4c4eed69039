//! The binary, run as its users run it.

mod batch;
mod cases;
mod limits;
mod proving;
mod subcommands;
mod support;
