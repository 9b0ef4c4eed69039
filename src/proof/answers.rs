//! The bindings that a refutation finds for the variables of a question.

use fnv::FnvHashSet;

use crate::clausify::Clausification;
use crate::logic::{Instance, Origin, Signature, Term, Variable};

/// An SZS tuple list: `[[a,b]|_]`, or `[([a]|[b])|_]` when only one of several tuples need hold.
/// Each instance of the negated question that the refutation uses is one alternative.
pub fn tuples(clausification: &Clausification, used: &[&Instance]) -> Option<String> {
    let signature = &clausification.clause_set.signature;
    let tuple = |instance: &&Instance| {
        let value = |variable: &Option<Variable>| {
            variable.map_or("_".into(), |at| spell(&instance.values[at.index as usize], signature))
        };
        let variables = clausification.answer_variables(instance.clause)?;
        Some(format!("[{}]", variables.iter().map(value).collect::<Vec<_>>().join(",")))
    };
    let mut seen = FnvHashSet::default();
    let tuples: Vec<_> = used.iter().filter_map(tuple).filter(|t| seen.insert(t.clone())).collect();
    match &tuples[..] {
        [] => None,
        [tuple] => Some(format!("[{tuple}|_]")),
        _ => Some(format!("[({})|_]", tuples.join("|"))),
    }
}

/// `_` stands for some value that the user's symbols do not name.
fn spell(term: &Term, signature: &Signature) -> String {
    match term {
        Term::Application(head, arguments) if signature[*head].origin == Origin::Input => {
            let name = &signature[*head].name;
            let arguments: Vec<_> = arguments.iter().map(|term| spell(term, signature)).collect();
            if arguments.is_empty() {
                name.clone()
            } else {
                format!("{name}({})", arguments.join(","))
            }
        }
        _ => "_".into(),
    }
}
