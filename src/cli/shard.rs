//! One part of a batch that is spread over machines.

use std::str::FromStr;

/// Every `count`th problem, so that shards of a sorted list are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    pub fn of<T>(self, problems: Vec<T>) -> Vec<T> {
        problems.into_iter().skip(self.number - 1).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            let (number, count) = (number.parse().ok()?, count.parse().ok()?);
            (1..=count).contains(&number).then_some(Self { number, count })
        };
        parse().ok_or("expected I/N with I from 1 to N, such as 3/8")
    }
}
