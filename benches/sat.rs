//! The SAT solver beside `cadical`, which must be on the path.
//!
//! `cargo bench --bench sat -- [FILE...]` runs the DIMACS files, or without any, generated families.
//! Each solver runs as a process that reads the file, and is timed by its CPU time, on Linux.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use fastrand::Rng;
use lazycop::internals::sat::{Answer, Budget, Lit, Solver, Var};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The exit codes of the SAT competition.
const SAT: i32 = 10;
const UNSAT: i32 = 20;
/// The kernel reports hundredths of a second, so short runs are repeated for this long.
const MIN_SECONDS: f64 = 0.2;

fn main() -> Result<()> {
    let mut files = Vec::from_iter(env::args().skip(1).filter(|argument| argument != "--bench"));
    if let [mode, file] = &files[..]
        && matches!(mode.as_str(), "--log-off" | "--log-on")
    {
        std::process::exit(solve(file, mode == "--log-on")?);
    }
    let folder = tempfile::tempdir()?;
    if files.is_empty() {
        for (name, cnf) in families() {
            files.push(format!("{}/{name}.cnf", folder.path().display()));
            fs::write(&files[files.len() - 1], cnf.dimacs())?;
        }
    }
    println!("problem                  answer  cadical s  log off s  ratio  log on s  ratio");
    let mut logarithms = [0.0; 2];
    for file in &files {
        let (answer, theirs) = time(Command::new("cadical").args(["-q", "-n", file]))?;
        let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        print!("{name:24} {:6} {theirs:10.3}", if answer == SAT { "sat" } else { "unsat" });
        for (mode, sum) in ["--log-off", "--log-on"].into_iter().zip(&mut logarithms) {
            let (our_answer, ours) = time(Command::new(env::current_exe()?).args([mode, file]))?;
            if our_answer != answer {
                return Err(format!("the answers differ on {name}").into());
            }
            print!(" {ours:10.3} {:5.2}", ours / theirs);
            *sum += (ours / theirs).ln();
        }
        println!();
    }
    let [off, on] = logarithms.map(|sum| (sum / files.len() as f64).exp());
    println!("geometric mean of the ratios: {off:.2} with the log off, {on:.2} with it on");
    Ok(())
}

/// A solver's answer, and its seconds.
fn time(command: &mut Command) -> Result<(i32, f64)> {
    let (began, mut runs) = (children_seconds()?, 0.0);
    loop {
        let status = command.stdout(Stdio::null()).status()?;
        let Some(answer @ (SAT | UNSAT)) = status.code() else {
            return Err(format!("{command:?} ended with {status}").into());
        };
        runs += 1.0;
        let seconds = children_seconds()? - began;
        if seconds >= MIN_SECONDS {
            return Ok((answer, seconds / runs));
        }
    }
}

fn children_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let (_, fields) = stat.rsplit_once(") ").ok_or("no fields in /proc/self/stat")?;
    let user_and_system = fields.split(' ').skip(13).take(2);
    Ok(user_and_system.map(|it| Ok(it.parse::<f64>()?)).sum::<Result<f64>>()? / 100.0)
}

/// Checks a model against the clauses. With the log on, a refutation is extracted.
fn solve(file: &str, has_log: bool) -> Result<i32> {
    let mut solver = if has_log { Solver::with_proof_log() } else { Solver::default() };
    let (text, mut lits, mut ends) = (fs::read_to_string(file)?, Vec::new(), vec![0]);
    let lines = text.lines().filter(|line| !line.starts_with(['c', 'p']));
    for word in lines.flat_map(str::split_ascii_whitespace) {
        match word.parse::<isize>()? {
            0 => ends.push(lits.len()),
            number => lits.push(Lit::new(Var::new(number.unsigned_abs() - 1), number > 0)),
        }
    }
    let clauses = || ends.windows(2).map(|ends| &lits[ends[0]..ends[1]]);
    clauses().zip(0..).for_each(|(clause, tag)| solver.add_clause(clause, tag));
    if solver.solve(&[], Budget::UNLIMITED) == Answer::Sat {
        assert!(clauses().all(|it| it.iter().any(|&lit| solver.value(lit) == Some(true))));
        return Ok(SAT);
    }
    let last = solver.proof().and_then(|mut proof| proof.steps.pop());
    assert_eq!(last.is_some_and(|step| step.lits.is_empty()), has_log);
    Ok(UNSAT)
}

fn families() -> Vec<(String, Cnf)> {
    let mut all = Vec::new();
    let mut family = |name: &str, sizes: &[usize], make: fn(usize, &mut Rng) -> Cnf| {
        for (&size, seed) in sizes.iter().zip(1..) {
            all.push((format!("{name}-{size}-{seed}"), make(size, &mut Rng::with_seed(seed))));
        }
    };
    family("pigeons", &[8, 9], pigeons);
    family("random", &[190, 200, 210, 220, 230, 240], random);
    family("colouring", &[100, 105, 110, 115], colouring);
    family("parity", &[28, 30, 32, 34], parity);
    family("multiplier", &[6, 7], multiplier_miter);
    family("adder", &[12, 24], adder_miter);
    family("factoring", &[13, 14, 15, 16], factoring);
    family("latin", &[34, 35, 36, 37], latin_square);
    family("quasigroup", &[9, 10, 11], quasigroup);
    family("group", &[6, 7, 8], noncommutative_group);
    all
}

