//! The laws that a mathematician uses without ado, and calculations that take them for granted.

use crate::logic::{Atom, Statement, Symbol, Term};

/// A line cites no more laws, so that it can be followed.
const MAX_REASONS: usize = 2;

fn as_equation(statement: &Statement) -> Option<&[Term; 2]> {
    let [(true, Atom::Equality(sides))] = statement.as_clause()?[..] else { return None };
    Some(sides)
}

/// `f`, if the statement is `f(f(X, Y), Z) = f(X, f(Y, Z))` or its converse.
pub fn associative_operation(statement: &Statement) -> Option<Symbol> {
    let sides = as_equation(statement)?;
    let (Term::Application(head, _), mut variables) = (&sides[0], Vec::new()) else { return None };
    sides[0].for_each_variable(&mut |it| variables.push(it));
    let [x, y, z] = variables[..] else { return None };
    let (leaf, times) =
        (Term::Variable, |left, right| Term::Application(*head, [left, right].into()));
    let law = [times(times(leaf(x), leaf(y)), leaf(z)), times(leaf(x), times(leaf(y), leaf(z)))];
    (x != y && y != z && x != z && law.iter().all(|it| sides.contains(it))).then_some(*head)
}

/// Whether it only permutes variables, as commutativity does, or says that a constant is neutral.
pub fn is_routine(statement: &Statement) -> bool {
    let Some(sides) = as_equation(statement) else { return false };
    let [left, right] = sides.each_ref().map(|side| {
        let (mut variables, mut symbols) = (Vec::new(), Vec::new());
        side.for_each_variable(&mut |it| variables.push(it));
        side.for_each_symbol(&mut |it| symbols.push(it));
        variables.sort_unstable();
        symbols.dedup();
        (variables, symbols)
    });
    let mut sizes = sides.each_ref().map(Term::size);
    sizes.sort_unstable();
    left.0 == right.0
        && (left.1 == right.1 && left.1.len() == 1
            || sizes == [1, 3] && left.1.len() + right.1.len() == 2)
}

/// The terms that get a line, each with its parents. A term that reads like an earlier one cuts out
/// the detour, and a routine link shares a line with its neighbour.
pub fn condense(
    start: &str,
    links: impl Iterator<Item = (String, usize)>,
    is_routine: impl Fn(usize) -> bool,
) -> Vec<(String, Vec<usize>)> {
    let mut path: Vec<(String, usize)> = Vec::new();
    for (term, parent) in links {
        match path.iter().position(|it| it.0 == term) {
            _ if term == start => path.clear(),
            Some(place) => path.truncate(place + 1),
            None => path.push((term, parent)),
        }
    }
    let mut lines: Vec<(String, Vec<usize>)> = Vec::new();
    for (term, parent) in path {
        let may_share = |(_, parents): &mut (_, Vec<usize>)| {
            let has_room = parents.len() < MAX_REASONS || parents.last() == Some(&parent);
            has_room && (is_routine(parent) || parents.iter().all(|&it| is_routine(it)))
        };
        let mut parents = lines.pop_if(may_share).map_or(Vec::new(), |it| it.1);
        parents.extend((parents.last() != Some(&parent)).then_some(parent));
        lines.push((term, parents));
    }
    lines.extend(lines.is_empty().then(|| (start.into(), Vec::new())));
    lines
}
