//! Whole runs of the binary: start-up, promptness at the time limit, growth with the size of the
//! input, and reading speed beside E.
//!
//! `cargo bench --bench process -- [PROBLEM...]`. The problems, if any, are clausified by both
//! provers, which needs `eprover`. Memory is measured by GNU `time`.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

const LAZYCOP: &str = env!("CARGO_BIN_EXE_lazycop");

fn main() -> io::Result<()> {
    let start_up = median(201, || seconds(LAZYCOP, &["examples/socrates.p"]))?;
    println!("start to exit on an easy problem: {:.2} ms", 1e3 * start_up);
    println!("status after a 5 s limit: {:+.1} ms", 1e3 * lateness(5.0)?);
    growth()?;
    let problems: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    if !problems.is_empty() {
        beside_e(&problems)?;
    }
    Ok(())
}

fn median(runs: usize, measure: impl FnMut() -> io::Result<f64>) -> io::Result<f64> {
    let mut samples = std::iter::repeat_with(measure).take(runs).collect::<io::Result<Vec<_>>>()?;
    samples.sort_by(f64::total_cmp);
    Ok(samples[runs / 2])
}

fn seconds(program: &str, arguments: &[&str]) -> io::Result<f64> {
    let start = Instant::now();
    let mut command = Command::new(program);
    let status = command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    // A crash must not pass for a fast run. E may fail, at its limit.
    if program == LAZYCOP && !status.success() {
        return Err(io::Error::other(format!("{arguments:?} ended with {status}")));
    }
    Ok(start.elapsed().as_secs_f64())
}

fn peak_mib(arguments: &[&str]) -> io::Result<f64> {
    let mut command = Command::new("time");
    let output =
        command.args(["-q", "-f%M", LAZYCOP]).args(arguments).stdout(Stdio::null()).output()?;
    let kib = String::from_utf8_lossy(&output.stderr).trim().parse::<f64>();
    Ok(kib.map_err(io::Error::other)? / 1024.0)
}

/// Seconds from the time limit to the status line.
fn lateness(limit: f64) -> io::Result<f64> {
    let start = Instant::now();
    let mut command = Command::new(LAZYCOP);
    command.args(["benches/problems/ring.p", "-t", &limit.to_string()]).stdout(Stdio::piped());
    // The portfolio may prove it in time.
    let mut child = command.args(["--strategy", "lazy"]).spawn()?;
    BufReader::new(child.stdout.as_mut().expect("it is piped")).read_line(&mut String::new())?;
    let elapsed = start.elapsed().as_secs_f64();
    child.wait()?;
    Ok(elapsed - limit)
}

/// Problems of a given size, each proved in two steps, so that the cost is all in the other phases.
fn shapes(size: usize) -> [(&'static str, String); 4] {
    let join = |item: fn(usize) -> String, by| (0..size).map(item).collect::<Vec<_>>().join(by);
    let goal = "fof(fact,axiom,q). fof(goal,conjecture,q).\n";
    [
        ("formulas", join(|i| format!("fof(a{i},axiom,![X]:(p(X) => ?[Y]:r(X,f(Y))))."), "\n")),
        ("symbols", join(|i| format!("fof(a{i},axiom,![X]:(p{i}(X) => f{i}(X) = c{i}))."), "\n")),
        ("conjuncts", format!("fof(a,axiom,![X]:({})).", join(|i| format!("p(X,c{i})"), "&"))),
        (
            "disjuncts",
            format!("fof(a,axiom,![X]:({})).", join(|i| format!("(p(X,c{i})&~p(c{i},X))"), "|")),
        ),
    ]
    .map(|(name, axioms)| (name, axioms + goal))
}

fn growth() -> io::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let path = file.path().to_string_lossy();
    let arguments = ["--cores", "1", &path];
    let cost = |text: &str| -> io::Result<[f64; 2]> {
        fs::write(file.path(), text)?;
        Ok([median(9, || seconds(LAZYCOP, &arguments))?, peak_mib(&arguments)?])
    };
    println!("\nfrom 10,000 to 100,000     seconds          MiB");
    for ((name, small), (_, large)) in shapes(10_000).into_iter().zip(shapes(100_000)) {
        let (small, large) = (cost(&small)?, cost(&large)?);
        let [time, memory] = [0, 1].map(|i| large[i] / small[i]);
        println!("{name:22} {:5.3} x{time:4.1}  {:5.0} x{memory:4.1}", large[0], large[1]);
    }
    Ok(())
}

fn beside_e(problems: &[String]) -> io::Result<()> {
    let (mut ours, mut theirs, mut slower) = (0.0, 0.0, 0);
    for problem in problems {
        let lazycop = median(3, || seconds(LAZYCOP, &["clausify", problem]))?;
        // E's preprocessing is off, so that it too only reads, clausifies and prints.
        let e = seconds("eprover", &["--cnf", "--no-preprocessing", "--cpu-limit=10", problem])?;
        (ours, theirs, slower) = (ours + lazycop, theirs + e, slower + usize::from(lazycop > e));
    }
    println!(
        "\nclausifying {} problems: {ours:.2} s, E {theirs:.2} s; slower on {slower}",
        problems.len()
    );
    Ok(())
}
