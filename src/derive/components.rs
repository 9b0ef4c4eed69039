//! The steps behind a split clause. A component `C` gets a name, `p <=> ! [X..] : C`, and its two
//! directions are clausified like any other formula.

use fnv::FnvHashMap;

use crate::logic::{
    Atom, Formula, Inference, Literal, Statement, Step, Substitution, Term, Transformation,
    Variable,
};

#[derive(Default)]
pub struct Components {
    /// For the step that states a component, the one that Skolemises the other direction.
    counterexamples: FnvHashMap<usize, usize>,
}

impl Components {
    /// Appends the steps that lead to a clause whose last literal is a name. Without a parent it is
    /// `C | ~p`. Otherwise it is `~L | p`, for a literal `L` of the parent at new constants.
    pub fn derive(
        &mut self,
        mut literals: Vec<Literal>,
        parent: Option<(usize, &Substitution)>,
        steps: &mut Vec<Step>,
    ) {
        literals.rotate_right(1);
        let source = match parent {
            None => define(&literals, steps),
            Some((component, constants)) => *(self.counterexamples.entry(component))
                .or_insert_with(|| skolemize(component, constants, steps)),
        };
        // A bank keeps an equation whichever way round it was first met.
        let mut is_stated = false;
        steps[source].statement.for_each_atom(&mut |it| is_stated |= *it == literals[1].atom);
        if let (false, Atom::Equality(sides)) = (is_stated, &mut literals[1].atom) {
            sides.reverse();
        }
        let inference = Inference::Transform(Transformation::Clausify);
        steps.push(Step {
            statement: Statement::Clause(literals),
            inference,
            parents: vec![source],
        });
    }
}

fn define(literals: &[Literal], steps: &mut Vec<Step>) -> usize {
    let (name, component) = (&literals[0].atom, &literals[1..]);
    let mut variables = Vec::new();
    component.iter().for_each(|it| it.atom.for_each_variable(&mut |it| variables.push(it)));
    variables.sort_unstable();
    variables.dedup();
    let body = Formula::ForAll(variables, Box::new(junction(component, true)));
    let definition = Formula::Equivalent(Box::new([Formula::Atom(name.clone()), body]));
    push(definition, Inference::Define(name.predicate().expect("it is a name")), None, steps)
}

/// One constant a step, as GDV wants it.
fn skolemize(component: usize, constants: &Substitution, steps: &mut Vec<Step>) -> usize {
    let Step { statement: Statement::Clause(literals), parents, .. } = steps[component].clone()
    else {
        unreachable!("a component is a clause")
    };
    let after = |count: usize| {
        let (done, left) = constants.split_at(count);
        let mut value = |variable: Variable| {
            done.iter()
                .find(|it| it.0 == variable)
                .map_or(Term::Variable(variable), |it| it.1.clone())
        };
        let instance = |it: &Literal| Literal { atom: it.atom.substitute(&mut value), ..*it };
        let mut body = junction(&Vec::from_iter(literals[1..].iter().map(instance)), false);
        if !left.is_empty() {
            body = Formula::Exists(left.iter().map(|it| it.0).collect(), Box::new(body));
        }
        Formula::Or(vec![Formula::Atom(literals[0].atom.clone()), body])
    };
    let normalize = Inference::Transform(Transformation::Normalize);
    let mut last = push(after(0), normalize, Some(parents[0]), steps);
    for (witness, count) in constants.iter().zip(1..) {
        last = push(after(count), Inference::Skolemize(vec![witness.clone()]), Some(last), steps);
    }
    last
}

/// The disjunction of the literals, or else the conjunction of their negations.
fn junction(literals: &[Literal], sign: bool) -> Formula {
    let operand = |Literal { positive, atom }: &Literal| {
        let atom = Formula::Atom(atom.clone());
        if *positive == sign { atom } else { Formula::Not(Box::new(atom)) }
    };
    match literals {
        [only] => operand(only),
        _ if sign => Formula::Or(literals.iter().map(operand).collect()),
        _ => Formula::And(literals.iter().map(operand).collect()),
    }
}

fn push(
    formula: Formula,
    inference: Inference,
    parent: Option<usize>,
    steps: &mut Vec<Step>,
) -> usize {
    let (statement, parents) = (Statement::Formula(formula), Vec::from_iter(parent));
    steps.push(Step { statement, inference, parents });
    steps.len() - 1
}
