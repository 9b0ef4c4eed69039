//! Guards the prover's strength: small problems at a fixed step limit, against a record of the work
//! that each took. `LAZYCOP_RECORD=1 cargo test --test strength` writes the record anew.

use std::fs;
use std::path::Path;

use lazycop::{Guidance, Options, Status};

const STRATEGIES: [&str; 4] = ["portfolio", "ground", "lazy", "saturate"];
const STEP_LIMIT: u64 = 20_000;
/// How far the geometric mean of a strategy's work may rise above the record.
const TOLERANCE: f64 = 1.3;

/// The work that it takes to prove the problem within the limit.
fn work(problem: &Path, strategy: &str) -> Option<u64> {
    let mut options = Options::default();
    options.strategy = (strategy != "portfolio").then(|| strategy.parse().unwrap());
    (options.step_limit, options.guidance) = (Some(STEP_LIMIT), Guidance::Off);
    let outcome = lazycop::prove(&lazycop::read_file(problem, &[]).unwrap(), &options).unwrap();
    let entries = outcome.statistics.entries();
    let (_, work) = entries.iter().find(|(key, _)| key == "work").unwrap();
    (outcome.status == Status::Theorem).then(|| work.parse().unwrap())
}

#[test]
fn each_strategy_proves_what_it_did_with_little_more_work() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/strength");
    let record = fs::read_to_string(folder.join("record.tsv")).unwrap();
    let mut rows: Vec<Vec<String>> =
        record.lines().map(|line| line.split('\t').map(String::from).collect()).collect();
    assert!(rows.len() > 30 && rows[0][1..] == STRATEGIES);
    if std::env::var_os("LAZYCOP_RECORD").is_some() {
        for row in &mut rows[1..] {
            let spell =
                |it| work(&folder.join(&row[0]), it).map_or("-".into(), |it| it.to_string());
            *row = [row[0].clone()].into_iter().chain(STRATEGIES.map(spell)).collect();
        }
        let text: String = rows.iter().map(|row| row.join("\t") + "\n").collect();
        fs::write(folder.join("record.tsv"), text).unwrap();
    }
    for (column, strategy) in (1..).zip(STRATEGIES) {
        let growth = |row: &Vec<String>| {
            let recorded: f64 = row[column].parse().ok()?;
            let work = work(&folder.join(&row[0]), strategy);
            let work = work.unwrap_or_else(|| panic!("{strategy} no longer proves {}", row[0]));
            Some((work as f64 / recorded).ln())
        };
        let growths: Vec<_> = rows[1..].iter().filter_map(growth).collect();
        let mean = (growths.iter().sum::<f64>() / growths.len() as f64).exp();
        assert!(mean <= TOLERANCE, "{strategy} takes {mean:.2} times the recorded work");
    }
}
