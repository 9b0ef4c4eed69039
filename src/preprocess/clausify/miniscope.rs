//! Moves quantifiers inwards, so that Skolem functions take fewer arguments.
//!
//! A quantifier moves only where that can help: an existential one under a universal one, and
//! whatever lies inside it. Literals keep their order.

use std::mem;

use fnv::FnvHashMap;

use super::nnf::{Binder, Kind, Nnf};

pub fn miniscope(nnf: &mut Nnf) {
    find_dependent(nnf, false);
}

fn find_dependent(nnf: &mut Nnf, under_universal: bool) {
    match nnf {
        Nnf::Literal(..) => {}
        Nnf::Junction(_, operands) => {
            operands.iter_mut().for_each(|operand| find_dependent(operand, under_universal));
        }
        Nnf::Quantified(Kind::Any, ..) if under_universal => *nnf = narrow(mem::take(nnf)),
        Nnf::Quantified(kind, _, body) => find_dependent(body, *kind == Kind::All),
    }
}

fn narrow(nnf: Nnf) -> Nnf {
    match nnf {
        Nnf::Literal(..) => nnf,
        Nnf::Junction(kind, operands) => Nnf::junction(kind, operands.into_iter().map(narrow)),
        Nnf::Quantified(kind, binders, body) => push(kind, binders, narrow(*body)),
    }
}

/// Quantifies `body` as far inside as it can. The whole block moves at once, to stay linear in its
/// width.
fn push(kind: Kind, mut binders: Vec<Binder>, body: Nnf) -> Nnf {
    match body {
        _ if binders.is_empty() => body,
        Nnf::Quantified(inner, nested, body) if inner == kind => {
            binders.extend(nested);
            push(kind, binders, *body)
        }
        Nnf::Junction(connective, operands) => {
            let places = places(&binders, &operands);
            let mut inside = vec![Vec::new(); operands.len()];
            let mut spans = Vec::new();
            for (binder, places) in binders.into_iter().zip(places) {
                match places[..] {
                    [first, .., last] if connective != kind => spans.push((first, last, binder)),
                    _ => places.iter().for_each(|&place| inside[place].push(binder.clone())),
                }
            }
            let operands = inside.into_iter().zip(operands);
            let operands = operands.map(|(binders, operand)| push(kind, binders, operand));
            bind_spans(kind, spans, connective, operands)
        }
        _ => Nnf::quantified(kind, binders, body),
    }
}

/// For each binder, the operands in which its variable occurs.
fn places(binders: &[Binder], operands: &[Nnf]) -> Vec<Vec<usize>> {
    let positions: FnvHashMap<_, _> = binders.iter().map(|b| b.variable).zip(0..).collect();
    let mut places = vec![Vec::new(); binders.len()];
    for (place, operand) in operands.iter().enumerate() {
        operand.for_each_variable(&mut |variable| {
            if let Some(&position) = positions.get(&variable) {
                let places: &mut Vec<usize> = &mut places[position];
                if places.last() != Some(&place) {
                    places.push(place);
                }
            }
        });
    }
    places
}

/// Puts each binder around the run of operands from its first to its last. Runs that overlap are
/// merged.
fn bind_spans<'a>(
    kind: Kind,
    mut spans: Vec<(usize, usize, Binder)>,
    connective: Kind,
    operands: impl Iterator<Item = Nnf<'a>>,
) -> Nnf<'a> {
    spans.sort_by_key(|&(first, ..)| first);
    let mut spans = spans.into_iter().peekable();
    let (mut groups, mut run, mut binders, mut end) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (place, operand) in operands.enumerate() {
        run.push(operand);
        while let Some((_, last, binder)) = spans.next_if(|&(first, ..)| first == place) {
            end = end.max(last);
            binders.push(binder);
        }
        if place >= end {
            let body = Nnf::junction(connective, run.drain(..));
            groups.push(Nnf::quantified(kind, mem::take(&mut binders), body));
        }
    }
    Nnf::junction(connective, groups)
}
