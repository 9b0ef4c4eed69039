use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::*;
use crate::logic::stack::with_room;
use crate::logic::{Cancel, Literal};
use crate::preprocess::clausify::Clausification;
use crate::preprocess::clausify::random::{self, Structure};
use crate::syntax::{MAX_NESTING, Print, read_proof};
use crate::testing::{clausified, clausified_as, problem as read, seeds};
use Transformation::{Clausify, Fold, Miniscope, Normalize};

fn verify_all(problem: &Problem, signature: &Signature, steps: &[Step]) -> Verdict {
    let mut checker = Checker::new(problem, signature, steps);
    (0..steps.len())
        .try_for_each(|index| checker.verify_parents(index).and_then(|()| checker.verify(index)))
}

/// Derives the clauses, and checks that every step holds and that the right ones are stated.
fn derive(problem: &Problem, form: &Clausification, clauses: &[usize]) -> Verdict<Vec<Step>> {
    let (derivation, stated) = form.derive(problem, clauses, &Cancel::default()).unwrap();
    for (&clause, stated) in clauses.iter().zip(stated) {
        let rename = |literal: &Literal| {
            let mut name = |it: Variable| Term::Variable(stated.variables[it.index as usize]);
            (literal.positive, literal.atom.substitute(&mut name))
        };
        let found = derivation.steps[stated.step].statement.as_clause().unwrap();
        let found = BTreeSet::from_iter(found.into_iter().map(|(sign, atom)| (sign, atom.clone())));
        assert_eq!(found, form.clause_set.clauses[clause].literals.iter().map(rename).collect());
    }
    verify_all(problem, &form.clause_set.signature, &derivation.steps)?;
    Ok(derivation.steps)
}

#[test]
fn every_derivation_of_the_clausifier_holds() {
    for seed in seeds(2_000) {
        let rng = &mut Rng::with_seed(seed);
        let (text, form) = (random::problem(rng, 20), random::clause_form(rng));
        let problem = read(&text);
        let clausification = clausified_as(&problem, form);
        for share in [1, 2, 8] {
            let clauses = 0..clausification.clause_set.clauses.len();
            let clauses = Vec::from_iter(clauses.filter(|_| rng.u8(..share) == 0));
            let verdict = derive(&problem, &clausification, &clauses).map(drop);
            assert_eq!(verdict, Ok(()), "seed {seed}, {form:?}, {clauses:?}\n{text}");
        }
    }
}

#[test]
fn deep_and_wide_formulas_are_verified() {
    let each = |count, item: fn(usize) -> String| Vec::from_iter((0..count).map(item));
    let formulas = [
        "(".repeat(400) + "? [X] : p(X)" + &each(200, |i| format!(" & p{i}) | q{i})")).concat(),
        each(300, |i| format!("(p{i} <=> ")).concat() + "? [X] : p(X)" + &")".repeat(300),
        format!(
            "! [{}] : ({})",
            each(5_000, |i| format!("X{i}")).join(","),
            each(5_000, |i| format!("p(X{i})")).join(" | ")
        ),
    ];
    for formula in formulas {
        with_room(|| {
            let problem = read(&format!("fof(f,axiom,{formula})."));
            let clausification = clausified(&problem);
            let clauses = Vec::from_iter(0..clausification.clause_set.clauses.len());
            assert_eq!(derive(&problem, &clausification, &clauses).map(drop), Ok(()));
        });
    }
}

#[test]
fn the_deepest_input_fits_the_stack() {
    let depth = MAX_NESTING - 10;
    let formulas = [
        "~ ".repeat(depth) + "? [X] : p(X)",
        "(a <=> ".repeat(depth) + "? [X] : p(X)" + &")".repeat(depth),
        "(a | (b & ".repeat(depth / 2) + "? [X] : p(X)" + &"))".repeat(depth / 2),
        format!("! [X] : ? [Y] : p(X,{}Y{})", "f(".repeat(depth), ")".repeat(depth)),
    ];
    for formula in formulas {
        with_room(|| {
            let problem = read(&format!("fof(f,axiom,{formula})."));
            let clausification = clausified(&problem);
            let last = clausification.clause_set.clauses.len() - 1;
            assert_eq!(derive(&problem, &clausification, &[0, last]).map(drop), Ok(()));
        });
    }
}

