//! Random problems in THF, and small structures to evaluate them in.

use fastrand::Rng;

use crate::check::Evaluation;
use crate::logic::Cancel;
use crate::logic::lambda::{Bank, Problem, Structure, Term};

/// Each with its domain and range, by index, if it is that of functions.
const TYPES: [(&str, Option<(usize, usize)>); 9] = [
    ("$o", None),
    ("$i", None),
    ("unit", None),
    ("[$i,$o]", None),
    ("($i > $o)", Some((1, 0))),
    ("($i > $i)", Some((1, 1))),
    ("($o > $i)", Some((0, 1))),
    ("(unit > $i > $o)", Some((2, 4))),
    ("(($i > $o) > $i)", Some((4, 1))),
];
const PAIR: usize = 3;

/// Two constants of each type.
pub fn declarations() -> String {
    let constants = TYPES
        .iter()
        .enumerate()
        .flat_map(|(at, (ty, _))| ["a", "b"].map(|it| format!("thf(t,type,{it}{at}: {ty}).\n")));
    format!("thf(t,type,unit: $tType).\n{}", String::from_iter(constants))
}

pub fn formula(rng: &mut Rng, depth: u32) -> String {
    Generator { rng, scope: Vec::new() }.term(0, depth)
}

/// `unit` has one element, and `$i` two.
pub fn structure(problem: &Problem, rng: &mut Rng) -> Structure {
    let ((types, constants), bank) = (problem.vocabulary(), &problem.bank);
    let size = |it| (it, if it == crate::logic::lambda::Type::INDIVIDUAL { 2 } else { 1 });
    let mut structure =
        Structure { sizes: types.into_iter().map(size).collect(), ..<_>::default() };
    for constant in constants {
        let shape = structure.shape(&bank.types, bank[constant].ty).unwrap();
        structure.values.insert(constant, shape.into_iter().map(|base| rng.u32(..base)).collect());
    }
    structure
}

pub fn holds(bank: &Bank, structure: &Structure, formula: Term) -> bool {
    Evaluation::new(bank, structure, u64::MAX, &Cancel::default()).holds(formula).unwrap()
}

struct Generator<'a> {
    rng: &'a mut Rng,
    /// The types of `X0`, `X1` and so on.
    scope: Vec<usize>,
}

impl Generator<'_> {
    fn term(&mut self, ty: usize, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let any = self.rng.usize(..TYPES.len());
        let functions = (0..TYPES.len()).filter(|&it| TYPES[it].1.is_some_and(|it| it.1 == ty));
        let function = self.rng.choice(functions.collect::<Vec<_>>());
        match (self.rng.u8(..16), TYPES[ty].1, function) {
            (0, ..) => {
                let [test, then, otherwise] = [0, ty, ty].map(|it| self.term(it, depth));
                format!("$ite({test},{then},{otherwise})")
            }
            (1, ..) => {
                format!("({} @ {})", self.binder("^", any, ty, depth), self.term(any, depth))
            }
            (2, None, _) => {
                let sign = ["@+", "@-"][self.rng.usize(..2)];
                self.binder(sign, ty, 0, depth)
            }
            (3, ..) if ty < 2 => format!(
                "$let([x: $i,y: $o],[x,y] := {},{})",
                self.term(PAIR, depth),
                ["y", "x"][ty]
            ),
            (4..=7, _, Some(function)) => {
                let (domain, _) = TYPES[function].1.unwrap();
                format!("({} @ {})", self.term(function, depth), self.term(domain, depth))
            }
            (..=12, Some((domain, range)), _) => self.binder("^", domain, range, depth),
            (..=12, ..) if ty == PAIR => {
                format!("[{},{}]", self.term(1, depth), self.term(0, depth))
            }
            _ if ty != 0 => self.leaf(ty),
            (8 | 9, ..) => format!("({} = {})", self.term(any, depth), self.term(any, depth)),
            (10, ..) => self.binder("!", any, 0, depth),
            (11, ..) => self.binder("?", any, 0, depth),
            (12, ..) => format!("(~ {})", self.term(0, depth)),
            _ => {
                let sign = ["&", "|", "=>", "<=>"][self.rng.usize(..4)];
                format!("({} {sign} {})", self.term(0, depth), self.term(0, depth))
            }
        }
    }

    fn binder(&mut self, sign: &str, variable: usize, body: usize, depth: u32) -> String {
        self.scope.push(variable);
        let body = self.term(body, depth);
        self.scope.pop();
        format!("({sign} [X{}: {}] : {body})", self.scope.len(), TYPES[variable].0)
    }

    fn leaf(&mut self, ty: usize) -> String {
        let variables: Vec<_> = (0..self.scope.len()).filter(|&it| self.scope[it] == ty).collect();
        match (self.rng.choice(variables), self.rng.u8(..8)) {
            (Some(variable), 2..) => format!("X{variable}"),
            (_, 7) if ty == 0 => format!("${}", self.rng.bool()),
            (_, draw) => format!("{}{ty}", ["a", "b"][usize::from(draw % 4 == 0)]),
        }
    }
}
