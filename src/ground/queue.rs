//! The order of decisions: Ryan's move-to-front queue, with Biere and Fröhlich's time stamps.

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    earlier: u32,
    later: u32,
    stamp: u64,
}

/// Propositions, by the time of their latest conflict or else of their arrival.
#[derive(Default)]
pub struct Queue {
    links: Vec<Link>,
    front: Option<u32>,
    /// All that are nearer the front than this one are assigned.
    cursor: Option<u32>,
    clock: u64,
}

impl Queue {
    pub fn stamp(&self, proposition: usize) -> u64 {
        self.links[proposition].stamp
    }

    /// Makes room for the next proposition, which is unassigned.
    pub fn push(&mut self) {
        self.links.push(Link { earlier: NONE, later: NONE, stamp: 0 });
        self.attach(self.links.len() as u32 - 1);
        self.cursor = self.front;
    }

    /// Moves an assigned proposition to the front.
    pub fn bump(&mut self, proposition: usize) {
        let Link { earlier, later, .. } = self.links[proposition];
        if later != NONE {
            self.links[later as usize].earlier = earlier;
            if earlier != NONE {
                self.links[earlier as usize].later = later;
            }
            self.attach(proposition as u32);
        }
    }

    fn attach(&mut self, proposition: u32) {
        self.clock += 1;
        let earlier = self.front.replace(proposition);
        earlier.inspect(|&earlier| self.links[earlier as usize].later = proposition);
        self.links[proposition as usize] =
            Link { earlier: earlier.unwrap_or(NONE), later: NONE, stamp: self.clock };
    }

    pub fn note_unassigned(&mut self, proposition: usize) {
        if self.cursor.is_none_or(|cursor| self.stamp(cursor as usize) < self.stamp(proposition)) {
            self.cursor = Some(proposition as u32);
        }
    }

    pub fn first_unassigned(&mut self, is_assigned: impl Fn(usize) -> bool) -> Option<usize> {
        while is_assigned(self.cursor? as usize) {
            self.cursor = Some(self.links[self.cursor? as usize].earlier).filter(|&it| it != NONE);
        }
        self.cursor.map(|cursor| cursor as usize)
    }
}
