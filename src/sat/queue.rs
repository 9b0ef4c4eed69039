//! Variables in the order of their latest conflict, or else of their arrival: Ryan's move-to-front
//! heuristic (VMTF), with Biere and Fröhlich's stamps.
//!
//! Stamps rise towards the front, and every variable in front of the cursor is assigned.

use super::trail::Trail;
use super::{Var, bytes_of};

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    behind: u32,
    ahead: u32,
    stamp: u64,
}

pub struct Queue {
    links: Vec<Link>,
    front: u32,
    cursor: u32,
    /// The stamp of the cursor, or 0 at the end.
    cursor_stamp: u64,
    clock: u64,
}

impl Default for Queue {
    fn default() -> Self {
        Self { links: Vec::new(), front: END, cursor: END, cursor_stamp: 0, clock: 0 }
    }
}

impl Queue {
    pub fn grow(&mut self, vars: usize) {
        for var in self.links.len()..vars {
            self.links.push(Link { behind: END, ahead: END, stamp: 0 });
            self.link_at_front(var as u32);
        }
        self.rewind();
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.links)
    }

    pub fn stamp(&self, var: Var) -> u64 {
        self.links[var.index()].stamp
    }

    /// Puts the cursor at the front.
    pub fn rewind(&mut self) {
        (self.cursor, self.cursor_stamp) = (self.front, self.clock);
    }

    /// Moves an assigned variable to the front.
    pub fn bump(&mut self, var: Var) {
        let Link { behind, ahead, .. } = self.links[var.index()];
        if ahead == END {
            return;
        }
        self.links[ahead as usize].behind = behind;
        if let Some(link) = self.links.get_mut(behind as usize) {
            link.ahead = ahead;
        }
        if self.cursor as usize == var.index() {
            (self.cursor, self.cursor_stamp) = (ahead, self.links[ahead as usize].stamp);
        }
        self.link_at_front(var.index() as u32);
    }

    fn link_at_front(&mut self, var: u32) {
        if let Some(link) = self.links.get_mut(self.front as usize) {
            link.ahead = var;
        }
        self.clock += 1;
        self.links[var as usize] = Link { behind: self.front, ahead: END, stamp: self.clock };
        self.front = var;
    }

    pub fn note_unassigned(&mut self, var: Var) {
        if self.stamp(var) > self.cursor_stamp {
            (self.cursor, self.cursor_stamp) = (var.index() as u32, self.stamp(var));
        }
    }

    /// The unassigned variable nearest to the front.
    pub fn next(&mut self, trail: &Trail, ticks: &mut u64) -> Option<Var> {
        while let Some(link) = self.links.get(self.cursor as usize) {
            let var = Var::new(self.cursor as usize);
            if !trail.is_assigned(var) {
                self.cursor_stamp = link.stamp;
                return Some(var);
            }
            self.cursor = link.behind;
            *ticks += 1;
        }
        self.cursor_stamp = 0;
        None
    }
}
