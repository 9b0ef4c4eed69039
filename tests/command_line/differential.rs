//! Seeded random scripts of each theory, answered by lazycop and by Z3.

use fastrand::Rng;

use crate::support::{Folder, Run};

/// Each rule is a sort's letter and a term, in which `?` and a letter stand for any term of that
/// sort. `B` is Bool, and `?k` is a numeral.
const CORE: &str = "B p; B q; B (not ?B); B (and ?B ?B); B (or ?B ?B ?B); B (=> ?B ?B); \
    B (xor ?B ?B); B (= ?B ?B); B (ite ?B ?B ?B); B (let ((p ?B) (q ?B)) ?B); B (both ?B ?B)";
const CORE_SYMBOLS: &str = "(declare-const p Bool) (declare-const q Bool)
    (define-fun both ((q Bool) (r Bool)) Bool (and q (or p r)))";

/// Its declarations, and its rules.
type Theory = (&'static str, &'static str);

const EQUALITY: Theory = (
    "(declare-sort U 0) (declare-const a U) (declare-const b U) (declare-const c U)
     (declare-fun f (U) U) (declare-fun g (U Bool) U) (declare-fun h (U) Bool)",
    "U a; U b; U c; U (f ?U); U (g ?U ?B); U (ite ?B ?U ?U); B (= ?U ?U); B (= ?U ?U ?U); \
     B (h ?U); B (distinct ?U ?U ?U); B (let ((a ?U) (b ?U)) ?B)",
);
const INTEGERS: Theory = (
    "(declare-const x Int) (declare-const y Int) (declare-const z Int) (declare-fun m (Int) Int)",
    "I x; I y; I z; I ?k; I (+ ?I ?I); I (- ?I ?I ?I); I (- ?I); I (* ?k ?I); I (m ?I); \
     I (ite ?B ?I ?I); I (div ?I 3); I (mod ?I (- 4)); I (abs ?I); B (< ?I ?I); B (<= ?I ?I ?I); \
     B (>= ?I ?I); B (= ?I ?I); B (distinct ?I ?I ?I); B (let ((x ?I)) ?B)",
);
const REALS: Theory = (
    "(declare-const u Real) (declare-const v Real) (declare-const w Real)",
    "R u; R v; R w; R 0.5; R 3.0; R (+ ?R ?R ?R); R (- ?R ?R); R (* 2.5 ?R); R (/ ?R 3.0); \
     R (ite ?B ?R ?R); B (< ?R ?R); B (> ?R ?R ?R); B (<= ?R ?R); B (= ?R ?R)",
);
const CONVERSIONS: Theory = ("", "R (to_real ?I); I (to_int ?R); B (is_int ?R)");
const PRODUCTS: Theory = ("", "I (* ?I ?I); I (* x y); I (div ?I ?I); I (mod ?I ?I)");
const ARRAYS: Theory = (
    "(declare-const s (Array Int Int)) (declare-const t (Array Int Int))
     (declare-const set (Array Int Bool))",
    "A s; A t; A (store ?A ?I ?I); A (store ?A x y); A (ite ?B ?A ?A); I (select ?A ?I); \
     I (select ?A x); B (= ?A ?A); B (= ?A ?A); S set; S (store ?S ?I ?B); B (select ?S ?I); \
     B (= ?S ?S)",
);
const PAIRS: Theory = ("(declare-const two (Array Bool Int))", "I (select (store two ?B ?I) ?B)");
const DATATYPES: Theory = (
    "(declare-datatypes ((Chain 1) (Colour 0))
       ((par (T) ((nil) (cons (head T) (tail (Chain T))))) ((red) (green) (mixed (dark Bool)))))
     (declare-const k (Chain Colour)) (declare-const l (Chain Colour))
     (declare-const d Colour) (declare-const e Colour)",
    "L k; L l; L (as nil (Chain Colour)); L (cons ?C ?L); L (tail ?L); L (ite ?B ?L ?L); C d; C e; \
     C red; C green; C (mixed ?B); C (head ?L); B (dark ?C); B (= ?L ?L); B (= ?C ?C); \
     B ((_ is mixed) ?C); B (distinct ?C ?C ?C); C (match ?L ((nil ?C) ((cons d k) ?C)))",
);
const OVER_U: Theory =
    ("", "B (forall ((a U)) ?B); B (exists ((a U) (b U)) ?B); B (forall ((p Bool) (c U)) ?B)");
const OVER_INTEGERS: Theory = ("", "B (forall ((x Int)) ?B); B (exists ((y Int)) ?B)");
const OVER_REALS: Theory = ("", "B (forall ((u Real)) ?B); B (exists ((v Real)) ?B)");

struct Generator {
    rng: Rng,
    rules: Vec<(char, &'static str)>,
}

impl Generator {
    fn new(seed: u64, theories: &[Theory]) -> Self {
        let rules = theories.iter().map(|it| it.1).chain([CORE]).flat_map(|it| it.split("; "));
        let rules = rules.map(|rule| (rule.chars().next().unwrap(), &rule[2..])).collect();
        Self { rng: Rng::with_seed(seed), rules }
    }

