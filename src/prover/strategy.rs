//! Strategies as data. A strategy prints in the syntax that it parses.

use std::fmt;
use std::str::FromStr;

/// How to search.
#[derive(Clone, Debug, PartialEq)]
pub struct Strategy {
    /// `λ`: what each open branch and each path literal costs, in units of `ln π`.
    pub(crate) lambda: f32,
}

impl Default for Strategy {
    fn default() -> Self {
        Self { lambda: 1.0 }
    }
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "lazy" => Ok(Self::default()),
            _ => Err(format!("there is no strategy `{name}`; the only one is `lazy`")),
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("lazy")
    }
}
