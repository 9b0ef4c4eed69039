//! The encoding of an SMT-LIB problem that a saved proof states, which need not be today's.
//! Nothing here says that it is right.

use rustc_hash::FxHashMap;

use crate::logic::{
    Abbreviation, Atom, Body, Declaration, Formula, InputFormula, Literal, Origin, Problem, Role,
    Source, Symbol, Term,
};
use crate::syntax::labels::ABBREVIATION;
use crate::syntax::read::{GeneralTerm, InputError, ProofLine, canonical, read_proof};

/// The first proof or model among a session's responses, or all of the text if there is none.
pub fn first_block(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let block = &text[text.find("% SZS output start").unwrap_or(0)..];
    block[..block.find("\n% SZS output end").unwrap_or(block.len())].into()
}

/// The proof's leaves and abbreviations, as a problem whose source has the assertions that the
/// leaves name. `None` if the text is a model. A line that makes no sense is left out, and so
/// fails when the proof is checked.
pub fn stated_encoding(
    source: &Source,
    name: &str,
    bytes: &[u8],
) -> Result<Option<Problem>, InputError> {
    // The abbreviations must come before the proof's own symbols, so it is read twice.
    let (mut whole, mut signature) = (source.signature.clone(), source.signature.clone());
    let lines = read_proof(name, bytes, &mut whole)?;
    if lines.iter().any(|line| line.role == Role::Interpretation) {
        return Ok(None);
    }
    let mut symbols: Vec<_> = lines.iter().filter_map(abbreviation).map(|it| it.symbol).collect();
    symbols.sort_unstable();
    symbols.dedup();
    for symbol in symbols.into_iter().filter(|it| it.index() >= source.signature.symbols().len()) {
        let Declaration { name, arguments, result, .. } = whole[symbol].clone();
        if arguments.iter().chain(&result).all(|sort| sort.index() < signature.sorts().len()) {
            signature.add_symbol(Declaration::free(name, arguments, result, Origin::Definition));
        }
    }
    let lines = read_proof(name, bytes, &mut signature.clone())?;
    let abbreviations = lines.iter().filter_map(abbreviation);
    let abbreviations = abbreviations.filter(|it| it.symbol.index() < signature.symbols().len());
    let abbreviations = abbreviations.collect();

    let by_name =
        FxHashMap::from_iter(source.assertions.iter().map(|it| (canonical(&it.name), it)));
    let leaves = lines.into_iter().filter_map(|line| {
        let [_, GeneralTerm::Application(name, _)] = arguments(line.source.as_ref()?, "file")?
        else {
            return None;
        };
        let assertion = (*by_name.get(&**name)?).clone();
        let unnamed = InputFormula::unwritten(line.role, line.formula);
        Some((InputFormula { name: assertion.name.clone(), ..unnamed }, assertion))
    });
    let mut problem = Problem { signature, abbreviations, ..Problem::default() };
    let mut source = source.clone();
    (problem.formulas, source.assertions) = leaves.unzip();
    Ok(Some(Problem { source: Some(source), ..problem }))
}

fn arguments<'a>(term: &'a GeneralTerm, head: &str) -> Option<&'a [GeneralTerm]> {
    match term {
        GeneralTerm::Application(own, arguments) if own == head => Some(arguments),
        _ => None,
    }
}

/// Whether the term is `new_symbols(abbreviation,..)`.
pub fn introduces_abbreviation(term: &GeneralTerm) -> bool {
    let kind = arguments(term, "new_symbols").and_then(<[_]>::first);
    kind.is_some_and(|kind| arguments(kind, ABBREVIATION).is_some())
}

/// The inverse of [`Abbreviation::definition`]. The checker compares the line with that.
fn abbreviation(line: &ProofLine) -> Option<Abbreviation> {
    let [_, GeneralTerm::List(details), _] = arguments(line.source.as_ref()?, "introduced")? else {
        return None;
    };
    details.first().filter(|it| introduces_abbreviation(it))?;
    let (parameters, definition) = match &line.formula {
        Formula::ForAll(parameters, definition) => (parameters.clone(), &**definition),
        definition => (Vec::new(), definition),
    };
    let (symbol, body) = match (definition, definition.operands()) {
        (Formula::Equivalent(_), [Formula::Atom(name), body]) => {
            (name.predicate()?, Body::Formula(body.clone()))
        }
        (Formula::And(_), [Formula::Implies(then), Formula::Implies(otherwise)]) => {
            let [(positive, atom)] = then[0].as_clause()?[..] else { return None };
            let ((symbol, first), (_, second)) = (equation(&then[1])?, equation(&otherwise[1])?);
            (symbol, Body::Conditional(Literal { positive, atom: atom.clone() }, [first, second]))
        }
        _ => equation(definition).map(|(symbol, body)| (symbol, Body::Term(body)))?,
    };
    Some(Abbreviation { symbol, parameters, body })
}

/// The head of its left side, and its right side.
fn equation(formula: &Formula) -> Option<(Symbol, Term)> {
    let Formula::Atom(Atom::Equality(sides)) = formula else { return None };
    let [Term::Application(symbol, _), right] = &**sides else { return None };
    Some((*symbol, right.clone()))
}
