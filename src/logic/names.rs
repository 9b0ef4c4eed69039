//! Names that are not the user's.

use fnv::FnvHashSet;

/// Hands out a prefix followed by 1, 2, 3 and so on, skipping the names that are taken.
#[derive(Clone, Debug)]
pub struct FreshNames {
    prefix: &'static str,
    taken: FnvHashSet<u64>,
    last: u64,
}

impl FreshNames {
    pub fn avoiding<'a>(prefix: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let taken =
            names.filter_map(|name| name.trim_matches('\'').strip_prefix(prefix)?.parse().ok());
        Self { prefix, taken: taken.collect(), last: 0 }
    }

    pub fn fresh(&mut self) -> String {
        self.last += 1;
        while self.taken.contains(&self.last) {
            self.last += 1;
        }
        format!("{}{}", self.prefix, self.last)
    }
}
