//! The working behind one chain of a derivation: a calculation, or a list of consequences.

use rustc_hash::FxHashMap;

use super::closure::{Closure, Id};
use crate::logic::{Atom, Inference, Literal, Step, Substitution, Term};

/// A parent is given by its index in the derivation.
pub enum Working {
    /// From a term, through others that one equation each leads to. It may contradict a parent.
    Calculation { start: Term, links: Vec<(Term, usize)>, contradicts: Option<usize> },
    /// The last line is the conclusion, or else a contradiction.
    Consequences { supposes_not: bool, lines: Vec<Consequence> },
}

pub struct Consequence {
    pub literals: Vec<Literal>,
    pub parents: Vec<usize>,
}

/// One use of a parent.
struct Instance {
    parent: usize,
    literals: Vec<Fact>,
}

#[derive(Clone)]
struct Fact {
    literal: Literal,
    /// The sides of an equation. Any other atom is a term, and has both places.
    terms: [Id; 2],
}

impl Fact {
    fn new(positive: bool, atom: Atom, closure: &mut Closure) -> Self {
        let terms = match &atom {
            Atom::Equality(sides) => sides.each_ref().map(|it| closure.add(it)),
            Atom::Predicate(head, arguments) => {
                [closure.add(&Term::Application(*head, arguments.clone())); 2]
            }
        };
        Self { literal: Literal { positive, atom }, terms }
    }

    /// Its sign, if it is an equation.
    fn equates(&self) -> Option<bool> {
        self.literal.atom.predicate().is_none().then_some(self.literal.positive)
    }

    fn negated(&self) -> Self {
        let mut negation = self.clone();
        negation.literal.positive ^= true;
        negation
    }
}

/// `is_stated` says of a parent whether the reader has seen it as it is, so that it needs no line.
pub fn working(
    steps: &[Step],
    Step { statement, parents, .. }: &Step,
    substitutions: &[Substitution],
    is_stated: impl Fn(usize) -> bool,
) -> Working {
    let mut closure = Closure::default();
    let mut facts = |literals: Option<Vec<(bool, &Atom)>>, substitution: &Substitution| {
        let values = FxHashMap::from_iter(substitution.iter().map(|(variable, it)| (variable, it)));
        let mut image = |it| values.get(&it).map_or(Term::Variable(it), |&it| it.clone());
        let fact = |(sign, atom): (bool, &Atom)| {
            Fact::new(sign, atom.substitute(&mut image), &mut closure)
        };
        Vec::from_iter(literals.into_iter().flatten().map(fact))
    };
    let conclusion = facts(statement.as_clause(), &Vec::new());
    let uses = parents.iter().zip(substitutions);
    let uses = uses.filter(|(it, _)| !matches!(steps[**it].inference, Inference::Define(_)));
    let instance = |(&parent, it): (&usize, _)| Instance {
        parent,
        literals: facts(steps[parent].statement.as_clause(), it),
    };
    let instances = Vec::from_iter(uses.map(instance));
    let known = || Known { closure: closure.clone(), facts: FxHashMap::default() };
    calculation(&conclusion, &instances, closure.clone())
        .or_else(|| known().consequences(&conclusion, &instances, false, &is_stated))
        .or_else(|| known().consequences(&conclusion, &instances, true, &is_stated))
        .expect("supposing not, there is always something to say")
}

/// If all the parents are equations, but for one that is denied in place of a conclusion.
fn calculation(
    conclusion: &[Fact],
    instances: &[Instance],
    mut closure: Closure,
) -> Option<Working> {
    let (mut equations, mut targets) = (Vec::new(), Vec::new());
    for fact in conclusion {
        targets.push((fact.equates()?.then_some(fact.terms)?, None));
    }
    for Instance { parent, literals } in instances {
        let [fact @ Fact { terms: [left, right], .. }] = &literals[..] else { return None };
        match fact.equates()? {
            true => equations.push((*left, *right, *parent)),
            false => targets.push((fact.terms, Some(*parent))),
        }
    }
    let [([left, right], contradicts)] = targets[..] else { return None };
    closure.assume(equations);
    closure.are_equal(left, right).then_some(())?;
    let links = closure.rewriting(left, right).into_iter().map(|(it, by)| (closure.term(it), by));
    Some(Working::Calculation { start: closure.term(left), links: links.collect(), contradicts })
}

struct Known {
    closure: Closure,
    /// By sign and terms, but for equations. One that has no line of its own has a parent to cite.
    facts: FxHashMap<(bool, [Id; 2]), Option<usize>>,
}

impl Known {
    /// Fails if the conclusion is needed before the last parent, unless it `supposes_not`.
    fn consequences(
        mut self,
        conclusion: &[Fact],
        instances: &[Instance],
        supposes_not: bool,
        is_stated: impl Fn(usize) -> bool,
    ) -> Option<Working> {
        let (mut lines, mut unused) = (Vec::new(), Vec::new());
        for (place, Instance { parent, literals }) in instances.iter().enumerate() {
            let is_last = place + 1 == instances.len();
            if if supposes_not { place == 0 } else { is_last } {
                conclusion.iter().for_each(|it| self.assume(&it.negated(), None));
            }
            let (mut open, mut parents) = (Vec::<&Fact>::new(), vec![*parent]);
            for fact in literals {
                match self.refutation(fact) {
                    Some(cited) => parents.extend(cited),
                    None if open.iter().any(|it| it.literal == fact.literal) => {}
                    None => open.push(fact),
                }
            }
            unused.retain(|it| !parents.contains(it));
            match open[..] {
                [] => {
                    lines.push(Consequence { literals: Vec::new(), parents });
                    break;
                }
                _ if is_last && !supposes_not && !conclusion.is_empty() => return None,
                [fact]
                    if literals.len() == 1
                        && fact.equates() != Some(true)
                        && is_stated(*parent) =>
                {
                    self.assume(fact, Some(*parent));
                    unused.push(*parent);
                    continue;
                }
                [fact] => self.assume(fact, None),
                _ if !supposes_not => return None,
                _ => {}
            }
            lines.push(Consequence {
                literals: open.iter().map(|it| it.literal.clone()).collect(),
                parents,
            });
        }
        // The checker knows more laws, and may have seen a contradiction that is not seen here.
        if lines.last().is_none_or(|it| !it.literals.is_empty()) {
            lines.push(Consequence { literals: Vec::new(), parents: Vec::new() });
        }
        let last = lines.last_mut()?;
        last.parents.extend(unused);
        last.literals
            .extend(conclusion.iter().filter(|_| !supposes_not).map(|it| it.literal.clone()));
        Some(Working::Consequences { supposes_not: supposes_not && !conclusion.is_empty(), lines })
    }

    fn assume(&mut self, fact: &Fact, cited: Option<usize>) {
        let Fact { literal, terms: [left, right] } = fact;
        match fact.equates() {
            Some(true) => self.closure.assume([(*left, *right, 0)]),
            _ => self.facts.extend(
                [[*left, *right], [*right, *left]].map(|it| ((literal.positive, it), cited)),
            ),
        }
    }

    /// If it is false, any parent that must be cited for that.
    fn refutation(&self, fact: &Fact) -> Option<Option<usize>> {
        let ([left, right], class) = (fact.terms, |it| self.closure.class(it));
        let denial = |terms| self.facts.get(&(!fact.literal.positive, terms)).copied();
        match fact.equates() {
            Some(false) => self.closure.are_equal(left, right).then_some(None),
            Some(true) => {
                class(left).find_map(|left| class(right).find_map(|it| denial([left, it])))
            }
            None => class(left).find_map(|it| denial([it; 2])),
        }
    }
}
