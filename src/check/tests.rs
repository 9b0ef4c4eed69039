//! The rule for clauses, and the ground solver that feeds it, against brute force.

use fastrand::Rng;

use super::{Failure, check};
use crate::logic::*;
use crate::prover::try_to_prove;
use crate::syntax::Print;
use crate::testing::seeds;

/// Declares each symbol at its first use.
#[derive(Default)]
struct Builder(Signature);

impl Builder {
    fn symbol(&mut self, name: String, arity: usize, result: Option<Sort>) -> Symbol {
        let known = self.0.symbols().find(|&symbol| self.0[symbol].name == name);
        let (arguments, origin) = (vec![Sort::INDIVIDUAL; arity], Origin::Input);
        known.unwrap_or_else(|| {
            self.0.add_symbol(Declaration::free(name, arguments, result, origin))
        })
    }

    fn term(&mut self, name: impl Into<String>, arguments: Vec<Term>) -> Term {
        let head = self.symbol(name.into(), arguments.len(), Some(Sort::INDIVIDUAL));
        Term::Application(head, arguments.into())
    }

    fn atom(&mut self, name: impl Into<String>, arguments: Vec<Term>) -> Atom {
        Atom::Predicate(self.symbol(name.into(), arguments.len(), None), arguments.into())
    }

    /// Whether the ground solver finds a refutation, which must then pass the check.
    fn refutes(&self, premises: &[Vec<Literal>]) -> bool {
        let line = |clause: &Vec<Literal>| format!("cnf(c,axiom,{}).\n", clause.display(&self.0));
        try_to_prove(
            &("% Clauses.\n".to_owned() + &String::from_iter(premises.iter().map(line))),
            0,
        )
        .is_some()
    }

    /// Whether the checker accepts a chain from these parents.
    fn accepts(&self, parents: &[Vec<Literal>], conclusion: &[Literal]) -> bool {
        let (mut problem, mut steps) = (Problem::default(), Vec::new());
        problem.signature = self.0.clone();
        for (index, parent) in parents.iter().enumerate() {
            let disjunct = |Literal { positive, atom }: &Literal| match Formula::Atom(atom.clone())
            {
                atom if *positive => atom,
                atom => Formula::Not(Box::new(atom)),
            };
            let formula = Formula::Or(parent.iter().map(disjunct).collect());
            let (statement, inference) =
                (Statement::Formula(formula.clone()), Inference::Input(index));
            steps.push(Step { statement, inference, parents: Vec::new() });
            let wording =
                Wording { file: "".into(), language: "cnf", text: "".into(), variables: "".into() };
            problem.formulas.push(InputFormula {
                name: "c".into(),
                role: Role::Premise("axiom"),
                formula,
                wording,
            });
        }
        steps.push(Step {
            statement: Statement::Clause(conclusion.into()),
            inference: Inference::Chain(vec![Vec::new(); parents.len()]),
            parents: (0..parents.len()).collect(),
        });
        match check(&problem, Derivation { signature: self.0.clone(), steps }, &Cancel::default()) {
            Err(Failure::BadStep { index, .. }) => {
                assert_eq!(index, parents.len());
                false
            }
            _ => true,
        }
    }
}

fn literal(positive: bool, atom: Atom) -> Literal {
    Literal { positive, atom }
}

fn equation(positive: bool, left: &Term, right: &Term) -> Literal {
    literal(positive, Atom::equality(left.clone(), right.clone()))
}

