//! Random small problems, and a slow way to tell whether they hold in a small structure.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::ClauseForm;
use crate::logic::{Atom, Clause, Formula, Problem, Signature, Sort, Symbol, Term, Variable};

const DECLARATIONS: &str = "tff(t,type,s: $tType). tff(t,type,d: s). tff(t,type,g: $i > s).
    tff(t,type,m: s > $o). tff(t,type,n: ($i * s) > $o).\n";

pub fn clause_form(rng: &mut Rng) -> ClauseForm {
    ClauseForm {
        premise_threshold: [1, 2, 4, 32][rng.usize(..4)],
        goal_threshold: [1, 2, 4, 32][rng.usize(..4)],
        miniscope: rng.u8(..4) > 0,
    }
}

/// TPTP text of up to three formulas with up to `size` atoms each. Half of all problems are typed.
pub fn problem(rng: &mut Rng, size: usize) -> String {
    let typed = rng.bool();
    let mut text = String::from(if typed { DECLARATIONS } else { "" });
    for index in 0..rng.usize(1..=3) {
        let language = if typed { "tff" } else { "fof" };
        let role = if rng.u8(..3) == 0 { "conjecture" } else { "axiom" };
        let size = rng.usize(1..=size);
        let formula = Generator { rng, typed, scope: Vec::new() }.formula(size);
        text += &format!("{language}(f{index},{role},{formula}).\n");
    }
    text
}

struct Generator<'a> {
    rng: &'a mut Rng,
    typed: bool,
    /// For each variable, whether its sort is `s`.
    scope: Vec<bool>,
}

impl Generator<'_> {
    fn formula(&mut self, size: usize) -> String {
        match self.rng.u8(..10) {
            0 => format!("~ {}", self.formula(size)),
            1..=4 if self.scope.len() < 4 => self.quantified(size),
            _ if size == 1 => self.atom(),
            _ => {
                let connectives = [" & ", " | ", " & ", " | ", " => ", " <=> ", " <~> "];
                let choice = self.rng.usize(..connectives.len());
                let (mut operands, mut left) = (Vec::new(), size);
                while operands.is_empty() || choice < 4 && left > 1 && self.rng.bool() {
                    let size = self.rng.usize(1..left);
                    operands.push(self.formula(size));
                    left -= size;
                }
                operands.push(self.formula(left));
                format!("({})", operands.join(connectives[choice]))
            }
        }
    }

    fn quantified(&mut self, size: usize) -> String {
        let depth = self.scope.len();
        let mut binders = Vec::new();
        for index in depth..depth + self.rng.usize(1..=2) {
            let is_s = self.typed && self.rng.bool();
            self.scope.push(is_s);
            // E gives a variable without a sort that of the last one with its name.
            let sort = if is_s {
                ": s"
            } else if self.typed {
                ": $i"
            } else {
                ""
            };
            binders.push(format!("X{index}{sort}"));
        }
        let (quantifier, body) = (if self.rng.bool() { '!' } else { '?' }, self.formula(size));
        self.scope.truncate(depth);
        format!("({quantifier} [{}] : {body})", binders.join(","))
    }

    fn atom(&mut self) -> String {
        match self.rng.u8(..if self.typed { 30 } else { 20 }) {
            0 => format!("${}", self.rng.bool()),
            1..=3 => ["a", "b"][self.rng.usize(..2)].into(),
            4..=9 => format!("p({})", self.term(false)),
            10..=16 => format!("r({},{})", self.term(false), self.term(false)),
            17..=19 => format!("({} = {})", self.term(false), self.term(false)),
            20..=23 => format!("m({})", self.term(true)),
            24..=27 => format!("n({},{})", self.term(false), self.term(true)),
            _ => format!("({} = {})", self.term(true), self.term(true)),
        }
    }

    fn term(&mut self, is_s: bool) -> String {
        let variables: Vec<_> = (0..self.scope.len()).filter(|&i| self.scope[i] == is_s).collect();
        match (self.rng.u8(..8), self.rng.choice(variables)) {
            (0, _) => format!("{}({})", if is_s { "g" } else { "f" }, self.term(false)),
            (2.., Some(index)) => format!("X{index}"),
            _ => if is_s { "d" } else { "c" }.into(),
        }
    }
}

type Entry = (Symbol, Vec<usize>);
type Assignment = BTreeMap<Variable, usize>;

/// Gives each sort one or two elements, and the problem's own symbols random tables.
pub struct Structure {
    sizes: Vec<usize>,
    tables: BTreeMap<Entry, usize>,
}

impl Structure {
    pub fn random(rng: &mut Rng, signature: &Signature) -> Self {
        let sizes = signature.sorts().map(|_| 1 + usize::from(rng.u8(..6) > 0)).collect();
        let mut structure = Self { sizes, tables: BTreeMap::new() };
        for symbol in signature.symbols() {
            for arguments in structure.tuples(signature[symbol].arguments.iter().copied()) {
                let value = rng.usize(..structure.range(symbol, signature));
                structure.tables.insert((symbol, arguments), value);
            }
        }
        structure
    }

    /// Whether the premises hold, and some conjecture, if there is any, does not.
    pub fn is_countermodel(&self, problem: &Problem) -> bool {
        let all_hold = |to_be_proved| {
            let inputs = problem.formulas.iter();
            let mut inputs = inputs.filter(|input| input.role.is_to_be_proved() == to_be_proved);
            inputs.all(|input| self.holds(&input.formula, &Assignment::new()))
        };
        all_hold(false) && !(problem.has_conjecture() && all_hold(true))
    }

