//! Disequation and ordering constraints. They only prune, so accepting too much is safe.
//!
//! Invariant: a pending constraint cannot fail until a variable that it watches is bound.

use std::cmp::Ordering;

use super::order;
use super::terms::{Term, Terms, TermsMark, Variable};

#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    /// The two terms, or atoms, never become identical.
    Differ(Term, Term),
    /// One equation never becomes the mirror image of the other.
    DifferMirrored(Term, Term),
    /// The first term is above the second in the term ordering.
    Greater(Term, Term),
}

impl Constraint {
    pub fn shifted(self, offset: Variable) -> Self {
        match self {
            Self::Differ(s, t) => Self::Differ(s.shifted(offset), t.shifted(offset)),
            Self::DifferMirrored(s, t) => {
                Self::DifferMirrored(s.shifted(offset), t.shifted(offset))
            }
            Self::Greater(s, t) => Self::Greater(s.shifted(offset), t.shifted(offset)),
        }
    }

    #[inline]
    pub fn verdict(self, terms: &Terms) -> Verdict {
        let mut patience = PATIENCE;
        match self {
            Self::Differ(s, t) => first_difference(terms, s, t, &mut patience),
            Self::DifferMirrored(s, t) => {
                let mut crossed = |i: usize| {
                    first_difference(
                        terms,
                        terms.argument(s, i),
                        terms.argument(t, 1 - i),
                        &mut patience,
                    )
                };
                match crossed(0) {
                    Verdict::Fails => crossed(1),
                    verdict => verdict,
                }
            }
            Self::Greater(s, t) => match order::compare(terms, s, t) {
                Some(Ordering::Greater) => Verdict::Holds,
                Some(_) => Verdict::Fails,
                None => Verdict::AwaitsAny,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Now and under all further bindings.
    Holds,
    Fails,
    /// Cannot fail before this variable is bound, and becomes identical to this term.
    Awaits(Variable, Term),
    /// Could fail when any of its variables is bound.
    AwaitsAny,
}

/// Terms that agree on this many applications are taken to differ, since shared bindings can make
/// them exponentially large.
const PATIENCE: u32 = 256;

/// Terms become identical only if their first difference goes away, so one watch is enough. Of two
/// variables the younger is watched, since the older is never bound to it.
#[inline]
fn first_difference(terms: &Terms, s: Term, t: Term, patience: &mut u32) -> Verdict {
    let (s, t) = (terms.resolve(s), terms.resolve(t));
    if s == t {
        Verdict::Fails
    } else if let Some(youngest) = s.as_variable().max(t.as_variable()) {
        Verdict::Awaits(youngest, if s.as_variable() == Some(youngest) { t } else { s })
    } else if terms.head(s) != terms.head(t) || *patience == 0 {
        Verdict::Holds
    } else {
        *patience -= 1;
        terms.count_effort();
        first_difference_below(terms, s, t, patience)
    }
}

fn first_difference_below(terms: &Terms, s: Term, t: Term, patience: &mut u32) -> Verdict {
    for (si, ti) in terms.arguments(s).zip(terms.arguments(t)) {
        let verdict = first_difference(terms, si, ti, patience);
        if verdict != Verdict::Fails {
            return verdict;
        }
    }
    Verdict::Fails
}

const NONE: u32 = u32::MAX;
/// Past this, a constraint is forgotten after its next check. Regularity alone needs a watch for
/// each pair of literals on a branch, so an endless branch would fill the memory.
const MOST_WATCHES: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Watch {
    constraint: Constraint,
    variable: Variable,
    /// For a disequation, the term that it awaits. Like a SAT solver's blocking literal, this
    /// spares most visits to the constraint.
    blocker: Term,
    /// The previous watch on the same variable.
    previous: u32,
    /// The first of the watches that were set together for this constraint.
    leader: u32,
    /// On the leader of an ordering constraint: it has been woken, and has newer watches or none.
    retired: bool,
}

/// The methods take `KEEP = false` for a step that is only tried and is about to be undone, which
/// needs verdicts but no watches.
#[derive(Default)]
pub struct Constraints {
    watches: Vec<Watch>,
    /// For each variable, its latest watch.
    latest: Vec<u32>,
    retired: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct ConstraintsMark {
    watches: u32,
    retired: u32,
}

impl Constraints {
    pub fn mark(&self) -> ConstraintsMark {
        ConstraintsMark { watches: self.watches.len() as u32, retired: self.retired.len() as u32 }
    }

    #[inline]
    pub fn undo_to(&mut self, mark: ConstraintsMark) {
        for &leader in &self.retired[mark.retired as usize..] {
            self.watches[leader as usize].retired = false;
        }
        self.retired.truncate(mark.retired as usize);
        for watch in self.watches[mark.watches as usize..].iter().rev() {
            self.latest[watch.variable as usize] = watch.previous;
        }
        self.watches.truncate(mark.watches as usize);
    }

    /// Returns whether the constraint can still be met.
    #[inline]
    pub fn impose<const KEEP: bool>(&mut self, terms: &Terms, constraint: Constraint) -> bool {
        self.record::<KEEP>(terms, constraint, constraint.verdict(terms))
    }

    #[inline]
    fn record<const KEEP: bool>(
        &mut self,
        terms: &Terms,
        constraint: Constraint,
        verdict: Verdict,
    ) -> bool {
        if KEEP && self.watches.len() < MOST_WATCHES {
            let leader = self.watches.len() as u32;
            match (verdict, constraint) {
                (Verdict::Awaits(variable, blocker), _) => {
                    self.watch(variable, blocker, constraint, leader);
                }
                (Verdict::AwaitsAny, Constraint::Greater(s, t)) => {
                    self.watch_all(terms, [s, t], constraint);
                }
                _ => {}
            }
        }
        verdict != Verdict::Fails
    }

    fn watch_all(&mut self, terms: &Terms, sides: [Term; 2], constraint: Constraint) {
        let leader = self.watches.len() as u32;
        for side in sides {
            terms.any_variable(side, terms.effort() + u64::from(PATIENCE), &mut |variable| {
                if !(leader..NONE).contains(&self.latest_watch(variable)) {
                    self.watch(variable, side, constraint, leader);
                }
                false
            });
        }
    }

    fn watch(&mut self, variable: Variable, blocker: Term, constraint: Constraint, leader: u32) {
        if self.latest.len() <= variable as usize {
            self.latest.resize(variable as usize + 1, NONE);
        }
        let index = self.watches.len() as u32;
        let previous = std::mem::replace(&mut self.latest[variable as usize], index);
        self.watches.push(Watch {
            constraint,
            variable,
            blocker,
            previous,
            leader,
            retired: false,
        });
    }

    fn latest_watch(&self, variable: Variable) -> u32 {
        self.latest.get(variable as usize).copied().unwrap_or(NONE)
    }

    /// Wakes the constraints that watch a variable bound since `mark`, and returns whether all of
    /// them can still be met.
    #[inline]
    pub fn propagate<const KEEP: bool>(&mut self, terms: &Terms, mark: TermsMark) -> bool {
        if self.watches.is_empty() {
            return true;
        }
        for &variable in terms.bound_since(mark) {
            let mut next = self.latest_watch(variable);
            while let Some(&watch) = self.watches.get(next as usize) {
                next = watch.previous;
                if !self.wake::<KEEP>(terms, watch) {
                    return false;
                }
            }
        }
        true
    }

    #[inline]
    fn wake<const KEEP: bool>(&mut self, terms: &Terms, watch: Watch) -> bool {
        let Watch { constraint, variable, blocker, leader, .. } = watch;
        if !matches!(constraint, Constraint::Greater(..)) {
            return match Constraint::Differ(Term::variable(variable), blocker).verdict(terms) {
                Verdict::Fails => self.impose::<KEEP>(terms, constraint),
                verdict => self.record::<KEEP>(terms, constraint, verdict),
            };
        } else if self.watches[leader as usize].retired {
            return true;
        } else if KEEP {
            self.watches[leader as usize].retired = true;
            self.retired.push(leader);
        }
        self.impose::<KEEP>(terms, constraint)
    }
}
