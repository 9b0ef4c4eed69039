//! The options and subcommands. Their doc comments are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::portfolio::Strategy;

/// A theorem prover for first-order logic with equality
#[derive(Parser)]
#[command(name = "lazycop", version, args_conflicts_with_subcommands = true)]
#[command(args_override_self = true, disable_help_subcommand = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A TPTP problem in FOF, CNF or TF0; "-" is standard input
    #[arg(default_value = "-")]
    pub problem: PathBuf,
    #[command(flatten)]
    pub proving: Proving,
}

#[derive(Subcommand)]
pub enum Command {
    /// Verify a saved proof
    Check {
        /// The TPTP problem
        problem: PathBuf,
        /// What lazycop printed for it; "-" is standard input
        proof: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// Print a problem's clause form
    Clausify {
        /// The TPTP problem; "-" is standard input
        #[arg(default_value = "-")]
        problem: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// List the strategies of the portfolio
    Strategies,
    /// Try many problems, each in its own process
    Batch(Box<Batch>),
}

#[derive(Args)]
pub struct Batch {
    /// Lists with one path a line, directories, or problems (*.p, *.tptp)
    #[arg(required = true, value_name = "LIST|DIR")]
    pub sources: Vec<PathBuf>,
    /// Problems to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Append one JSON line a result, and skip the problems that the file already has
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
    /// Memory limit; 0 for none [default: half of what the machine or its cgroup has]
    #[arg(short, long, value_name = "MIB", allow_negative_numbers = true)]
    pub memory_limit: Option<usize>,
    /// Look for includes here, before $TPTP; may be repeated
    #[arg(long, value_name = "DIR")]
    pub include_dir: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Proving {
    #[command(flatten)]
    pub common: Common,
    /// Stop after this many search steps
    #[arg(long, value_name = "N")]
    pub step_limit: Option<u64>,
    /// The most search threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub cores: Option<NonZeroUsize>,
    /// Run one strategy, such as "lazy": best-first lazy paramodulation [default: the portfolio]
    #[arg(long, value_name = "NAME|SPEC")]
    pub strategy: Option<Strategy>,
    /// How the portfolio shares its time
    #[arg(long, value_name = "MODE", default_value = "predicted")]
    pub schedule: ScheduleMode,
    /// Vary the random choices
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// Where the network runs
    #[arg(long, value_name = "BACKEND", default_value = "auto")]
    pub guidance: Backend,
    /// Networks to use in place of the compiled-in ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// How to print a proof [default: tstp; in a batch, none]
    #[arg(long, value_name = "FORMAT")]
    pub proof: Option<ProofFormat>,
    /// Print "% key: value" lines about the search
    #[arg(long)]
    pub statistics: bool,
    /// Save a proof's training examples under DIR
    #[arg(long, value_name = "DIR")]
    pub examples: Option<PathBuf>,
    /// Save each strategy's trace and outcome under DIR
    #[arg(long, value_name = "DIR")]
    pub traces: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ScheduleMode {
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

impl Common {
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
