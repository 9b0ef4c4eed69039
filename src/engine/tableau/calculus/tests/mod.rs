mod derivations;
mod twins;

use super::*;
use crate::logic;
use crate::syntax::Print;
use crate::term::Bank;
use crate::testing::verbatim_clauses;

/// Compiles clauses, and takes the goal's as start clauses.
fn compile(text: &str) -> (Arc<Matrix>, Arc<[ClauseId]>) {
    let clause_set = verbatim_clauses(text);
    let clauses = (0..).map(ClauseId).zip(&clause_set.clauses);
    let starts = clauses.filter(|(_, clause)| clause.from_goal).map(|(id, _)| id).collect();
    (Arc::new(Matrix::new(&clause_set)), starts)
}

impl Tableau {
    fn choices(&mut self) -> Vec<Choice> {
        let mut choices = Vec::new();
        self.legal_actions(&mut choices);
        choices
    }

    /// Under the current bindings, with every variable written `X0`.
    fn show(&self, literal: Literal) -> String {
        let mut bank = Bank::new(self.matrix.signature.clone());
        let literal = replay::Reader::new(self).literal(literal, &mut bank);
        let mut literal = bank.spell_literal(literal, |term| bank.tree(term));
        let blank = |variable| logic::Term::Variable(logic::Variable { index: 0, ..variable });
        literal.atom = literal.atom.substitute(&mut { blank });
        literal.display(&self.matrix.signature).to_string().replace("X0", "_")
    }

    fn show_goal(&self) -> String {
        if self.branch.depth() == 0 { "closed".into() } else { self.show(self.branch.goal()) }
    }

    /// For each frame, its lemmas.
    fn show_lemmas(&self) -> Vec<Vec<String>> {
        let frame = |level| self.branch.lemmas(level).map(|(_, lemma)| self.show(lemma)).collect();
        (0..self.branch.depth()).map(frame).collect()
    }
}