/// Tries every way to split `terms`, which holds all subterms, into classes.
fn has_model(premises: &[Vec<Literal>], terms: &[Term], classes: &mut Vec<usize>) -> bool {
    if classes.len() < terms.len() {
        let unused = classes.iter().max().map_or(0, |class| class + 1);
        return (0..=unused).any(|class| {
            classes.push(class);
            let found = has_model(premises, terms, classes);
            classes.pop();
            found
        });
    }
    let class = |term: &Term| classes[terms.iter().position(|other| other == term).unwrap()];
    let shape = |head: &Symbol, arguments: &[Term]| {
        (*head, arguments.iter().map(class).collect::<Vec<_>>())
    };
    let shapes = terms.iter().map(|term| match term {
        Term::Application(head, arguments) => (shape(head, arguments), class(term)),
        Term::Variable(_) => unreachable!(),
    });
    let shapes: Vec<_> = shapes.collect();
    if shapes.iter().any(|a| shapes.iter().any(|b| a.0 == b.0 && a.1 != b.1)) {
        return false;
    }
    let mut atoms = Vec::new();
    let mut value = |literal: &Literal| match &literal.atom {
        Atom::Equality(sides) => Ok((class(&sides[0]) == class(&sides[1])) == literal.positive),
        Atom::Predicate(head, arguments) => {
            let atom = shape(head, arguments);
            if !atoms.contains(&atom) {
                atoms.push(atom.clone());
            }
            Err((atoms.iter().position(|other| *other == atom).unwrap(), literal.positive))
        }
    };
    let clauses: Vec<Vec<_>> =
        premises.iter().map(|premise| premise.iter().map(&mut value).collect()).collect();
    (0..1u32 << atoms.len()).any(|bits| {
        let holds = |value: &Result<bool, (usize, bool)>| {
            value.unwrap_or_else(|(atom, positive)| (bits >> atom & 1 == 1) == positive)
        };
        clauses.iter().all(|clause| clause.iter().any(holds))
    })
}

/// Six terms with all their subterms, and some clauses over them.
fn random_clauses(rng: &mut Rng, builder: &mut Builder) -> (Vec<Term>, Vec<Vec<Literal>>) {
    let mut terms = vec![builder.term("a", vec![]), builder.term("b", vec![])];
    let pick = |rng: &mut Rng, terms: &[Term], count| -> Vec<_> {
        (0..count).map(|_| rng.choice(terms).unwrap().clone()).collect()
    };
    while terms.len() < 6 {
        let arity = [0, 1, 1, 2][rng.usize(..4)];
        let name = format!("{}{arity}", ["f", "f", "g"][rng.usize(..3)]);
        let term = builder.term(name, pick(rng, &terms, arity));
        if !terms.contains(&term) {
            terms.push(term);
        }
    }
    let mut atoms = Vec::new();
    for (name, arity) in [("p", 0), ("q", 1), ("q", 1), ("r", 1), ("s", 2), ("s", 2)] {
        atoms.push(builder.atom(name, pick(rng, &terms, arity)));
        for sides in pick(rng, &terms, 4).chunks(2) {
            atoms.push(Atom::equality(sides[0].clone(), sides[1].clone()));
        }
    }
    let width = rng.usize(1..=3);
    let count = rng.usize(3..8 * width * width);
    let mut any_literal = || literal(rng.bool(), rng.choice(&atoms).unwrap().clone());
    (terms, (0..count).map(|_| (0..width).map(|_| any_literal()).collect()).collect())
}