/// Changes a connective, a quantifier, a sign or a variable, or drops or swaps operands.
fn corrupt(formula: &mut Formula, scope: &mut Vec<Variable>, rng: &mut Rng) {
    if let Formula::ForAll(bound, _) | Formula::Exists(bound, _) = formula {
        scope.extend(&*bound);
    }
    if let Some(operand) = rng.choice(formula.operands_mut()).filter(|_| rng.u8(..4) > 0) {
        return corrupt(operand, scope, rng);
    }
    let other = rng.choice(&*scope).copied();
    *formula = match (formula.clone(), rng.bool()) {
        (Formula::Atom(atom), true) => Formula::Atom(atom.substitute(&mut |variable| {
            Term::Variable(other.filter(|_| rng.bool()).unwrap_or(variable))
        })),
        (Formula::And(operands), true) => Formula::Or(operands),
        (Formula::Or(operands), true) => Formula::And(operands),
        (Formula::Or(operands), false) if !operands.is_empty() => {
            Formula::Or(operands[1..].to_vec())
        }
        (Formula::ForAll(bound, body), true) => Formula::Exists(bound, body),
        (Formula::Exists(bound, body), true) => Formula::ForAll(bound, body),
        (Formula::ForAll(outer, body), false)
            if let Formula::Exists(inner, body) = *body.clone() =>
        {
            Formula::Exists(inner, Box::new(Formula::ForAll(outer, body)))
        }
        (formula, _) => Formula::Not(Box::new(formula)),
    };
}

#[test]
fn a_corrupted_transformation_is_refused_unless_it_still_follows() {
    let mut refused = BTreeMap::new();
    for seed in seeds(1_500) {
        let rng = &mut Rng::with_seed(seed);
        let text = random::problem(rng, 8);
        let problem = read(&text);
        let clausification = clausified_as(&problem, random::clause_form(rng));
        let signature = &clausification.clause_set.signature;
        let clauses = Vec::from_iter(0..clausification.clause_set.clauses.len());
        let mut steps = derive(&problem, &clausification, &clauses).unwrap();
        for index in 0..steps.len() {
            let Inference::Transform(rule) = steps[index].inference else { continue };
            let original = steps[index].statement.clone();
            let mut conclusion = match &original {
                Statement::Formula(formula) => formula.clone(),
                clause => canonical(clause, signature).unwrap(),
            };
            corrupt(&mut conclusion, &mut Vec::new(), rng);
            steps[index].statement = Statement::Formula(conclusion.clone());
            let mut checker = Checker::new(&problem, signature, &steps);
            if checker.verify_parents(index).and_then(|()| checker.verify(index)).is_err() {
                *refused.entry(format!("{rule:?}")).or_insert(0) += 1;
            } else {
                for structure in (0..20).map(|_| Structure::random(rng, signature)) {
                    let holds = |step: &usize| {
                        structure.holds(formula(&steps[*step]).unwrap(), &BTreeMap::new())
                    };
                    let follows = holds(&index) || !steps[index].parents.iter().all(holds);
                    assert!(follows, "seed {seed}: {}\n{text}", conclusion.display(signature));
                }
            }
            steps[index].statement = original;
        }
    }
    assert!(refused.len() == 4 && refused.values().all(|&count| count > 100), "{refused:?}");
}

/// A derivation that is written out by hand, after the problem's formulas.
struct Script {
    problem: Problem,
    signature: Signature,
    steps: Vec<Step>,
}

impl Script {
    fn new(text: &str) -> Self {
        let problem = read(text);
        let inputs = problem.formulas.iter().enumerate().map(|(index, input)| Step {
            statement: Statement::Formula(input.formula.clone()),
            inference: Inference::Input(index),
            parents: Vec::new(),
        });
        Self { steps: inputs.collect(), signature: problem.signature.clone(), problem }
    }

    fn parse(&mut self, formula: &str) -> Formula {
        let line = format!("tff(s,plain,{formula}).");
        read_proof("test", line.as_bytes(), &mut self.signature).unwrap().remove(0).formula
    }

    fn symbol(&self, name: &str) -> Symbol {
        self.signature.symbols().find(|&symbol| self.signature[symbol].name == name).unwrap()
    }

