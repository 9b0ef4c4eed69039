//! Problems for tests: written out, or drawn at random.

pub mod higher;

use std::ops::Range;

use fastrand::Rng;

use crate::logic::{Cancel, Clause, ClauseSet, Formula, Literal, Problem, Role};
use crate::preprocess::clausify::{ClauseForm, Clausification, clausify};
use crate::preprocess::{Prepared, Recipe, Source};
use crate::syntax;

/// The seeds of a property test. `LAZYCOP_TEST_SCALE` multiplies their number.
pub fn seeds(count: u64) -> Range<u64> {
    let scale = std::env::var("LAZYCOP_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    0..count * scale
}

pub fn problem(text: &str) -> Problem {
    syntax::read_bytes("test.p", text.as_bytes(), &[]).unwrap_or_else(|error| panic!("{error}"))
}

pub fn clausified(problem: &Problem) -> Clausification {
    clausified_as(problem, ClauseForm::default())
}

pub fn clausified_as(problem: &Problem, form: ClauseForm) -> Clausification {
    clausify(problem, form, &Cancel::default()).unwrap()
}

pub fn prepared_with(text: &str, recipe: Recipe, logits: Option<&[f32]>) -> Prepared {
    let source = Source::new(&problem(text), ClauseForm::default(), &Cancel::default()).unwrap();
    Prepared::new(&source.into(), recipe, logits, &Cancel::default()).unwrap()
}

/// Reads clauses exactly as they are written, which the clausifier does not promise.
pub fn verbatim_clauses(text: &str) -> ClauseSet {
    fn collect(formula: &Formula, positive: bool, literals: &mut Vec<Literal>) {
        match formula {
            Formula::Atom(atom) => literals.push(Literal { positive, atom: atom.clone() }),
            Formula::Not(operand) => collect(operand, !positive, literals),
            Formula::Or(operands) => operands.iter().for_each(|f| collect(f, positive, literals)),
            Formula::ForAll(_, body) => collect(body, positive, literals),
            _ => panic!("not a clause"),
        }
    }
    let Problem { signature, formulas, .. } = problem(text);
    let clauses = formulas.iter().map(|input| {
        let mut literals = Vec::new();
        collect(&input.formula, true, &mut literals);
        Clause { literals, from_goal: input.role == Role::NegatedConjecture }
    });
    ClauseSet { signature, clauses: clauses.collect() }
}

/// A strategy of any engine, with some of its parameters changed.
pub fn strategy_text(rng: &mut Rng) -> String {
    const COMMON: &str = "sine=1:1 premises=all premises=4 naming=1 goal-naming=1 miniscope=off lemmas=1 \
         eliminate=on eliminate=on unfold=on unfold=off";
    const ENGINES: [&str; 6] = [
        "lazy lambda=0.25 lambda=4 limited=on",
        "depth cuts=none cuts=none cuts=none cuts=none cuts=r cuts=ex cuts=rei",
        "ground cuts=none cuts=rex matching=0 matching=50 ranking=0:8:3",
        "model eager=0 eager=20 size=2 apart=on apart=on",
        "saturate order=lpo precedence=unary weights=rarity split=off flatten=on join=on \
         limited=on limited=on shared=on",
        "saturate select=maximal select=negative select=complex select=ranked select=best \
         select=fewest precedence=common precedence=far weights=arity oldest=1 shortest=5 \
         limited=on",
    ];
    let mut own = ENGINES[rng.usize(..ENGINES.len())].split(' ');
    let engine = own.next();
    let settings = own.chain(COMMON.split(' ')).filter(|_| rng.usize(..6) == 0);
    engine.into_iter().chain(settings).collect::<Vec<_>>().join(",")
}

const VARIABLES: [&str; 2] = ["X", "Y"];
const FUNCTIONS: [(&str, usize); 5] = [("a", 0), ("b", 0), ("c", 0), ("f", 1), ("g", 2)];
const PREDICATES: [(&str, usize); 6] = [("r", 0), ("s", 0), ("t", 0), ("p", 1), ("q", 2), ("=", 2)];

/// Draws small clauses, and knows their truth in one finite interpretation of its own choosing.
pub struct Generator {
    pub rng: Rng,
    domain: usize,
    /// For each function and then each predicate, its values.
    tables: Vec<Vec<usize>>,
    predicates: Range<usize>,
}

/// Some text, and its value under each assignment to the variables.
type Evaluated<T> = (String, Vec<T>);

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let domain = rng.usize(2..4);
        let ranges = FUNCTIONS.map(|_| domain).into_iter().chain(PREDICATES.map(|_| 2));
        let tables = ranges.map(|range| (0..domain * domain).map(|_| rng.usize(..range)).collect());
        let tables = tables.collect();
        let predicates = [0..4, 0..5, 0..6, 3..6, 5..6][rng.usize(..5)].clone();
        Self { rng, domain, tables, predicates }
    }

    fn application(
        &mut self,
        name: &str,
        arity: usize,
        table: usize,
        depth: u32,
    ) -> Evaluated<usize> {
        let arguments: Vec<_> = (0..arity).map(|_| self.term(depth)).collect();
        let texts: Vec<&str> = arguments.iter().map(|argument| argument.0.as_str()).collect();
        let values = (0..self.domain.pow(2)).map(|assignment| {
            let value = |index: usize| arguments[index].1[assignment];
            let row = (0..arity).fold(0, |row, index| row * self.domain + value(index));
            if name == "=" { usize::from(value(0) == value(1)) } else { self.tables[table][row] }
        });
        let text = match (name, arity) {
            ("=", _) => texts.join(" = "),
            (_, 0) => name.into(),
            _ => format!("{name}({})", texts.join(",")),
        };
        (text, values.collect())
    }

    pub fn term(&mut self, depth: u32) -> Evaluated<usize> {
        if self.rng.usize(..3) == 0 {
            let (index, domain) = (self.rng.usize(..2), self.domain);
            let values = (0..domain.pow(2)).map(|both| [both / domain, both % domain][index]);
            return (VARIABLES[index].into(), values.collect());
        }
        let index = self.rng.usize(..if depth == 0 { 3 } else { 5 });
        self.application(FUNCTIONS[index].0, FUNCTIONS[index].1, index, depth.saturating_sub(1))
    }

    fn clause(&mut self) -> Evaluated<bool> {
        let (mut texts, mut truth) = (Vec::new(), vec![false; self.domain.pow(2)]);
        for _ in 0..self.rng.usize(1..4) {
            let (index, positive) = (self.rng.usize(self.predicates.clone()), self.rng.bool());
            let ((name, arity), depth) = (PREDICATES[index], self.rng.u32(..3));
            let (text, values) = self.application(name, arity, FUNCTIONS.len() + index, depth);
            texts.push(if positive { text } else { format!("~ {text}") });
            truth
                .iter_mut()
                .zip(values)
                .for_each(|(truth, value)| *truth |= positive == (value == 1));
        }
        (texts.join(" | "), truth)
    }

    fn clauses(&mut self, count: Range<usize>, keep: fn(&[bool]) -> bool) -> String {
        let count = self.rng.usize(count);
        let kept = std::iter::repeat_with(|| self.clause()).filter(|(_, truth)| keep(truth));
        let line = |(index, (text, _))| {
            let role = if index == 0 { "negated_conjecture" } else { "axiom" };
            format!("cnf(c{index},{role},{text}).\n")
        };
        kept.take(count).enumerate().map(line).collect()
    }

    /// A problem that may or may not have a model.
    pub fn any_problem(&mut self) -> String {
        self.clauses(3..12, |_| true)
    }

    /// A problem that is true in the generator's interpretation.
    pub fn satisfiable_problem(&mut self) -> String {
        self.clauses(4..24, |truth| truth.iter().all(|&holds| holds))
    }
}
