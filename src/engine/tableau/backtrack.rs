//! Chronological backtracking under a depth limit, with the cuts of Otten and of Färber.

use super::calculus::{Action, Cursor, Mark, Order, Reach, Rule, Tableau};
use crate::engine::Features;
use crate::engine::options::Words;

/// What is given up once a goal has been refuted. Every cut loses proofs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cuts {
    /// R: after a reduction, every other action.
    pub reduction: bool,
    pub extension: ExtensionCut,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExtensionCut {
    #[default]
    None,
    /// EX: other ways to finish the same first step.
    Exclusive,
    /// EI: other first steps as well.
    Inclusive,
}

impl Cuts {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

impl Words for Cuts {
    const WORDS: &[(&str, Self)] = &[
        ("none", Self { reduction: false, extension: ExtensionCut::None }),
        ("r", Self { reduction: true, extension: ExtensionCut::None }),
        ("ex", Self { reduction: false, extension: ExtensionCut::Exclusive }),
        ("ei", Self { reduction: false, extension: ExtensionCut::Inclusive }),
        ("rex", Self { reduction: true, extension: ExtensionCut::Exclusive }),
        ("rei", Self { reduction: true, extension: ExtensionCut::Inclusive }),
    ];
}

struct ChoicePoint {
    cursor: Cursor,
    /// The depth of the goal.
    depth: u32,
    /// How many actions came before.
    steps: u32,
}

pub struct Backtracker {
    pub tableau: Tableau,
    /// Goals at this depth may only be closed at once.
    pub depth_limit: usize,
    /// Whether some goal has been at the limit since the last restart.
    pub met_limit: bool,
    /// The tableau before the latest action.
    step_began: Mark,
    empty: Mark,
    cuts: Cuts,
    order: Order,
    points: Vec<ChoicePoint>,
    actions: Vec<Action>,
}

impl Backtracker {
    pub fn new(tableau: Tableau, cuts: Cuts, order: Order) -> Self {
        let (empty, points, actions) = (tableau.mark(), Vec::new(), Vec::new());
        Self {
            tableau,
            depth_limit: 1,
            met_limit: false,
            step_began: empty,
            empty,
            cuts,
            order,
            points,
            actions,
        }
    }

    /// Those that led from the empty tableau to the present one.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn features(&self) -> Features {
        Features { depth_limit: self.depth_limit, ..super::features(&self.tableau) }
    }

    pub fn step_began(&self) -> Mark {
        self.step_began
    }

    pub fn is_closed(&self) -> bool {
        self.tableau.branch().depth() == 0 && !self.actions.is_empty()
    }

    pub fn restart(&mut self) {
        self.tableau.undo_to(self.empty);
        self.tableau.drop_cursors();
        self.points.clear();
        self.actions.clear();
        self.met_limit = false;
    }

    /// Begins again from the start clauses in reserve, if there are any.
    pub fn fall_back(&mut self) -> bool {
        self.restart();
        self.depth_limit = 1;
        self.tableau.fall_back()
    }

    /// Takes an action on the goal, or else the next alternative to an earlier one. After `None`,
    /// only a restart can follow.
    #[inline]
    pub fn step(&mut self) -> Option<Action> {
        if !self.is_closed() {
            let depth = self.tableau.branch().depth();
            self.met_limit |= depth >= self.depth_limit;
            let reach = if depth >= self.depth_limit { Reach::Closing } else { Reach::Any };
            let (cursor, steps) =
                (self.tableau.cursor(reach, &self.order), self.actions.len() as u32);
            self.points.push(ChoicePoint { cursor, depth: depth as u32, steps });
        }
        loop {
            let point = self.points.last_mut()?;
            let Some(action) = self.tableau.apply_next(&mut point.cursor, &mut self.order) else {
                self.points.pop();
                continue;
            };
            self.step_began = point.cursor.state();
            self.actions.truncate(point.steps as usize);
            self.actions.push(action);
            let depth = self.tableau.branch().depth() as u32;
            if depth <= point.depth {
                if self.cuts.reduction
                    && matches!(action.rule(), Rule::Reduction | Rule::Reflexivity)
                {
                    self.points.pop();
                }
                self.cut_above(depth);
            }
            return Some(action);
        }
    }

    /// Passes over the goal as if it had been refuted.
    pub fn skip_goal(&mut self) {
        let before = self.tableau.branch().depth();
        self.tableau.skip_goal();
        let depth = self.tableau.branch().depth();
        if depth < before {
            self.cut_above(depth as u32);
        }
    }

    /// Cuts for the literal at `depth` that has just been refuted.
    #[inline]
    fn cut_above(&mut self, depth: u32) {
        let kept = match self.cuts.extension {
            ExtensionCut::None => return,
            ExtensionCut::Exclusive => depth,
            // The choice of a start clause is never cut.
            ExtensionCut::Inclusive => depth.saturating_sub(1),
        };
        while self.points.pop_if(|point| point.depth > kept).is_some() {}
    }
}
