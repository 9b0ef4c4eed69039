//! The rate of the best-first search, alone and with the network beside it.
//!
//! `cargo bench --bench search -- [PROBLEM...]`. Includes are looked for under `$TPTP`.

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use lazycop::{Guidance, Options, Problem};

const DURATION: Duration = Duration::from_secs(10);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let mut paths: Vec<PathBuf> = arguments.map(PathBuf::from).collect();
    paths.push("benches/problems/ring.p".into());
    let library = Vec::from_iter(std::env::var_os("TPTP").map(PathBuf::from));

    println!("problem      guidance  expansions/s  children/s  evaluations/s  bytes/node");
    for path in paths {
        let problem = lazycop::read_file(&path, &library)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        for guidance in [Guidance::Off, Guidance::Cpu] {
            let figures = search(&problem, guidance)?;
            let rate = |key: &str| figures[key] / figures["search seconds"];
            println!(
                "{name:12} {:9} {:12.0} {:11.0} {:14.0} {:11.1}",
                format!("{guidance:?}"),
                rate("expansions"),
                rate("children"),
                rate("evaluations"),
                figures["search bytes"] / figures["children"],
            );
        }
    }
    Ok(())
}

fn search(
    problem: &Problem,
    guidance: Guidance,
) -> Result<HashMap<&'static str, f64>, Box<dyn Error>> {
    let mut options = Options::default();
    options.strategy = Some("lazy".parse()?);
    options.guidance = guidance;
    options.deadline = Some(Instant::now() + DURATION);
    let entries = lazycop::prove(problem, &options)?.statistics.entries().into_iter();
    Ok(entries.filter_map(|(key, value)| Some((key, value.parse().ok()?))).collect())
}
