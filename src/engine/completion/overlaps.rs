//! The places where the active clauses may meet, by head.

use super::flat;
use super::horn::Active;
use super::inference::{Inference, Place};
use super::simplifier::{Effort, Simplifier};

pub struct Overlaps {
    /// What may be resolved or rewritten with.
    sources: Vec<Vec<Place>>,
    /// What may be resolved or rewritten.
    targets: Vec<Vec<Place>>,
}

impl Overlaps {
    pub fn new(heads: usize) -> Self {
        Self { sources: vec![Vec::new(); heads], targets: vec![Vec::new(); heads] }
    }

    /// Enters a clause, and returns its inferences with itself and with those entered before.
    pub fn add(
        &mut self,
        clause: u32,
        clauses: &[Active],
        simplifier: &mut Simplifier,
        effort: &mut Effort,
    ) -> Vec<Inference> {
        let (atom, positive) = clauses[clause as usize].horn.first();
        let place = |position: usize| Place { clause, position: position as u32 };
        let (mut sources, mut targets, mut inferences) = (Vec::new(), Vec::new(), Vec::new());
        match simplifier.sides(atom) {
            None => {
                if positive {
                    sources.push(0)
                } else {
                    targets.push(0)
                }
                targets.extend(1..atom.len());
            }
            Some([left, right]) => {
                for (start, own, other) in [(1, left, right), (1 + left.len(), right, left)] {
                    if !simplifier.order.is_greater(other, own) {
                        sources.extend(positive.then_some(start));
                        targets.extend(start..start + own.len());
                    }
                }
                inferences.extend((!positive).then_some(Inference::Reflect(clause)));
            }
        }
        let head = |&position: &usize| {
            atom[position]
                .as_variable()
                .is_none()
                .then(|| (atom[position].head as usize, place(position)))
        };
        for (head, from) in sources.iter().filter_map(head) {
            if from.position > 0 {
                retire_rewritten(
                    from,
                    &mut self.targets[head],
                    clauses,
                    simplifier,
                    effort,
                    &mut inferences,
                );
            }
            inferences
                .extend(self.targets[head].iter().map(|&into| Inference::Overlap { from, into }));
            self.sources[head].push(from);
        }
        for (head, into) in targets.iter().filter_map(head) {
            self.sources[head].retain(|from| !simplifier.is_retired[from.clause as usize]);
            inferences
                .extend(self.sources[head].iter().map(|&from| Inference::Overlap { from, into }));
            self.targets[head].push(into);
        }
        inferences
    }
}

/// Retires each clause that `rule` rewrites at one of `targets`, and lists it to be revisited.
fn retire_rewritten(
    rule: Place,
    targets: &mut Vec<Place>,
    clauses: &[Active],
    simplifier: &mut Simplifier,
    effort: &mut Effort,
    inferences: &mut Vec<Inference>,
) {
    for &Place { clause, position } in targets.iter() {
        let target = flat::at(&clauses[clause as usize].horn.cells, position as usize);
        if !simplifier.is_retired[clause as usize]
            && simplifier.rewrites(rule.clause as usize, target, effort)
        {
            simplifier.is_retired[clause as usize] = true;
            inferences.push(Inference::Revisit(clause));
        }
    }
    targets.retain(|target| !simplifier.is_retired[target.clause as usize]);
}
