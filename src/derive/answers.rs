//! The bindings that a refutation finds for the variables of a question.

use fnv::FnvHashSet;

use super::graph::{Graph, Use};
use crate::logic::stack::descend;
use crate::logic::{Origin, Variable};
use crate::term::{Bank, TermId};

/// A value is spelled out up to this many symbols, since it may be exponentially large.
const MAX_SYMBOLS: u32 = 100_000;
/// A lemma that is used in more instances leaves its variables open.
const MAX_INSTANCES: usize = 64;

/// For a clause of a negated question, what each asked variable became, if the clause has it.
pub type Answers<'a> = &'a dyn Fn(usize) -> Option<Vec<Option<Variable>>>;

impl Graph {
    /// An SZS tuple list: `[[a,b]|_]`, or `[([a]|[b])|_]` when only one of several tuples need
    /// hold. Each instance of the negated question that the refutation uses is one alternative.
    pub fn answers(&mut self, asked_in: Answers) -> Option<String> {
        let asked: Vec<_> = self.inputs.iter().map(|input| asked_in(input.clause)).collect();
        let uses = self.uses_of_question(asked.iter().map(Option::is_some).collect());
        let tuple = |used: &Use| {
            let values = asked.get(used.node)?.as_ref()?.iter().map(|&it| self.answer(used, it));
            Some(format!("[{}]", values.collect::<Vec<_>>().join(",")))
        };
        let (uses, mut seen) = (uses.iter(), FnvHashSet::default());
        let tuples: Vec<_> = uses.filter_map(tuple).filter(|it| seen.insert(it.clone())).collect();
        match &tuples[..] {
            [] => None,
            [tuple] => Some(format!("[{tuple}|_]")),
            _ => Some(format!("[({})|_]", tuples.join("|"))),
        }
    }

    /// The uses of the inputs that `is_asked` marks, and of their descendants. A lemma passes the
    /// values of each of its uses up to its parents, which gives what answer literals would.
    fn uses_of_question(&mut self, mut is_asked: Vec<bool>) -> Vec<Use> {
        for node in &self.nodes[is_asked.len()..] {
            is_asked.push(node.parents.iter().any(|parent| is_asked[parent.node]));
        }
        let (mut instances, mut uses) = (vec![Vec::new(); is_asked.len()], Vec::new());
        for node in (0..is_asked.len()).rev().filter(|&it| is_asked[it]) {
            let mut own: Vec<Vec<TermId>> = std::mem::take(&mut instances[node]);
            own.sort_unstable();
            own.dedup();
            if own.len() > MAX_INSTANCES || node + 1 == is_asked.len() {
                own = vec![self.nodes[node].variables.clone()];
            }
            for values in own {
                let parents = self.parents(&Use { node, values }).into_iter().rev();
                for parent in parents.filter(|it| is_asked[it.node]) {
                    instances[parent.node].push(parent.values.clone());
                    uses.push(parent);
                }
            }
        }
        uses.reverse();
        uses
    }

    /// `_` stands for some value that the user's symbols do not name.
    fn answer(&self, used: &Use, asked: Option<Variable>) -> String {
        let variables = &self.nodes[used.node].variables;
        let place = variables.iter().position(|&it| self.bank.as_variable(it) == asked);
        let own_name = |term| {
            let symbol = self.bank.head(term).symbol().map(|it| &self.bank.signature()[it]);
            symbol.filter(|it| it.origin == Origin::Input).map(|it| it.name.clone())
        };
        place.map_or("_".into(), |at| abridged(&self.bank, used.values[at], MAX_SYMBOLS, &own_name))
    }
}

/// A term in TPTP syntax, with `_` for each subterm whose head has no `name`, and for those that
/// follow the first `limit` heads.
pub fn abridged(
    bank: &Bank,
    term: TermId,
    mut limit: u32,
    name: &dyn Fn(TermId) -> Option<String>,
) -> String {
    let mut text = String::new();
    append(bank, term, &mut limit, name, &mut text);
    text
}

fn append(
    bank: &Bank,
    term: TermId,
    limit: &mut u32,
    name: &dyn Fn(TermId) -> Option<String>,
    text: &mut String,
) {
    let Some(head) = name(term).filter(|_| *limit > 0) else { return text.push('_') };
    *limit -= 1;
    text.push_str(&head);
    for (place, &argument) in bank.arguments(term).iter().enumerate() {
        text.push(if place == 0 { '(' } else { ',' });
        descend(|| append(bank, argument, limit, name, text));
    }
    text.extend((!bank.arguments(term).is_empty()).then_some(')'));
}