/// Literals are numbered as in DIMACS.
#[derive(Default)]
struct Cnf {
    vars: i32,
    clauses: Vec<Vec<i32>>,
}

impl Cnf {
    fn dimacs(&self) -> String {
        let mut text = format!("p cnf {} {}\n", self.vars, self.clauses.len());
        for clause in &self.clauses {
            clause.iter().for_each(|lit| _ = write!(text, "{lit} "));
            text.push_str("0\n");
        }
        text
    }

    fn fresh(&mut self, count: usize) -> Vec<i32> {
        self.vars += count as i32;
        (self.vars - count as i32 + 1..=self.vars).collect()
    }

    /// Rows of new variables, with at least one true in each.
    fn choices(&mut self, rows: usize, width: usize) -> Vec<Vec<i32>> {
        let rows = Vec::from_iter((0..rows).map(|_| self.fresh(width)));
        self.clauses.extend(rows.clone());
        rows
    }

    fn at_most_one(&mut self, lits: &[i32]) {
        for (at, first) in lits.iter().enumerate() {
            self.clauses.extend(lits[..at].iter().map(|second| vec![-first, -second]));
        }
    }

    /// A binary operation: `table[x][y][z]` says that x * y = z.
    fn operation(&mut self, order: usize) -> Vec<Vec<Vec<i32>>> {
        let table = Vec::from_iter((0..order).map(|_| self.choices(order, order)));
        table.iter().flatten().for_each(|cell| self.at_most_one(cell));
        table
    }

    /// Each value is once in each row and once in each column.
    fn cancellative(&mut self, table: &[Vec<Vec<i32>>]) {
        for [line, value] in tuples(table.len()) {
            let row = Vec::from_iter(table[line].iter().map(|cell| cell[value]));
            let column = Vec::from_iter(table.iter().map(|row| row[line][value]));
            for lits in [row, column] {
                self.at_most_one(&lits);
                self.clauses.push(lits);
            }
        }
    }

    fn and(&mut self, a: i32, b: i32) -> i32 {
        let out = self.fresh(1)[0];
        self.clauses.extend([vec![-out, a], vec![-out, b], vec![out, -a, -b]]);
        out
    }

    fn xor(&mut self, a: i32, b: i32) -> i32 {
        let out = self.fresh(1)[0];
        let clauses = [[-out, a, b], [-out, -a, -b], [out, -a, b], [out, a, -b]];
        self.clauses.extend(clauses.map(Vec::from));
        out
    }

    /// Numbers have their lowest bit first. `a` is at least as long as `b`.
    fn sum(&mut self, a: &[i32], b: &[i32]) -> Vec<i32> {
        let (mut bits, mut carry) = (vec![self.xor(a[0], b[0])], self.and(a[0], b[0]));
        for (at, &bit) in a.iter().enumerate().skip(1) {
            let half = b.get(at).map_or(bit, |&other| self.xor(bit, other));
            bits.push(self.xor(half, carry));
            carry = self.and(half, carry);
            if let Some(&other) = b.get(at) {
                let both = self.and(bit, other);
                carry = -self.and(-both, -carry);
            }
        }
        bits.push(carry);
        bits
    }

    fn product(&mut self, a: &[i32], b: &[i32]) -> Vec<i32> {
        let mut bits = Vec::new();
        for (shift, &factor) in b.iter().enumerate() {
            let row = Vec::from_iter(a.iter().map(|&bit| self.and(bit, factor)));
            let high = bits.split_off(shift);
            bits.extend(if shift == 0 { row } else { self.sum(&row, &high) });
        }
        bits
    }

    fn differ(mut self, a: &[i32], b: &[i32]) -> Self {
        let clause = a.iter().zip(b).map(|(&a, &b)| self.xor(a, b)).collect();
        self.clauses.push(clause);
        self
    }
}

/// One more than there are holes.
fn pigeons(count: usize, _: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let rows = cnf.choices(count, count - 1);
    (0..count - 1)
        .for_each(|hole| cnf.at_most_one(&Vec::from_iter(rows.iter().map(|it| it[hole]))));
    cnf
}

/// 3-SAT at the threshold.
fn random(vars: usize, rng: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let mut vars = cnf.fresh(vars);
    for _ in 0..vars.len() * 426 / 100 {
        rng.shuffle(&mut vars);
        cnf.clauses
            .push(vars[..3].iter().map(|&var| if rng.bool() { var } else { -var }).collect());
    }
    cnf
}

/// Five colours for a random graph near the threshold, with those of one triangle given.
fn colouring(nodes: usize, rng: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let mut rows = cnf.choices(nodes, 5);
    cnf.clauses.extend((0..3).map(|node| vec![rows[node][node]]));
    for edge in 0..nodes * 66 / 10 {
        if edge < 3 {
            rows[..3].rotate_left(1)
        } else {
            rng.shuffle(&mut rows)
        }
        (0..5).for_each(|colour| cnf.at_most_one(&[rows[0][colour], rows[1][colour]]));
    }
    cnf
}

