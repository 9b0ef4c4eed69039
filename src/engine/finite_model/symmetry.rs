//! Symmetry breaking. Elements that nothing has named yet are interchangeable, so the cells of the
//! tables can be listed in an order where each takes a named element or the first unnamed one.

use std::cmp::Reverse;

use fnv::FnvHashSet;

use crate::logic::{Atom, ClauseSet, Element, Literal, Sort, Symbol, Term};

/// Finding a clique takes quadratic time, so it looks at only so many constants.
const MAX_CLIQUE_CANDIDATES: usize = 512;

/// What the clauses say of one sort's symbols.
#[derive(Clone, Default)]
pub struct Generators {
    /// Constants that differ from each other. They are the first elements.
    pub clique: Vec<Symbol>,
    /// The other constants, with the commonest first.
    pub constants: Vec<Symbol>,
    pub functions: Vec<Symbol>,
}

/// A function at some elements, and the greatest value that it needs.
pub struct Cell {
    pub function: Symbol,
    pub arguments: Vec<Element>,
    pub most: Element,
}

/// By sort.
pub fn generators(clause_set @ ClauseSet { signature, clauses }: &ClauseSet) -> Vec<Generators> {
    let mut counts = vec![0_usize; signature.symbols().len()];
    clause_set.literals().for_each(|it| it.atom.for_each_symbol(&mut |it| counts[it.index()] += 1));
    let (mut apart, mut degrees) = (FnvHashSet::default(), vec![0_usize; counts.len()]);
    for clause in clauses {
        if let [Literal { positive: false, atom: Atom::Equality(sides) }] = &clause.literals[..]
            && let [Term::Application(left, s), Term::Application(right, t)] = &**sides
            && s.len() + t.len() == 0
        {
            apart.extend([(*left, *right), (*right, *left)]);
            [left, right].iter().for_each(|it| degrees[it.index()] += 1);
        }
    }
    let mut symbols: Vec<_> = signature.symbols().filter(|it| counts[it.index()] > 0).collect();
    symbols.sort_by_key(|&it| {
        Reverse((signature.is_rigid(it), degrees[it.index()], counts[it.index()]))
    });
    let mut sorts = vec![Generators::default(); signature.sorts().len()];
    for symbol in symbols {
        let Some(sort) = signature[symbol].result else { continue };
        let Generators { clique, constants, functions } = &mut sorts[sort.index()];
        if !signature[symbol].arguments.is_empty() {
            functions.push(symbol);
        } else if signature.is_rigid(symbol)
            || clique.len() + constants.len() < MAX_CLIQUE_CANDIDATES
                && clique.iter().all(|&other| apart.contains(&(symbol, other)))
        {
            clique.push(symbol);
        } else {
            constants.push(symbol);
        }
    }
    sorts
}

/// If a sort has only constants and no positive equation, some model keeps them all apart. That spares
/// the proofs that fewer elements will not do, which are as hard as the pigeonhole principle.
pub fn keep_apart(generators: &mut [Generators], clause_set: &ClauseSet) {
    let equations = clause_set.literals().filter(|it| it.positive && it.atom.predicate().is_none());
    let equated: FnvHashSet<_> =
        equations.map(|it| it.atom.arguments()[0].sort(&clause_set.signature)).collect();
    for (sort, Generators { clique, constants, functions }) in
        clause_set.signature.sorts().zip(generators)
    {
        if functions.is_empty() && !equated.contains(&sort) {
            clique.append(constants);
        }
    }
}

/// The cells of proper functions that follow the constants. Each has only named arguments.
pub fn function_cells(
    clause_set: &ClauseSet,
    generators: &[Generators],
    sizes: &[u32],
) -> Vec<Cell> {
    let constants = |it: &Generators| (it.clique.len() + it.constants.len()).max(1) as u32;
    let mut named: Vec<_> = generators.iter().map(constants).collect();
    let (mut cells, mut seen) = (Vec::new(), FnvHashSet::default());
    for element in 0..sizes.iter().copied().max().unwrap_or(0) {
        for (sort, Generators { functions, .. }) in generators.iter().enumerate() {
            for &function in functions.iter().take(sizes[sort] as usize) {
                let newest = |it: &Sort| element.min(named[it.index()].min(sizes[it.index()]) - 1);
                let arguments: Vec<_> =
                    clause_set.signature[function].arguments.iter().map(newest).collect();
                if named[sort] + 1 < sizes[sort] && seen.insert((function, arguments.clone())) {
                    cells.push(Cell { function, arguments, most: named[sort] });
                    named[sort] += 1;
                }
            }
        }
    }
    cells
}
