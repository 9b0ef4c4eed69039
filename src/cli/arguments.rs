//! The options and subcommands. Their doc comments are the text of `--help`.

use std::env;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::shard::Shard;
use crate::logic::Problem;
use crate::neural::Task;
use crate::portfolio::Strategy;
use crate::prover::is_smtlib;

/// It fits a screen of 24 lines.
const HELP: &str = "\
Examples:
  lazycop --proof text problem.p              prove or refute, readably
  lazycop -t 10 problem.p > problem.proof     the same in TSTP, within 10 s
  lazycop check problem.p problem.proof       verify a saved proof or model
  lazycop batch problems/ --results out.jsonl try many problems
  lazycop integrate why3 ~/lazycop-why3       set up a hammer or a harness

{usage-heading} lazycop [OPTIONS] [PROBLEM]   prove a TPTP or SMT-LIB file, or stdin
       lazycop <COMMAND>             see lazycop <COMMAND> --help

Commands: check, clausify, advise, strategies, batch, integrate, generate

  -t, --time-limit <SECONDS>  Wall-clock limit; 0 for none [default: 60]
  -m, --memory-limit <MIB>    Memory limit; 0 for none [default: half of RAM]
      --proof <FORMAT>        tstp (default), text, dot, core or none
      --answers <N>           Seek so many answers to a question
      --input <LANGUAGE>      tptp or smtlib [default: smtlib for *.smt2]
      --include-dir <DIR>     Look for includes here, before $TPTP
      --cores <N>             The most search threads [default: one a core]
      --strategy <SPEC>       Run one strategy, such as \"lazy\"
      --statistics            Print \"% key: value\" lines about the search
      --help-all              List every command and option
";
pub const FULL_HELP: &str = "{about}\n\n{subcommands}\n\n{options}\n";

/// A theorem prover for first-order and higher-order logic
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
    /// List every command and option
    #[arg(long)]
    pub help_all: bool,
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
    /// Print a problem with its most promising premises
    Advise {
        /// The problem; "-" is standard input
        #[arg(default_value = "-")]
        problem: PathBuf,
        /// How many premises to keep
        #[arg(long, value_name = "N", default_value = "128")]
        top: usize,
        #[command(flatten)]
        common: Common,
    },
    /// List the strategies of the portfolio
    Strategies {
        /// Those for problems beyond TF0
        #[arg(long)]
        higher_order: bool,
    },
    /// Try many problems, each in its own process
    Batch(Box<Batch>),
    /// Write the files that a hammer or a harness needs to call lazycop
    Integrate {
        /// Who is to call it
        caller: Caller,
        /// Where the files go
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
        /// For isabelle, the prover whose place lazycop takes [default: iprover]
        #[arg(long, value_name = "PROVER")]
        slot: Option<Slot>,
    },
    /// Print the man page, completions or the weights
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
    /// Of several conjectures, prove any one, as E does
    #[arg(long)]
    pub any_conjecture: bool,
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
    /// tstp (default), text, dot, core or none (in batch)
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    pub proof: Option<ProofFormat>,
    /// Seek so many answers to a question
    #[arg(long, value_name = "N")]
    pub answers: Option<NonZeroUsize>,
    /// Print "% key: value" lines about the search
    #[arg(long)]
    pub statistics: bool,
    /// Save a proof's training examples under DIR
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub examples: Option<PathBuf>,
    /// The networks that get examples [default: all]
    #[arg(long, value_name = "NETWORKS", value_delimiter = ',', value_parser = task)]
    #[arg(requires = "examples")]
    pub teach: Vec<Task>,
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
    Text,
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

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Slot {
    #[default]
    Iprover,
    Vampire,
    E,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
    Weights,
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

    /// The problem as these options mean it.
    pub fn interpret(&self, mut problem: Problem) -> Problem {
        if self.any_conjecture {
            problem.weaken_to_any_conjecture();
        }
        problem
    }

    pub fn time_limit(&self) -> Option<Duration> {
        Some(self.time_limit).filter(|limit| !limit.is_zero())
    }
}

fn task(text: &str) -> Result<Task, String> {
    let found = Task::ALL.into_iter().find(|it| it.name() == text);
    found.ok_or_else(|| format!("expected some of {}", Task::ALL.map(Task::name).join(",")))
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
