//! The command line: the only part of the crate that prints or exits.

mod allocator;
mod arguments;
mod batch;
mod commands;
mod examples;
mod files;
mod generate;
mod includes;
mod integrate;
mod memory;
mod output;
mod progress;
mod report;
mod run;
mod session;
mod shard;
mod terminal;
mod traces;
mod warnings;
mod watchdog;

use std::io::{self, IsTerminal};

use clap::builder::StyledStr;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};

pub use allocator::GuardedAllocator;
use arguments::{Arguments, Command, FULL_HELP};
use report::{Exit, Failure};

use crate::logic::Status;

/// Does what the process's arguments ask, then ends the process.
pub fn run_command_line() -> ! {
    report::exit_after(dispatch)
}

fn dispatch() -> Result<Exit, Failure> {
    warnings::start_log();
    if std::env::args_os().len() <= 1 && io::stdin().is_terminal() {
        print_help(&Arguments::command().render_help())?;
        return Ok(Exit::Refused);
    }
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            return Err(Failure::new(Status::UsageError, misuse(&error)));
        }
        Err(help_or_version) => {
            print_help(&help_or_version.render())?;
            return Ok(Exit::Success);
        }
    };
    if arguments.help_all {
        print_help(&Arguments::command().help_template(FULL_HELP).render_help())?;
        return Ok(Exit::Success);
    }
    warnings::about(&arguments);
    match &arguments.command {
        None if is_session(&arguments) => session::run(&arguments.problem, &arguments.proving),
        None => commands::prove(&arguments.problem, &arguments.proving),
        Some(Command::Check { problem, proof, common }) => commands::check(problem, proof, common),
        Some(Command::Clausify { problem, common }) => commands::clausify(problem, common),
        Some(Command::Advise { problem, top, common }) => commands::advise(problem, *top, common),
        Some(Command::Strategies { higher_order }) => commands::strategies(*higher_order),
        Some(Command::Batch(batch)) => batch::run(batch),
        Some(Command::Integrate { caller, folder, slot }) => integrate::run(*caller, *slot, folder),
        Some(Command::Generate { document }) => generate::run(*document),
    }
}

/// A batch's child gives an SZS status whatever the language.
fn is_session(arguments: &Arguments) -> bool {
    arguments.proving.common.is_smtlib(&arguments.problem) && !includes::is_in_batch()
}

fn misuse(error: &clap::Error) -> String {
    match (error.kind(), error.get(ContextKind::InvalidSubcommand)) {
        // Clap takes a second problem for a subcommand, and would call it one.
        (ErrorKind::ArgumentConflict, Some(word)) => format!(
            "unexpected `{word}`: a command comes before its options, and only `lazycop batch` \
             takes several problems"
        ),
        _ => error.to_string().trim_start_matches("error: ").trim_end().into(),
    }
}

fn print_help(text: &StyledStr) -> Result<(), Failure> {
    if terminal::takes_colour(&io::stdout()) {
        report::print(|out| write!(out, "{}", text.ansi()))
    } else {
        report::print(|out| write!(out, "{text}"))
    }
}
