//! The rate of the best-first search, alone and with the network beside it.
//!
//! `cargo bench --bench search -- [PROBLEM...]`. Includes are looked for under `$TPTP`.

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use lazycop::internals::GuardedAllocator;
use lazycop::{Guidance, Options, Problem};

/// The binary's own, since the tree's growth is part of the cost.
#[global_allocator]
static ALLOCATOR: GuardedAllocator = GuardedAllocator;

const DURATION: Duration = Duration::from_secs(10);
const RUNS: usize = 5;
const GUIDANCES: [Guidance; 2] = [Guidance::Off, Guidance::Cpu];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let mut paths: Vec<PathBuf> = arguments.map(PathBuf::from).collect();
    paths.push("benches/problems/ring.p".into());
    let library = Vec::from_iter(std::env::var_os("TPTP").map(PathBuf::from));

    println!("problem      guidance  expansions/s  children/s  evaluations/s  bytes/node");
    for path in paths {
        let problem = lazycop::read_file(&path, &library)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        // In turns, since a shared machine's speed drifts.
        let mut runs = GUIDANCES.map(|_| Vec::new());
        for _ in 0..RUNS {
            for (runs, guidance) in runs.iter_mut().zip(GUIDANCES) {
                runs.push(search(&problem, guidance)?);
            }
        }
        for (runs, guidance) in runs.iter().zip(GUIDANCES) {
            let median = |key: &str, by: &str| {
                let mut ratios: Vec<f64> = runs.iter().map(|run| run[key] / run[by]).collect();
                ratios.sort_by(f64::total_cmp);
                ratios[RUNS / 2]
            };
            println!(
                "{name:12} {:9} {:12.0} {:11.0} {:14.0} {:11.1}",
                format!("{guidance:?}"),
                median("expansions", "search seconds"),
                median("children", "search seconds"),
                median("evaluations", "search seconds"),
                median("search bytes", "children"),
            );
        }
    }
    Ok(())
}

fn search(problem: &Problem, guidance: Guidance) -> Result<HashMap<String, f64>, Box<dyn Error>> {
    let mut options = Options::default();
    options.strategy = Some("lazy".parse()?);
    options.guidance = guidance;
    options.deadline = Some(Instant::now() + DURATION);
    let entries = lazycop::prove(problem, &options)?.statistics.entries().into_iter();
    Ok(entries.filter_map(|(key, value)| Some((key, value.parse().ok()?))).collect())
}
