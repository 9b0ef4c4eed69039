//! The bindings that a refutation finds for the variables of a question.

use indexmap::IndexSet;

use super::graph::{Graph, Use};
use crate::logic::stack::descend;
use crate::logic::{Origin, Pattern, Tuple, Variable};
use crate::term::{Bank, TermId};

/// A value is spelled out up to this many symbols, since it may be exponentially large.
const MAX_SYMBOLS: u32 = 10_000;
/// A lemma that is used in more instances leaves its variables open.
const MAX_INSTANCES: usize = 64;

/// For a clause of a negated question, what each asked variable became, if the clause has it.
pub type Answers<'a> = &'a dyn Fn(usize) -> Option<Vec<Option<Variable>>>;

impl Graph {
    /// Each instance of the negated question that the refutation uses is one alternative. The first
    /// `own_symbols` are the problem's.
    pub fn answers(&mut self, asked_in: Answers, own_symbols: usize) -> Vec<Tuple> {
        let asked: Vec<_> = self.inputs.iter().map(|input| asked_in(input.clause)).collect();
        let uses = self.uses_of_question(asked.iter().map(Option::is_some).collect());
        let tuple = |used: &Use| {
            let variables = &self.nodes[used.node].variables;
            let value = |&asked: &Option<Variable>| {
                let place = variables.iter().position(|&it| self.bank.as_variable(it) == asked);
                let mut speller = Speller {
                    bank: &self.bank,
                    own_symbols,
                    left: MAX_SYMBOLS,
                    text: String::new(),
                };
                (speller.spell(place.map(|it| used.values[it])), speller.text)
            };
            let (patterns, texts): (_, Vec<_>) =
                asked.get(used.node)?.as_ref()?.iter().map(value).unzip();
            Some(Tuple { patterns, text: format!("[{}]", texts.join(",")) })
        };
        IndexSet::<_>::from_iter(uses.iter().filter_map(tuple)).into_iter().collect()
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
}

struct Speller<'a> {
    bank: &'a Bank,
    own_symbols: usize,
    /// How many more symbols it may write.
    left: u32,
    text: String,
}

impl Speller<'_> {
    /// `_` stands for some value that the user's symbols do not name.
    fn spell(&mut self, term: Option<TermId>) -> Pattern {
        let bank = self.bank;
        let head = term.and_then(|it| bank.head(it).symbol()).filter(|_| self.left > 0);
        let Some((term, head)) =
            term.zip(head.filter(|&it| bank.signature()[it].origin == Origin::Input))
        else {
            self.text.push('_');
            return Pattern::Any;
        };
        self.left -= 1;
        self.text.push_str(&bank.signature()[head].name);
        let argument = |(place, &it)| {
            self.text.push(if place == 0 { '(' } else { ',' });
            descend(|| self.spell(Some(it)))
        };
        let arguments: Box<[_]> = bank.arguments(term).iter().enumerate().map(argument).collect();
        self.text.extend((!arguments.is_empty()).then_some(')'));
        match bank.value(term) {
            Some(number) => Pattern::Number(number.clone()),
            None if head.index() < self.own_symbols => Pattern::Application(head, arguments),
            None => Pattern::Any,
        }
    }
}