/// The parity of the same bits, taken in two orders.
fn parity(bits: usize, rng: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let mut bits = cnf.fresh(bits);
    let [first, second] = [(); 2].map(|()| {
        rng.shuffle(&mut bits);
        bits[1..].iter().fold(bits[0], |sum, &bit| cnf.xor(sum, bit))
    });
    cnf.differ(&[first], &[second])
}

/// Multiplication commutes.
fn multiplier_miter(bits: usize, _: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let (a, b) = (cnf.fresh(bits), cnf.fresh(bits));
    let (first, second) = (cnf.product(&a, &b), cnf.product(&b, &a));
    cnf.differ(&first, &second)
}

/// Four numbers have the same sum forwards and backwards.
fn adder_miter(bits: usize, _: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let mut numbers = [(); 4].map(|()| cnf.fresh(bits));
    let [first, second] = [(); 2].map(|()| {
        numbers.reverse();
        numbers[1..].iter().fold(numbers[0].clone(), |sum, number| cnf.sum(&sum, number))
    });
    cnf.differ(&first, &second)
}

/// Two factors of this many bits, for a number that has them if `bits` is even.
fn factoring(bits: usize, rng: &mut Rng) -> Cnf {
    let is_prime = |&number: &u64| (2..=number.isqrt()).all(|it| !number.is_multiple_of(it));
    let mut prime =
        |bits: usize| (rng.u64(2 << (bits - 2)..3 << (bits - 2))..).find(is_prime).expect("Euclid");
    let number =
        if bits.is_multiple_of(2) { prime(bits) * prime(bits) } else { prime(2 * bits - 1) };
    let mut cnf = Cnf::default();
    let (a, b) = (cnf.fresh(bits), cnf.fresh(bits));
    for (at, bit) in cnf.product(&a, &b).into_iter().enumerate() {
        cnf.clauses.push(vec![if number >> at & 1 == 1 { bit } else { -bit }]);
    }
    cnf
}

/// Completing a Latin square from which 42% of the cells were erased.
fn latin_square(order: usize, rng: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let cells = cnf.fresh(order.pow(3));
    let cell = |row, column, value| cells[(row * order + column) * order + value];
    let pairs = || (0..order).flat_map(|i| (0..order).map(move |j| (i, j)));
    let mut is_open = vec![true; cells.len() + 1];
    let lines = |i, j, k| (0..order).map(move |it| [(it, j, k), (i, it, k), (i, j, it)]);
    for (row, column) in pairs().filter(|_| rng.f64() > 0.42) {
        let value = (row + column) % order;
        lines(row, column, value)
            .flatten()
            .for_each(|(i, j, k)| is_open[cell(i, j, k) as usize] = false);
        is_open[cell(row, column, value) as usize] = true;
    }
    for ((i, j), axis) in pairs().flat_map(|pair| [0, 1, 2].map(|axis| (pair, axis))) {
        let line = (0..order).map(|k| [cell(k, i, j), cell(i, k, j), cell(i, j, k)][axis]);
        let line = Vec::from_iter(line.filter(|&var| is_open[var as usize]));
        cnf.at_most_one(&line);
        cnf.clauses.push(line);
    }
    cnf
}

/// Every `N` numbers below `order`.
fn tuples<const N: usize>(order: usize) -> impl Iterator<Item = [usize; N]> {
    let digits = move |number| std::array::from_fn(|at| number / order.pow(at as u32) % order);
    (0..order.pow(N as u32)).map(digits)
}

/// QG5: an idempotent quasigroup with ((y * x) * y) * y = x, less some symmetries of its last column.
fn quasigroup(order: usize, _: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let table = cnf.operation(order);
    cnf.cancellative(&table);
    cnf.clauses.extend((0..order).map(|x| vec![table[x][x][x]]));
    for [x, y, u, v] in tuples(order) {
        cnf.clauses.push(vec![-table[y][x][u], -table[u][y][v], table[v][y][x]]);
    }
    for [x, z] in tuples(order).filter(|&[x, z]| z + 1 < x) {
        cnf.clauses.push(vec![-table[x][order - 1][z]]);
    }
    cnf
}

/// A group with identity 0 in which 1 * 2 and 2 * 1 differ, flattened as a model finder would.
fn noncommutative_group(order: usize, _: &mut Rng) -> Cnf {
    let mut cnf = Cnf::default();
    let table = cnf.operation(order);
    cnf.cancellative(&table);
    cnf.clauses.extend((0..order).flat_map(|x| [vec![table[0][x][x]], vec![table[x][0][x]]]));
    for [x, y, z, u, v, w] in tuples(order) {
        cnf.clauses.push(vec![-table[x][y][u], -table[y][z][v], -table[u][z][w], table[x][v][w]]);
    }
    cnf.clauses.extend([vec![table[1][2][3]], vec![table[2][1][4]]]);
    cnf
}
