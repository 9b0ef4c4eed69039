//! The options and subcommands. Their doc comments are the text of `--help`.

use std::env;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::shard::Shard;
use crate::portfolio::Strategy;
use crate::prover::is_smtlib;

const HELP: &str = "\
{about}
{usage-heading} lazycop [OPTIONS] [PROBLEM]   prove a TPTP or SMT-LIB file, or stdin
       lazycop <COMMAND>             see lazycop <COMMAND> --help

{subcommands}

{options}

Examples:
  lazycop -t 10 problem.p > problem.proof
  lazycop check problem.p problem.proof
  lazycop batch problems/ -t 10 --results results.jsonl
  lazycop integrate why3 ~/lazycop-why3
";

/// A theorem prover for first-order logic with equality
#[derive(Parser)]
#[command(name = "lazycop", version, args_conflicts_with_subcommands = true)]
#[command(args_override_self = true, disable_help_subcommand = true)]
#[command(help_template = HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A TPTP problem or an SMT-LIB script; "-" is standard input
    #[arg(default_value = "-")]
    pub problem: PathBuf,
    #[command(flatten)]
    pub proving: Proving,
}

#[derive(Subcommand)]
pub enum Command {
    /// Verify a saved proof or model
    Check {
        /// The problem
        problem: PathBuf,
        /// What lazycop printed for it; "-" is standard input
        proof: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// Print a problem's clause form
    Clausify {
        /// The problem; "-" is standard input
        #[arg(default_value = "-")]
        problem: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// List the strategies of the portfolio
    Strategies,
    /// Try many problems, each in its own process
    Batch(Box<Batch>),
    /// Write the files that a hammer or a harness needs to call lazycop
    Integrate {
        /// Who is to call it
        caller: Caller,
        /// Where the files go
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Print the man page, or a shell's completions
    Generate {
        /// Which to print
        document: Document,
    },
}

#[derive(Args)]
pub struct Batch {
    /// Lists of paths, directories, or problems (*.p, *.tptp, *.smt2)
    #[arg(required = true, value_name = "LIST|DIR")]
    pub sources: Vec<PathBuf>,
    /// Problems to run at once [default: one a core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Try only the Ith of every N problems
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Append results here, and skip those it has
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    #[command(flatten)]
    pub proving: Proving,
}

#[derive(Args)]
pub struct Common {
    /// Wall-clock limit; 0 for none
    #[arg(short, long, value_name = "SECONDS", default_value = "60")]
    #[arg(value_parser = seconds, allow_negative_numbers = true)]
    pub time_limit: Duration,
    /// Memory limit; 0 for none [default: half of RAM]
    #[arg(short, long, value_name = "MIB", allow_negative_numbers = true)]
    pub memory_limit: Option<usize>,
    /// Look for includes here, before $TPTP
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub include_dir: Vec<PathBuf>,
    /// tptp or smtlib [default: smtlib for *.smt2]
    #[arg(long, value_name = "LANGUAGE", hide_possible_values = true)]
    pub input: Option<Language>,
}

#[derive(Args)]
pub struct Proving {
    #[command(flatten)]
    pub common: Common,
    /// Stop after this many search steps
    #[arg(long, value_name = "N")]
    pub step_limit: Option<u64>,
    /// The most search threads [default: one a core]
    #[arg(long, value_name = "N")]
    pub cores: Option<NonZeroUsize>,
    /// Run one strategy, such as "lazy"
    #[arg(long, value_name = "SPEC")]
    pub strategy: Option<Strategy>,
    /// predicted (default), round-robin or sequential
    #[arg(long, value_name = "MODE", hide_possible_values = true)]
    pub schedule: Option<ScheduleMode>,
    /// Vary the random choices
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// For the network: auto (default), cuda, cpu or off
    #[arg(long, value_name = "BACKEND", default_value = "auto")]
    #[arg(hide_possible_values = true, hide_default_value = true)]
    pub guidance: Backend,
    /// Use these networks, not the built-in ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// tstp (default), core, dot or none (batch default)
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    pub proof: Option<ProofFormat>,
    /// Print "% key: value" lines about the search
    #[arg(long)]
    pub statistics: bool,
    /// Save a proof's training examples under DIR
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub examples: Option<PathBuf>,
    /// Save each strategy's trace and outcome under DIR
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub traces: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    Tptp,
    Smtlib,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ScheduleMode {
    #[default]
    Predicted,
    RoundRobin,
    Sequential,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Backend {
    Auto,
    Cuda,
    Cpu,
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ProofFormat {
    Tstp,
    Core,
    Dot,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Caller {
    Why3,
    Coqhammer,
    Isabelle,
    Starexec,
    Benchexec,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Common {
    /// Where includes are sought, after the including file's folder.
    pub fn include_dirs(&self) -> Vec<PathBuf> {
        let library = env::var_os("TPTP").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        self.include_dir.iter().cloned().chain(library).collect()
    }

    pub fn is_smtlib(&self, problem: &Path) -> bool {
        self.input.map_or_else(|| is_smtlib(problem), |language| language == Language::Smtlib)
    }

    pub fn time_limit(&self) -> Option<Duration> {
        Some(self.time_limit).filter(|limit| !limit.is_zero())
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    // Small enough for every clock and timer, and as good as no limit.
    const LONGEST: f64 = 1e8;
    match text.parse::<f64>() {
        Ok(0.0) => Ok(Duration::ZERO),
        Ok(seconds) if seconds > 0.0 => Ok(Duration::from_secs_f64(seconds.clamp(1e-9, LONGEST))),
        _ => Err("expected a number of seconds, such as 10 or 0.5"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_zero_means_no_time_limit() {
        assert_eq!(seconds("0"), Ok(Duration::ZERO));
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(seconds("1e-30"), Ok(Duration::from_nanos(1)));
        assert_eq!(seconds("1e30"), Ok(Duration::from_secs(100_000_000)));
        for bad in ["-1", "NaN", "", "1s"] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }
}
