//! A logit for every action that can be known from the clauses alone, in a table that costs a search
//! one look-up an action.

use super::matrix::LiteralId;
use super::terms::Position;
use super::{Action, ClauseId, Matrix, Rule, Tableau};

/// A predicate with more pairs of opposite literals than this gets no entries for connections.
const MAX_CONNECTIONS: usize = 400;
/// Within this, an exponential is neither 0 nor so large that a sum of them could overflow.
const MAX_LOGIT: f32 = 50.0;
const NONE: u32 = u32::MAX;

/// What one entry of the table is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Every use of a rule that needs no clause. For Reduction, with a path literal.
    Mateless(Rule),
    LemmaReduction,
    Start(ClauseId),
    /// A strict extension of a goal that is a copy of the first literal.
    Connection(LiteralId, LiteralId),
    /// Any other extension with this mate.
    Extension {
        mate: LiteralId,
        is_lazy: bool,
    },
    /// Paramodulation from one side of the mate.
    In {
        mate: LiteralId,
        side: usize,
        is_lazy: bool,
    },
    /// Paramodulation into one position of the mate.
    Out {
        mate: LiteralId,
        position: Position,
        is_lazy: bool,
    },
}

/// The first slots of every table. [`Layout::finder`] knows them by their places.
const MATELESS: [Slot; 5] = [
    Slot::Mateless(Rule::Reflexivity),
    Slot::Mateless(Rule::Reduction),
    Slot::LemmaReduction,
    Slot::Mateless(Rule::RewriteGoal),
    Slot::Mateless(Rule::RewritePath),
];

/// Where each action finds its entry.
pub struct Layout {
    pub slots: Vec<Slot>,
    literals: Vec<Places>,
    /// For each node of the matrix's terms, the literal whose atom it is.
    origins: Vec<u32>,
}

/// The first slots of one literal. A lazy rule's slot follows that of its strict twin.
#[derive(Clone, Copy)]
struct Places {
    as_mate: u32,
    targets: u32,
    connections: u32,
    /// Its position among the literals with its predicate and sign.
    rank: u32,
}

impl Layout {
    pub fn new(matrix: &Matrix) -> Self {
        let mut slots =
            Vec::from_iter(MATELESS.into_iter().chain(matrix.clauses().map(Slot::Start)));
        let (mut literals, mut origins) = (Vec::new(), vec![NONE; matrix.terms.node_count()]);
        for mate in matrix.clauses().flat_map(|clause| matrix.clause(clause).literals()) {
            let (literal, as_mate) = (matrix.literal(mate), slots.len() as u32);
            origins[literal.atom.stored_node()] = mate.0;
            if !literal.is_equality {
                slots.extend([false, true].map(|is_lazy| Slot::Extension { mate, is_lazy }));
            }
            for side in (0..2).filter(|_| literal.is_equation()) {
                slots.extend([false, true].map(|is_lazy| Slot::In { mate, side, is_lazy }));
            }
            let targets = slots.len() as u32;
            if matrix.can_rewrite() {
                matrix.terms.for_each_target(literal.atom, &mut |position, _| {
                    slots.extend([false, true].map(|is_lazy| Slot::Out {
                        mate,
                        position,
                        is_lazy,
                    }));
                });
            }
            let [peers, opposing] =
                [literal.negated(), literal].map(|it| matrix.index.atoms_opposing(it));
            let mut connections = NONE;
            if peers.len() * opposing.len() <= MAX_CONNECTIONS {
                connections = slots.len() as u32;
                slots.extend(opposing.iter().map(|entry| Slot::Connection(mate, entry.mate)));
            }
            let rank = peers.partition_point(|entry| entry.mate.0 < mate.0) as u32;
            literals.push(Places { as_mate, targets, connections, rank });
        }
        Self { slots, literals, origins }
    }

    /// Finds the slots of the actions of the tableau's present state.
    #[inline]
    pub fn finder(&self, tableau: &Tableau) -> impl Fn(Action) -> usize {
        let goal = (tableau.branch.depth() > 0).then(|| tableau.branch.goal());
        let origin = goal.and_then(|goal| self.origins.get(goal.atom.stored_node()));
        let origin = origin.and_then(|&origin| self.literals.get(origin as usize));
        let connections = origin.map_or(NONE, |places| places.connections);
        move |action| {
            let places = || self.literals[action.mate().0 as usize];
            let side = 2 * action.side() as u32;
            let slot = match action.rule() {
                Rule::Reflexivity => 0,
                Rule::Reduction => 1 + u32::from(action.assumption().is_lemma()),
                Rule::RewriteGoal => 3,
                Rule::RewritePath => 4,
                Rule::Start => MATELESS.len() as u32 + action.clause().0,
                Rule::ExtendStrict if connections != NONE => connections + places().rank,
                Rule::ExtendStrict => places().as_mate,
                Rule::ExtendLazy => places().as_mate + 1,
                Rule::InStrict | Rule::InVariable => places().as_mate + side,
                Rule::InLazy => places().as_mate + side + 1,
                Rule::OutStrict => places().targets + 2 * action.position() - 2,
                Rule::OutLazy => places().targets + 2 * action.position() - 1,
            };
            slot as usize
        }
    }
}

impl Slot {
    /// The input clause that its actions copy.
    pub fn clause(self, matrix: &Matrix) -> Option<ClauseId> {
        match self {
            Self::Mateless(_) | Self::LemmaReduction => None,
            Self::Start(clause) => Some(clause),
            Self::Connection(_, mate)
            | Self::Extension { mate, .. }
            | Self::In { mate, .. }
            | Self::Out { mate, .. } => Some(matrix.owner(mate)),
        }
    }
}

pub struct Priors {
    layout: Layout,
    /// For each slot, its logit and the exponential of that.
    entries: Vec<(f32, f32)>,
}

impl Priors {
    /// A logit of minus infinity forbids its actions. Any other is brought into a safe range.
    pub fn new(layout: Layout, logits: impl IntoIterator<Item = f32>) -> Self {
        let entry = |logit: f32| match logit {
            f32::NEG_INFINITY => (logit, 0.0),
            _ if logit.is_nan() => (0.0, 1.0),
            _ => {
                let logit = logit.clamp(-MAX_LOGIT, MAX_LOGIT);
                (logit, logit.exp())
            }
        };
        Self { layout, entries: logits.into_iter().map(entry).collect() }
    }

    /// Puts the likeliest of the actions first.
    pub(super) fn sort(&self, tableau: &Tableau, actions: &mut [Action]) {
        let slot = self.layout.finder(tableau);
        let logit = |action: &Action| self.entries[slot(*action)].0;
        actions.sort_by(|left, right| logit(right).total_cmp(&logit(left)));
    }

    /// Fills `out` with `ln π` of each of the actions: the softmax of their logits.
    #[inline]
    pub fn policy(
        &self,
        tableau: &Tableau,
        actions: impl Iterator<Item = Action>,
        out: &mut Vec<f32>,
    ) {
        let (slot, mut total) = (self.layout.finder(tableau), f32::MIN_POSITIVE);
        out.clear();
        out.extend(actions.map(|action| {
            let (logit, weight) = self.entries[slot(action)];
            total += weight;
            logit
        }));
        let normaliser = total.ln();
        out.iter_mut().for_each(|logit| *logit -= normaliser);
    }
}