    /// Keeps the step if it holds.
    fn step(&mut self, formula: &str, inference: Inference, parents: &[usize]) -> Verdict {
        let statement = Statement::Formula(self.parse(formula));
        self.steps.push(Step { statement, inference, parents: parents.to_vec() });
        verify_all(&self.problem, &self.signature, &self.steps)
            .inspect_err(|_| _ = self.steps.pop())
    }

    fn define(&mut self, formula: &str, name: &str) -> Verdict {
        self.parse(formula);
        self.step(formula, Inference::Define(self.symbol(name)), &[])
    }

    /// Replaces the variable with the given index in step 0 by `name(arguments)`.
    fn skolemize(&mut self, formula: &str, index: u32, name: &str, arguments: &[u32]) -> Verdict {
        self.parse(formula);
        let variable = |index| Variable { index, sort: crate::logic::Sort::INDIVIDUAL };
        let arguments = arguments.iter().map(|&index| Term::Variable(variable(index))).collect();
        let witness = Term::Application(self.symbol(name), arguments);
        self.step(formula, Inference::Skolemize(vec![(variable(index), witness)]), &[0])
    }
}

fn premise(formula: &str) -> Script {
    Script::new(&format!("tff(t,type,s: $tType). tff(t,type,d: s). tff(a,axiom,{formula})."))
}

fn transforms(parent: &str, rule: Transformation, conclusion: &str) -> bool {
    premise(parent).step(conclusion, Inference::Transform(rule), &[0]).is_ok()
}

#[track_caller]
fn assert_refused(verdict: Verdict, reason: &str) {
    assert!(verdict.is_err_and(|found| found.contains(reason)), "{verdict:?}");
}

#[test]
fn an_input_must_be_the_problems_formula() {
    let mut script = premise("! [X] : p(X,c)");
    assert_eq!(script.step("! [Y] : p(Y,c)", Inference::Input(0), &[]), Ok(()));
    assert_refused(script.step("! [Y] : p(Y,Y)", Inference::Input(0), &[]), "differs");
    assert_refused(script.step("$false", Inference::Input(1), &[]), "not in the problem");
}

#[test]
fn conjectures_can_only_be_negated_all_together() {
    let mut script = Script::new("fof(a,axiom,a). fof(g,conjecture,g). fof(h,conjecture,h).");
    assert_refused(script.step("g", Inference::Transform(Clausify), &[1]), "assumes");
    assert_refused(script.step("~ a", Inference::Negate, &[0]), "not the whole");
    assert_refused(script.step("~ g", Inference::Negate, &[1]), "not the whole");
    assert_refused(script.step("g & g", Inference::Conjoin, &[1, 1]), "not the conjectures");
    assert_refused(script.step("g & a", Inference::Conjoin, &[1, 2]), "not their conjunction");
    assert_refused(script.step("$true", Inference::Conjoin, &[]), "number of parents");
    assert_eq!(script.step("g & h", Inference::Conjoin, &[1, 2]), Ok(()));
    assert_refused(script.step("g", Inference::Transform(Normalize), &[3]), "assumes");
    assert_refused(script.step("~ g", Inference::Negate, &[3]), "not the negation");
    assert_eq!(script.step("~ (g & h)", Inference::Negate, &[3]), Ok(()));

    let atom = Atom::Predicate(script.symbol("g"), Box::new([]));
    script.steps[1].statement = Statement::Clause(vec![Literal { positive: true, atom }]);
    assert_refused(verify_all(&script.problem, &script.signature, &script.steps), "as a clause");
}

#[test]
fn a_definition_must_be_conservative() {
    let mut script = premise("! [X] : p(X)");
    assert_refused(script.define("! [X] : (p(X) <=> $false)", "p"), "already in use");
    assert_refused(script.define("n <=> ~ n", "n"), "circular");
    assert_refused(script.define("! [X] : (n <=> p(X))", "n"), "not of the form");
    assert_refused(script.define("! [X,Y] : (m(X,X) <=> p(Y))", "m"), "not of the form");
    assert_refused(script.define("! [X] : (k(f(X)) <=> p(X))", "k"), "not of the form");
    assert_refused(script.define("! [X] : (p(X) <=> k(X))", "k"), "not of the form");
    assert_eq!(script.define("n <=> ~ later", "n"), Ok(()));
    assert_refused(script.define("n <=> later", "n"), "already in use");
    assert_refused(script.define("later <=> n", "later"), "already in use");
}

