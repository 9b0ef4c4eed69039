//! `lazycop generate`: the man page and the shells' completions, from the options; and the
//! built-in weights, for training to start from.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::{Arguments, Document};
use super::report::{self, Exit, Failure};
use crate::neural::Networks;

/// The sections that the options do not give.
const REST_OF_PAGE: &str = include_str!("manual.roff");

pub fn run(document: Document) -> Result<Exit, Failure> {
    report::waive_status();
    report::print(|out| match document {
        Document::Man => man_page(out),
        Document::Bash => completions(Shell::Bash, out),
        Document::Zsh => completions(Shell::Zsh, out),
        Document::Fish => completions(Shell::Fish, out),
        Document::Weights => out.write_all(Networks::BUILT_IN_FILE),
    })?;
    Ok(Exit::Success)
}

fn completions(shell: Shell, out: &mut dyn Write) -> io::Result<()> {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "lazycop", &mut script);
    out.write_all(&script)
}

/// One page, with a section for each subcommand.
fn man_page(out: &mut dyn Write) -> io::Result<()> {
    let mut command = Arguments::command();
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    writeln!(out, ".SH SYNOPSIS\n.B lazycop\n[OPTIONS] [PROBLEM]\n.br\n.B lazycop\nCOMMAND ...")?;
    page.render_options_section(out)?;
    command.get_subcommands().try_for_each(|it| subcommand_section(it.clone(), out))?;
    out.write_all(REST_OF_PAGE.as_bytes())
}

fn subcommand_section(command: Command, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, ".SH \"LAZYCOP {}\"", command.get_name().to_uppercase())?;
    let (page, mut text) = (Man::new(command), Vec::new());
    page.render_synopsis_section(&mut text)?;
    page.render_description_section(&mut text)?;
    page.render_options_section(&mut text)?;
    // Their headings become paragraph breaks.
    String::from_utf8_lossy(&text).lines().try_for_each(|line| {
        writeln!(out, "{}", if line.starts_with(".SH") { ".sp" } else { line })
    })
}
