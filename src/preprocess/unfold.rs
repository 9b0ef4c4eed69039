//! Definition unfolding: a free function that a unit equation defines is replaced by its body.

use fnv::{FnvHashMap, FnvHashSet};

use super::{Logged, Removal, simplify};
use crate::derive::{ClauseId, Log, Rule};
use crate::logic::{
    Abbreviation, Atom, Body, Cancel, Cancelled, Clause, Literal, Meaning, Signature, Symbol, Term,
    Variable,
};

/// A body may repeat its parameters, so terms would grow exponentially without these.
const MAX_BODY: usize = 16;
const MAX_ARGUMENTS_SIZE: usize = 256;

/// `f(X..) = body`, with distinct variables and no others in the body.
struct Definition {
    id: ClauseId,
    parameters: Vec<Variable>,
    body: Term,
}

type Definitions = FnvHashMap<Symbol, Definition>;

pub fn unfold(
    clauses: &mut Vec<Logged>,
    signature: &Signature,
    log: &mut Log,
    cancel: &Cancel,
) -> Result<Vec<Removal>, Cancelled> {
    let definitions = independent_definitions(clauses, signature);
    let ids: FnvHashSet<_> = definitions.values().map(|it| it.id).collect();
    let (defining, others): (Vec<_>, Vec<_>) =
        clauses.drain(..).partition(|it| ids.contains(&it.id));
    for other in others {
        cancel.check()?;
        clauses.extend(unfold_clause(other, &definitions, log));
    }
    let mut remaining = FnvHashSet::default();
    for literal in clauses.iter().flat_map(|it| &it.clause.literals) {
        literal.atom.for_each_symbol(&mut |symbol| _ = remaining.insert(symbol));
    }
    let needed: FnvHashSet<_> =
        remaining.iter().filter_map(|symbol| Some(definitions.get(symbol)?.id)).collect();
    clauses.extend(defining.into_iter().filter(|it| needed.contains(&it.id)));
    let removal = |(symbol, Definition { parameters, body, .. })| {
        Removal::Defined(Abbreviation { symbol, parameters, body: Body::Term(body) }.into())
    };
    Ok(definitions.into_iter().filter(|it| !needed.contains(&it.1.id)).map(removal).collect())
}

/// No body mentions a defined function.
fn independent_definitions(clauses: &[Logged], signature: &Signature) -> Definitions {
    let (mut definitions, mut in_bodies) = (Definitions::default(), FnvHashSet::default());
    let candidates =
        clauses.iter().flat_map(|it| [0, 1].map(|side| definition(it, side))).flatten();
    for (head, definition) in candidates.filter(|it| signature.meaning(it.0) == Meaning::Free) {
        let mut symbols = Vec::new();
        definition.body.for_each_symbol(&mut |symbol| symbols.push(symbol));
        let is_new = !definitions.contains_key(&head) && !in_bodies.contains(&head);
        if is_new && symbols.iter().all(|it| *it != head && !definitions.contains_key(it)) {
            in_bodies.extend(symbols);
            definitions.insert(head, definition);
        }
    }
    definitions
}

fn definition(logged: &Logged, side: usize) -> Option<(Symbol, Definition)> {
    let [Literal { positive: true, atom: Atom::Equality(sides) }] = &logged.clause.literals[..]
    else {
        return None;
    };
    let (Term::Application(head, arguments), body) = (&sides[side], &sides[1 - side]) else {
        return None;
    };
    let variable = |it: &Term| if let Term::Variable(it) = it { Some(*it) } else { None };
    let parameters: Vec<_> = arguments.iter().map(variable).collect::<Option<_>>()?;
    let counts = [FnvHashSet::from_iter(&parameters).len(), logged.clause.variables().len()];
    (counts == [parameters.len(); 2] && body.size() <= MAX_BODY)
        .then(|| (*head, Definition { id: logged.id, parameters, body: body.clone() }))
}

/// Fails if the clause becomes a tautology.
fn unfold_clause(logged: Logged, definitions: &Definitions, log: &mut Log) -> Option<Logged> {
    let mut parents = Vec::new();
    let mut rewrite = |term: &Term| rewrite(term, definitions, &mut parents).0;
    let unfolded = logged.clause.literals.iter().map(|&Literal { positive, ref atom }| {
        let atom = match atom {
            Atom::Predicate(head, terms) => {
                Atom::Predicate(*head, terms.iter().map(&mut rewrite).collect())
            }
            Atom::Equality(sides) => Atom::Equality(Box::new(sides.each_ref().map(&mut rewrite))),
        };
        Literal { positive, atom }
    });
    let literals = unfolded.collect();
    if parents.is_empty() {
        return Some(logged);
    }
    let values = logged.clause.variables().into_iter().map(Term::Variable).collect();
    parents.push((logged.id, values));
    let mut literals = simplify::tidy(literals)?;
    let id = log.record_trees(Rule::Chain, &mut literals, parents);
    Some(Logged { clause: Clause { literals, ..logged.clause }, id, ..logged })
}

/// The unfolded term and its size.
fn rewrite(
    term: &Term,
    definitions: &Definitions,
    uses: &mut Vec<(ClauseId, Vec<Term>)>,
) -> (Term, usize) {
    let Term::Application(head, arguments) = term else { return (term.clone(), 1) };
    // `unzip` would reserve spare room, which leaves a hole when the block shrinks.
    let mut size = 0;
    let unfolded = arguments.iter().map(|it| rewrite(it, definitions, uses));
    let arguments: Vec<_> = unfolded.inspect(|it| size += it.1).map(|it| it.0).collect();
    match definitions.get(head).filter(|_| size <= MAX_ARGUMENTS_SIZE) {
        None => (Term::Application(*head, arguments.into()), 1 + size),
        Some(Definition { id, parameters, body }) => {
            let mut values = arguments.clone();
            parameters
                .iter()
                .zip(arguments)
                .for_each(|(it, value)| values[it.index as usize] = value);
            let unfolded = body.substitute(&mut |it| values[it.index as usize].clone());
            uses.push((*id, values));
            let size = unfolded.size();
            (unfolded, size)
        }
    }
}
