//! Lists the inferences between a new clause and the active ones.

use super::clause::{Clause, ClauseId, Literal};
use super::inference::{Inference, Place, Rule, SEVERAL};
use super::state::State;
use super::terms::{Fingerprints, Term, Terms};

/// The eligible parts of the active clauses. Those of retired clauses linger until a purge.
#[derive(Default)]
pub struct Partners {
    /// Without a positive equation in the input there never is one, and no target is needed.
    has_equations: bool,
    /// The negative ones, and the positive ones.
    atoms: [Fingerprints<Place>; 2],
    /// The sides of positive equations.
    sources: Fingerprints<Place>,
    /// The subterms that an equation may replace.
    targets: Fingerprints<Place>,
    /// The `X = Y` of each extensionality axiom, and the ground disequations that are units.
    extensionalities: Vec<Place>,
    disequations: Vec<Place>,
}

/// Visits each subterm of a literal that is open to superposition, with the direction of its side.
fn for_each_target(literal: Literal, terms: &Terms, mut visit: impl FnMut(Term, bool)) {
    for is_flipped in literal.directions() {
        let side = &literal.sides(is_flipped)[..1];
        let tops = if literal.is_equation() { side } else { terms.arguments(literal.left) };
        tops.iter().for_each(|&top| terms.for_each_subterm(top, &mut |it| visit(it, is_flipped)));
    }
}

impl Partners {
    pub fn new(has_equations: bool) -> Self {
        Self { has_equations, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.atoms.iter().chain([&self.sources, &self.targets]).map(Fingerprints::bytes).sum()
    }

    pub fn purge(&mut self, State { terms, is_active, .. }: &State) {
        for index in self.atoms.iter_mut().chain([&mut self.sources, &mut self.targets]) {
            index.retain(terms, |place| is_active[place.clause.index()]);
        }
        for places in [&mut self.extensionalities, &mut self.disequations] {
            places.retain(|place| is_active[place.clause.index()]);
        }
    }

    /// As [`Self::add`], for extensionality resolution. No ordering favours `X = Y`, yet to show
    /// two sets equal one must begin there.
    pub fn add_extensional(&mut self, clause: ClauseId, state: &State, out: &mut Vec<Inference>) {
        let Clause { literals, lineage, .. } = &state.clauses[clause.index()];
        let mut equations = literals.iter().zip(0..).filter(|it| it.0.is_equation());
        let (Some((equation, literal)), None) = (equations.next(), equations.next()) else {
            return;
        };
        let own = Place { clause, literal, is_flipped: false };
        let infer = |axiom, goal| Inference::new(Rule::Extensionality, axiom, goal, Term::TRUE);
        if equation.positive
            && equation.left.is_variable()
            && equation.right.is_variable()
            && !lineage.is_derived()
        {
            out.extend(self.disequations.iter().map(|&it| infer(own, it)));
            self.extensionalities.push(own);
        } else if literals.len() == 1 && !equation.positive && equation.is_ground(&state.terms) {
            out.extend(self.extensionalities.iter().map(|&it| infer(it, own)));
            self.disequations.push(own);
        }
    }

    /// About how many inferences the literal would have now.
    pub fn count(&self, literal: Literal, terms: &Terms) -> usize {
        let mut count = 0;
        let mut add = |index: &Fingerprints<Place>, query| {
            index.unifiable(terms, query, |_, places| count += places.len());
        };
        if !literal.is_equation() {
            add(&self.atoms[usize::from(!literal.positive)], literal.left);
        } else if literal.positive {
            literal.directions().for_each(|it| add(&self.targets, literal.sides(it)[0]));
        }
        if self.has_equations {
            for_each_target(literal, terms, |target, _| add(&self.sources, target));
        }
        count
    }

    /// Adds an active clause, and lists its inferences with the others and with itself.
    pub fn add(
        &mut self,
        clause: ClauseId,
        eligible: &[u8],
        state: &mut State,
        out: &mut Vec<Inference>,
    ) {
        let State { terms, unifier, clauses, is_active, .. } = state;
        let literals = &clauses[clause.index()].literals;
        let mut list =
            |index: &Fingerprints<Place>, query, infer: &dyn Fn(Place, Term) -> Inference| {
                index.unifiable(terms, query, |term, places| {
                    if places.len() == 1 || unifier.unify(terms, (query, false), (term, true)) {
                        terms.tick(places.len());
                        let live = places.iter().filter(|it| is_active[it.clause.index()]);
                        out.extend(live.map(|&place| infer(place, term)));
                    }
                });
            };

        let mut targets = Vec::new();
        for &literal in eligible.iter().filter(|_| self.has_equations) {
            for_each_target(literals[usize::from(literal)], terms, |target, is_flipped| {
                targets.push((target, literal, is_flipped));
            });
        }
        targets.sort_unstable();
        targets.dedup();
        for occurrences in targets.chunk_by(|a, b| a.0 == b.0) {
            let (target, literal, is_flipped) = occurrences[0];
            let literal = if occurrences.len() == 1 { literal } else { SEVERAL };
            let own = Place { clause, literal, is_flipped };
            list(&self.sources, target, &|it, _| {
                Inference::new(Rule::Superposition, it, own, target)
            });
            self.targets.insert(terms, target, own);
        }

        for &index in eligible {
            let literal = literals[usize::from(index)];
            for is_flipped in literal.directions() {
                let (own, [side, _]) =
                    (Place { clause, literal: index, is_flipped }, literal.sides(is_flipped));
                if !literal.is_equation() {
                    let opposite = &self.atoms[usize::from(!literal.positive)];
                    list(opposite, side, &|it, atom| {
                        Inference::new(Rule::Resolution, it, own, atom)
                    });
                    self.atoms[usize::from(literal.positive)].insert(terms, side, own);
                } else if literal.positive {
                    let infer = |it, target| Inference::new(Rule::Superposition, own, it, target);
                    list(&self.targets, side, &infer);
                    self.sources.insert(terms, side, own);
                }
            }
        }
        eligible.iter().for_each(|&it| list_alone(clause, it, literals, terms, out));
    }
}

/// The inferences on an eligible literal that have no other premise.
fn list_alone(
    clause: ClauseId,
    index: u8,
    literals: &[Literal],
    terms: &Terms,
    out: &mut Vec<Inference>,
) {
    let place = |literal, is_flipped| Place { clause, literal, is_flipped };
    let mut push = |rule, first, second| out.push(Inference::new(rule, first, second, Term::TRUE));
    let (literal, own) = (literals[usize::from(index)], place(index, false));
    if !literal.positive {
        if literal.is_equation() {
            push(Rule::EqualityResolution, own, own);
        }
        return;
    }
    for (other, at) in literals.iter().zip(0..).filter(|it| it.0.positive && it.1 != index) {
        if literal.is_equation() && other.is_equation() {
            for (first, second) in literal.directions().flat_map(|it| [(it, false), (it, true)]) {
                push(Rule::EqualityFactoring, place(index, first), place(at, second));
            }
        } else if !literal.is_equation()
            && !other.is_equation()
            && terms[literal.left].head == terms[other.left].head
        {
            push(Rule::Factoring, own, place(at, false));
        }
    }
}