#[test]
fn agrees_with_brute_force() {
    let mut verdicts = [0; 2];
    for seed in seeds(1000) {
        let mut builder = Builder::default();
        let (terms, premises) = random_clauses(&mut Rng::with_seed(seed), &mut builder);
        let is_refuted = builder.refutes(&premises);
        assert_eq!(is_refuted, !has_model(&premises, &terms, &mut Vec::new()), "seed {seed}");
        verdicts[usize::from(is_refuted)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn a_chain_holds_only_if_it_follows_and_always_if_it_follows_from_units() {
    let mut verdicts = [[0; 2]; 2];
    for seed in seeds(4000) {
        let (rng, mut builder) = (&mut Rng::with_seed(seed), Builder::default());
        let (terms, mut parents) = random_clauses(rng, &mut builder);
        let conclusion = parents.pop().unwrap();
        parents.truncate(8);
        let units = rng.usize(..=parents.len());
        parents[..units].iter_mut().for_each(|parent| parent.truncate(1));
        let (is_accepted, are_units) =
            (builder.accepts(&parents, &conclusion), parents.iter().all(|it| it.len() == 1));
        parents.extend(conclusion.into_iter().map(|it| vec![literal(!it.positive, it.atom)]));
        let follows = !has_model(&parents, &terms, &mut Vec::new());
        assert!(is_accepted == follows || follows && !are_units, "seed {seed}");
        verdicts[usize::from(are_units)][usize::from(is_accepted)] += 1;
    }
    assert!(verdicts.as_flattened().iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn the_empty_set_has_a_model_and_the_empty_clause_has_none() {
    assert!(!Builder::default().refutes(&[]));
    assert!(Builder::default().refutes(&[Vec::new()]));
}

/// Learning over the premises' own atoms takes exponential time here.
#[test]
fn refutes_a_long_chain_of_diamonds() {
    let mut builder = Builder::default();
    let mut named = |name: &str, index: usize| builder.term(format!("{name}{index}"), vec![]);
    let mut premises = vec![vec![equation(false, &named("x", 0), &named("x", 100))]];
    for index in 0..100 {
        let ends = [named("x", index), named("x", index + 1)];
        for (left, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (y, z) = (named("y", index), named("z", index));
            premises.push(vec![equation(true, &ends[left], &y), equation(true, &ends[right], &z)]);
        }
    }
    assert!(builder.refutes(&premises));
    assert!(!builder.refutes(&premises[..premises.len() - 1]));
}

/// Every link is a case split, and each case needs congruence.
#[test]
fn refutes_thousands_of_clauses() {
    let (mut builder, mut premises) = (Builder::default(), Vec::new());
    let first = builder.term("x0", vec![]);
    let holds = |builder: &mut Builder, positive, term: &Term| {
        let argument = builder.term("f", vec![term.clone()]);
        literal(positive, builder.atom("p", vec![argument]))
    };
    premises.push(vec![holds(&mut builder, true, &first)]);
    let mut last = first;
    for index in 1..=700 {
        let [x, y, z] = ["x", "y", "z"].map(|name| builder.term(format!("{name}{index}"), vec![]));
        premises.push(vec![equation(true, &last, &y), equation(true, &last, &z)]);
        for case in [y, z] {
            premises.push(vec![holds(&mut builder, false, &case), holds(&mut builder, true, &x)]);
        }
        last = x;
    }
    premises.push(vec![holds(&mut builder, false, &last)]);
    Rng::with_seed(0).shuffle(&mut premises);
    assert!(builder.refutes(&premises));
}

#[test]
fn seven_pigeons_do_not_fit_six_holes() {
    let (mut builder, mut premises) = (Builder::default(), Vec::new());
    let holes: Vec<_> = (0..6).map(|hole| builder.term(format!("h{hole}"), vec![])).collect();
    let pigeons: Vec<_> = (0..7).map(|pigeon| builder.term(format!("c{pigeon}"), vec![])).collect();
    for (index, pigeon) in pigeons.iter().enumerate() {
        premises.push(holes.iter().map(|hole| equation(true, pigeon, hole)).collect());
        premises.extend(pigeons[..index].iter().map(|other| vec![equation(false, pigeon, other)]));
    }
    assert!(builder.refutes(&premises));
    assert!(!builder.refutes(&premises[1..]));
}

#[test]
fn a_derivation_may_neither_retype_a_symbol_nor_state_a_chain_as_a_formula() {
    let problem = crate::testing::problem("fof(a,axiom,! [X] : (p(X) | q(X))).");
    let statement = Statement::Formula(problem.formulas[0].formula.clone());
    let input = Step { statement, inference: Inference::Input(0), parents: vec![] };
    let chain =
        Step { inference: Inference::Chain(vec![vec![]]), parents: vec![0], ..input.clone() };
    let verdict =
        |signature, steps| check(&problem, Derivation { signature, steps }, &<_>::default());
    let failure = verdict(problem.signature.clone(), vec![input.clone(), chain]).unwrap_err();
    assert!(matches!(failure, Failure::BadStep { index: 1, reason: "it is not a clause", .. }));
    let retyped = crate::testing::problem("fof(a,axiom,p | q).").signature;
    assert_eq!(verdict(retyped, vec![input]).unwrap_err(), Failure::Retyped);
}