    fn term(&mut self, sort: char, depth: u32) -> String {
        if sort == 'k' {
            let value = self.rng.i8(-4..7);
            return if value < 0 { format!("(- {})", -value) } else { value.to_string() };
        }
        let is_leaf = |rule: &str| rule == "?k" || !rule.contains('?');
        let rules = self.rules.iter().filter(|it| it.0 == sort && (depth > 0 || is_leaf(it.1)));
        let (_, rule) = *self.rng.choice(Vec::from_iter(rules)).unwrap();
        let mut pieces = rule.split('?');
        let start = pieces.next().unwrap().to_owned();
        pieces.fold(start, |text, piece| {
            text + &self.term(piece.chars().next().unwrap(), depth.saturating_sub(1)) + &piece[1..]
        })
    }

    fn assertions(&mut self) -> String {
        let assertion = |this: &mut Self| {
            let depth = this.rng.u32(2..5);
            format!("(assert {})\n", this.term('B', depth))
        };
        (0..self.rng.u32(2..9)).map(|_| assertion(self)).collect()
    }
}

/// The verdicts must agree, each proof or model must check once it is saved, and lazycop must decide at least
/// `percent` of the scripts. `LAZYCOP_TEST_SCALE` multiplies their number.
fn compare(theories: &[Theory], percent: u64) {
    let scale = std::env::var("LAZYCOP_TEST_SCALE").map_or(1, |it| it.parse().unwrap());
    let (folder, count, mut decided, mut faults) = (Folder::new(), 50 * scale, 0, Vec::new());
    let declarations = String::from_iter(theories.iter().map(|it| it.0).chain([CORE_SYMBOLS]));
    for seed in 0..count {
        let assertions = Generator::new(seed, theories).assertions();
        let script = format!("{declarations}\n{assertions}(check-sat)\n");
        folder.write("a.smt2", &script);
        let ours = folder.run("a.smt2 --proof tstp --cores 1 --guidance off --step-limit 500 -t 5");
        let theirs = Run::of(&mut folder.shell("z3 rlimit=2000000 -T:5 a.smt2"));
        let [own, other] = [&ours, &theirs].map(|run| run.stdout.lines().next().unwrap_or(""));
        decided += u64::from(matches!(own, "sat" | "unsat"));
        let fault = match (own, other) {
            _ if !matches!(other, "sat" | "unsat" | "unknown" | "timeout") => theirs.stdout.clone(),
            _ if !matches!(ours.code, Some(0 | 1)) || ours.stderr.contains("panic") => ours.stderr,
            ("sat", "unsat") | ("unsat", "sat") => format!("lazycop says {own}"),
            // A saved model's arrays cannot be read back.
            ("sat" | "unsat", _) if !ours.stdout.contains("$$constantly") => {
                folder.write("proof", &ours.stdout);
                folder.run("check a.smt2 proof").stderr
            }
            _ => String::new(),
        };
        faults.extend((!fault.is_empty()).then(|| format!("; seed {seed}: {fault}\n{script}")));
    }
    println!("decided {decided} of {count}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(decided * 100 >= count * percent);
}

macro_rules! comparisons {
    ($($name:ident: $theories:expr, $percent:expr;)*) => {$(
        #[test]
        #[ignore = "needs Z3"]
        fn $name() {
            compare(&$theories, $percent);
        }
    )*};
}

comparisons! {
    z3_agrees_on_equality: [EQUALITY], 90;
    z3_agrees_on_integers: [INTEGERS], 90;
    z3_agrees_on_reals: [REALS], 90;
    z3_agrees_on_mixed_numbers: [INTEGERS, REALS, CONVERSIONS], 80;
    z3_agrees_on_products: [INTEGERS, PRODUCTS], 50;
    z3_agrees_on_arrays: [INTEGERS, ARRAYS], 80;
    z3_agrees_on_arrays_over_booleans: [INTEGERS, PAIRS], 10;
    z3_agrees_on_datatypes: [DATATYPES], 80;
    z3_agrees_on_quantified_equality: [EQUALITY, OVER_U], 50;
    z3_agrees_on_quantified_integers: [INTEGERS, OVER_INTEGERS], 50;
    z3_agrees_on_quantified_reals: [REALS, OVER_REALS], 50;
}

#[test]
#[ignore = "needs Z3"]
fn z3_finds_each_printed_model_true() {
    let (folder, theories, mut models) = (Folder::new(), [INTEGERS, REALS, ARRAYS], 0);
    let declarations = String::from_iter(theories.iter().map(|it| it.0).chain([CORE_SYMBOLS]));
    let (_, definition) = CORE_SYMBOLS.split_once('\n').unwrap();
    for seed in 0..50 {
        let assertions = Generator::new(seed, &theories).assertions();
        folder.write("a.smt2", format!("{declarations} {assertions} (check-sat) (get-model)"));
        let run = folder.run("a.smt2 --cores 1 --guidance off --step-limit 500 -t 5");
        if let Some(model) = run.stdout.strip_prefix("sat\n(").and_then(|it| it.strip_suffix(")\n"))
        {
            let script = format!("{model} {definition} {assertions} (check-sat)");
            folder.write("model.smt2", &script);
            assert_eq!(Run::of(&mut folder.shell("z3 model.smt2")).stdout, "sat\n", "{script}");
            models += 1;
        }
    }
    assert!(models >= 10);
}