#[test]
fn folding_must_respect_the_definition() {
    let mut script = premise("! [X,Y] : (a | ? [Z] : r(X,Z))");
    script.define("! [X] : (n(X) <=> ? [Z] : r(X,Z))", "n").unwrap();
    let fold = Inference::Transform(Fold);
    assert_refused(script.step("! [X,Y] : (a | n(Y))", fold.clone(), &[0, 1]), "unfolding");
    assert_refused(script.step("! [X,Y] : (a | n(X))", fold.clone(), &[0]), "unfolding");
    assert_refused(script.step("! [X,Y] : (a | n(X))", fold.clone(), &[0, 0]), "no definition");
    assert_eq!(script.step("! [X,Y] : (a | n(X))", fold, &[0, 1]), Ok(()));
}

#[test]
fn a_skolem_term_must_be_new_and_depend_on_enough() {
    let mut script = premise("! [X,W] : ? [Y] : ! [Z] : r(f(X),Y,Z)");
    let mut replace = |term: &str, index, arguments: &[u32]| {
        let formula = format!("! [X,W] : ! [Z] : r(f(X),{term},Z)");
        script.skolemize(&formula, index, &term[..1], arguments)
    };
    assert_refused(replace("f(X)", 2, &[0]), "already in use");
    assert_refused(replace("c", 2, &[]), "lacks a variable");
    assert_refused(replace("g(W)", 2, &[1]), "lacks a variable");
    assert_refused(replace("h(X,Z)", 2, &[0, 3]), "out of scope");
    assert_refused(replace("g(X)", 3, &[0]), "not existential");
    assert_refused(replace("g(W)", 2, &[0]), "not its parent");
    assert_eq!(replace("g(X)", 2, &[0]), Ok(()));
    assert_refused(replace("g(X)", 2, &[0]), "already in use");

    for context in ["~ _", "_ => a", "_ <=> a"] {
        let mut script = premise(&context.replace('_', "(? [X] : p(X))"));
        let verdict = script.skolemize(&context.replace('_', "p(c)"), 0, "c", &[]);
        assert_refused(verdict, "not existential");
    }
}

#[test]
fn quantifiers_move_only_as_logic_allows() {
    let moves = |parent, conclusion| transforms(parent, Miniscope, conclusion);
    assert!(moves("! [X] : ? [Y] : (p(X) & q(Y))", "(! [X] : p(X)) & (? [Y] : q(Y))"));
    assert!(moves("! [X] : (p(X) & q(X))", "(! [X] : p(X)) & (! [X] : q(X))"));
    assert!(!moves("! [X] : (p(X) | q(X))", "(! [X] : p(X)) | (! [X] : q(X))"));
    assert!(!moves("(? [X] : p(X)) & (? [X] : q(X))", "? [X] : (p(X) & q(X))"));
    assert!(!moves("! [X] : ? [Y] : r(X,Y)", "? [Y] : ! [X] : r(X,Y)"));
    assert!(!moves("! [X] : r(X,X)", "! [X,Y] : r(X,Y)"));
    assert!(!moves("? [X] : p(X)", "! [X] : p(X)"));
    assert!(!moves("! [X,Y] : X = Y", "! [X: s,Y: s] : X = Y"));
}

#[test]
fn a_clause_must_come_from_its_parent() {
    let gives = |parent, conclusion| transforms(parent, Clausify, conclusion);
    assert!(gives("! [X,Y] : ((p(X) & p(Y)) | q(Y))", "! [Y] : (p(Y) | q(Y))"));
    assert!(gives("(? [X] : p(X)) & a", "a"));
    assert!(!gives("? [X] : p(X)", "! [X] : p(X)"));
    assert!(!gives("a | ? [X] : p(X)", "a"));
    assert!(!gives("! [X] : r(X,X)", "! [X,Y] : r(X,Y)"));
    assert!(!gives("a | c != e", "a"));
    assert!(!gives("$true", "$false"));
    for rule in [Clausify, Normalize] {
        assert!(!transforms("! [X,Y] : X = Y", rule, "! [X: s,Y: s] : X = Y"));
    }
}

#[test]
fn a_deep_nest_of_equivalences_is_refused_and_not_expanded() {
    let mut script = premise(&format!("{}a{}", "(a <=> ".repeat(60), ")".repeat(60)));
    assert_refused(script.step("a", Inference::Transform(Clausify), &[0]), "too deep");
}
