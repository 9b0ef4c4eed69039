//! Times one forward pass on every back end: `cargo bench --bench forward -- [EXAMPLES [WEIGHTS]]`.
//!
//! `forward.py` times PyTorch on the same sample of the same folder.

use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

use lazycop::Networks;
use lazycop::internals::{Examples, Graph, Network, Task};

const SAMPLE: usize = 300;
const PASSES: usize = 3;
const BATCH: usize = 256;
const SIZES: [(usize, usize); 5] =
    [(0, 300), (300, 1_000), (1_000, 2_000), (2_000, 4_000), (0, usize::MAX)];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1).filter(|argument| argument != "--bench");
    let graphs = match arguments.next() {
        Some(folder) => {
            let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
            let mut paths = paths.collect::<std::io::Result<Vec<_>>>()?;
            paths.retain(|path| path.extension().is_some_and(|suffix| suffix == "safetensors"));
            sample(paths)?
        }
        None => sample(vec!["tests/network/examples.safetensors".into()])?,
    };
    let model = match arguments.next() {
        Some(path) => Networks::from_bytes(&fs::read(path)?)?,
        None => Networks::default(),
    };
    let weights = model.weights(Task::Policy);

    let mut batch = Graph::default();
    graphs.iter().cycle().take(BATCH).for_each(|graph| batch.append(graph));

    let mut portable = Network::every_cpu(weights).last().expect("it runs anywhere");
    let favourites = graphs.iter().map(|graph| Ok(favourite(portable.logits(graph)?)));
    let favourites = favourites.collect::<Result<Vec<_>, Box<dyn Error>>>()?;

    println!("back end  graphs  mean nodes  microseconds  per second");
    let cuda = Network::cuda(weights).inspect_err(|error| eprintln!("{error}"));
    for mut network in Network::every_cpu(weights).chain(cuda) {
        let seconds = least_seconds(&mut network, &graphs)?;
        report(network.name(), &graphs, &seconds);
        let rate = BATCH as f64 / least_seconds(&mut network, std::slice::from_ref(&batch))?[0];
        println!("{:8}  {rate:6.0}  a second, {BATCH} at a time", network.name());
        let mut agreed = 0;
        for (graph, &expected) in graphs.iter().zip(&favourites) {
            agreed += usize::from(favourite(network.logits(graph)?) == expected);
        }
        println!("{:8}  {agreed:6}  have the same best action as in portable code", network.name());
    }
    Ok(())
}

/// Whole passes, since repeating one small graph would teach it to the branch predictor.
fn least_seconds(network: &mut Network, graphs: &[Graph]) -> Result<Vec<f64>, Box<dyn Error>> {
    let mut best = vec![f64::INFINITY; graphs.len()];
    for _ in 0..PASSES {
        for (graph, best) in graphs.iter().zip(&mut best) {
            let start = Instant::now();
            black_box(network.logits(graph)?);
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    Ok(best)
}

fn favourite(logits: &[f32]) -> Option<usize> {
    (0..logits.len()).max_by(|&left, &right| logits[left].total_cmp(&logits[right]))
}

/// Evenly spaced graphs from the files.
fn sample(mut paths: Vec<PathBuf>) -> Result<Vec<Graph>, Box<dyn Error>> {
    paths.sort();
    let mut all = Vec::new();
    for path in paths {
        all.extend(Examples::from_bytes(&fs::read(path)?)?.examples);
    }
    if all.is_empty() {
        return Err("the folder has no examples".into());
    }
    let step = all.len().div_ceil(SAMPLE);
    Ok(all.into_iter().step_by(step).map(|example| example.graph).collect())
}

fn report(name: &str, graphs: &[Graph], seconds: &[f64]) {
    for (least, limit) in SIZES {
        let timed = graphs.iter().map(|graph| graph.kinds.len()).zip(seconds.iter().copied());
        let (nodes, seconds): (Vec<_>, Vec<_>) =
            timed.filter(|(nodes, _)| (least..limit).contains(nodes)).unzip();
        let count = nodes.len();
        if let Some(nodes) = nodes.iter().sum::<usize>().checked_div(count) {
            let mean = seconds.iter().sum::<f64>() / count as f64;
            println!("{name:8}  {count:6}  {nodes:10}  {:12.0}  {:10.0}", 1e6 * mean, 1.0 / mean);
        }
    }
}