    /// Whether some tables for the other symbols make all the clauses true.
    pub fn extends_to_model(&mut self, clauses: &[Clause], signature: &Signature) -> bool {
        let mut instances = Vec::new();
        for clause in clauses {
            let mut variables = Vec::new();
            for literal in &clause.literals {
                literal.atom.for_each_variable(&mut |variable| variables.push(variable));
            }
            variables.sort();
            variables.dedup();
            let assignments = self.assignments(&variables, &Assignment::new());
            instances.extend(assignments.into_iter().map(|assignment| (clause, assignment)));
        }
        self.complete(&instances.iter().collect::<Vec<_>>(), signature).is_ok()
    }

    /// Backtracks over missing entries. The error lists those that are to blame, so that the search
    /// can jump over the others.
    fn complete(
        &mut self,
        instances: &[&(&Clause, Assignment)],
        signature: &Signature,
    ) -> Result<(), Vec<Entry>> {
        let (mut open, mut fewest) = (Vec::new(), None::<Vec<Entry>>);
        for &instance @ (clause, assignment) in instances {
            let (mut read, mut missing) = (Vec::new(), Vec::new());
            let is_true = clause.literals.iter().any(|literal| {
                let value = self.atom(&literal.atom, assignment, &mut read);
                value.map_err(|entry| missing.push(entry)) == Ok(literal.positive)
            });
            if is_true {
                continue;
            } else if missing.is_empty() {
                return Err(read);
            } else if fewest.as_ref().is_none_or(|fewest| missing.len() < fewest.len()) {
                fewest = Some(missing);
            }
            open.push(instance);
        }
        let Some(entry) = fewest.and_then(|mut missing| missing.pop()) else { return Ok(()) };
        let mut blamed = Vec::new();
        for value in 0..self.range(entry.0, signature) {
            self.tables.insert(entry.clone(), value);
            let outcome = self.complete(&open, signature);
            self.tables.remove(&entry);
            match outcome {
                Err(read) if read.contains(&entry) => blamed.extend(read),
                _ => return outcome,
            }
        }
        blamed.sort();
        blamed.dedup();
        Err(blamed)
    }

    pub fn holds(&self, formula: &Formula, assignment: &Assignment) -> bool {
        let holds = |operand| self.holds(operand, assignment);
        match formula {
            Formula::Constant(value) => *value,
            Formula::Atom(atom) => self.atom(atom, assignment, &mut Vec::new()).unwrap(),
            Formula::Not(operand) => !holds(operand),
            Formula::And(operands) => operands.iter().all(holds),
            Formula::Or(operands) => operands.iter().any(holds),
            Formula::Implies(sides) => !holds(&sides[0]) || holds(&sides[1]),
            Formula::Equivalent(sides) => holds(&sides[0]) == holds(&sides[1]),
            Formula::ForAll(bound, body) => {
                self.assignments(bound, assignment).iter().all(|inner| self.holds(body, inner))
            }
            Formula::Exists(bound, body) => {
                self.assignments(bound, assignment).iter().any(|inner| self.holds(body, inner))
            }
        }
    }

    /// Adds the entries it looks up to `read`, and fails with the first that is missing.
    fn atom(&self, atom: &Atom, at: &Assignment, read: &mut Vec<Entry>) -> Result<bool, Entry> {
        Ok(match atom {
            Atom::Predicate(predicate, terms) => self.apply(*predicate, terms, at, read)? == 1,
            Atom::Equality(sides) => {
                self.term(&sides[0], at, read)? == self.term(&sides[1], at, read)?
            }
        })
    }

    fn term(&self, term: &Term, at: &Assignment, read: &mut Vec<Entry>) -> Result<usize, Entry> {
        match term {
            Term::Variable(variable) => Ok(at[variable]),
            Term::Application(function, terms) => self.apply(*function, terms, at, read),
        }
    }

    fn apply(
        &self,
        symbol: Symbol,
        terms: &[Term],
        at: &Assignment,
        read: &mut Vec<Entry>,
    ) -> Result<usize, Entry> {
        let values = terms.iter().map(|term| self.term(term, at, read));
        let entry = (symbol, values.collect::<Result<_, _>>()?);
        read.push(entry.clone());
        self.tables.get(&entry).copied().ok_or(entry)
    }

    fn range(&self, symbol: Symbol, signature: &Signature) -> usize {
        signature[symbol].result.map_or(2, |sort| self.sizes[sort.index()])
    }

    fn assignments(&self, variables: &[Variable], outer: &Assignment) -> Vec<Assignment> {
        let tuples = self.tuples(variables.iter().map(|variable| variable.sort));
        let extend =
            |values| outer.clone().into_iter().chain(variables.iter().copied().zip(values));
        tuples.into_iter().map(|values| extend(values).collect()).collect()
    }

    fn tuples(&self, sorts: impl Iterator<Item = Sort>) -> Vec<Vec<usize>> {
        sorts.fold(vec![Vec::new()], |tuples, sort| {
            let extend = |value| tuples.iter().map(move |tuple| [&tuple[..], &[value]].concat());
            (0..self.sizes[sort.index()]).flat_map(extend).collect()
        })
    }
}
