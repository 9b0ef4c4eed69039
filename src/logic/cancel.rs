//! Ending a long pass early.

use std::sync::Arc;
use std::time::Instant;

/// A pass asks this between formulas, clauses or steps. The default never cancels.
#[derive(Clone, Default)]
pub struct Cancel(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

/// A pass has ended without its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl Cancel {
    /// Also cancels whenever `condition` holds.
    pub fn or(&self, condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let earlier = self.clone();
        Self(Some(Arc::new(move || earlier.is_set() || condition())))
    }

    /// Also cancels from `deadline` on.
    pub fn or_at(&self, deadline: Option<Instant>) -> Self {
        self.or(move || deadline.is_some_and(|it| Instant::now() >= it))
    }

    pub fn is_set(&self) -> bool {
        self.0.as_ref().is_some_and(|condition| condition())
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_set() { Err(Cancelled) } else { Ok(()) }
    }
}
