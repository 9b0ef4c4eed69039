//! What the language says of interpreted symbols, and the definitions of abbreviations, as axioms.
//!
//! The engines know by themselves that rigid symbols differ. The disequations of a few are stated
//! as well, since a search can then take them as a reason for an instance.

use crate::logic::{Formula, Meaning, Problem, Signature, Sort, Symbol, Term, Variable};

/// Up to this many terms, every pair is said to differ.
pub const FEW: usize = 32;

#[derive(Clone, Debug)]
pub struct Axiom {
    pub formula: Formula,
    /// The symbol that it defines, or whose law it is.
    pub subject: Option<Symbol>,
}

pub fn axioms(problem: &Problem) -> Vec<Axiom> {
    let (mut signature, plain) =
        (problem.signature.clone(), |formula| Axiom { formula, subject: None });
    let mut axioms: Vec<_> = distinctness(&signature).into_iter().map(plain).collect();
    for symbol in signature.symbols() {
        axioms.extend(
            signature
                .laws(symbol)
                .into_iter()
                .map(|formula| Axiom { formula, subject: Some(symbol) }),
        );
    }
    debug_assert_eq!(signature.symbols().len(), problem.signature.symbols().len());
    let definitions = problem.abbreviations.iter();
    axioms
        .extend(definitions.map(|it| Axiom { formula: it.definition(), subject: Some(it.symbol) }));
    axioms
}

fn distinctness(signature: &Signature) -> Vec<Formula> {
    let objects: Vec<_> = signature.symbols_meaning(Meaning::DistinctObject).collect();
    let mut axioms = disjointness(&objects, signature);
    let mut constructors: Vec<_> = signature.symbols_meaning(Meaning::Constructor).collect();
    constructors.sort_by_key(|&it| signature[it].result);
    for of_sort in constructors.chunk_by(|&a, &b| signature[a].result == signature[b].result) {
        axioms.extend(disjointness(of_sort, signature));
        // The laws of selectors and testers say the same.
        let has_tester = |&constructor: &Symbol| {
            signature.symbols_meaning(Meaning::Tester { constructor }).next().is_some()
        };
        if !of_sort.iter().all(|it| has_tester(it) && signature.selectors(*it).is_some()) {
            axioms.extend(
                of_sort.iter().flat_map(|&constructor| injectivity(constructor, signature)),
            );
            axioms.push(exhaustiveness(of_sort, signature));
        }
    }
    axioms
}

/// Of many symbols, only neighbours are kept apart. That still shows each of them to a search.
fn disjointness(symbols: &[Symbol], signature: &Signature) -> Vec<Formula> {
    let reach = if symbols.len() <= FEW { FEW } else { 1 };
    let mut axioms = Vec::new();
    for (index, &left) in symbols.iter().enumerate() {
        for &right in symbols[index + 1..].iter().take(reach) {
            let mut bound = Vec::new();
            let [left, right] = [left, right].map(|head| general(head, signature, &mut bound));
            axioms.push(Formula::for_all(bound, Formula::unequal(left, right)));
        }
    }
    axioms
}

fn injectivity(constructor: Symbol, signature: &Signature) -> impl Iterator<Item = Formula> {
    let arity = signature[constructor].arguments.len();
    (0..arity).map(move |index| {
        let mut bound = Vec::new();
        let [left, right] = [(); 2].map(|()| general(constructor, signature, &mut bound));
        let [first, second] = [index, arity + index].map(|at| Term::Variable(bound[at]));
        let clause = vec![Formula::unequal(left, right), Formula::equal(first, second)];
        Formula::for_all(bound, Formula::Or(clause))
    })
}

fn exhaustiveness(constructors: &[Symbol], signature: &Signature) -> Formula {
    let sort: Sort = signature[constructors[0]].result.expect("a constructor is a function");
    let value = Variable { index: 0, sort };
    let mut bound = vec![value];
    let cases = constructors.iter().map(|&constructor| {
        let first = bound.len();
        let made = general(constructor, signature, &mut bound);
        match (&bound[first..], Formula::equal(Term::Variable(value), made)) {
            ([], case) => case,
            (fields, case) => Formula::Exists(fields.to_vec(), Box::new(case)),
        }
    });
    Formula::for_all(vec![value], Formula::Or(cases.collect()))
}

/// `head` applied to new variables, which join `bound`.
fn general(head: Symbol, signature: &Signature, bound: &mut Vec<Variable>) -> Term {
    let arguments = signature[head].arguments.iter().map(|&sort| {
        bound.push(Variable { index: bound.len() as u32, sort });
        Term::Variable(bound[bound.len() - 1])
    });
    Term::Application(head, arguments.collect())
}
