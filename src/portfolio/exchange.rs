//! The exchange of lemmas: each strategy's latest offer, for the others that have the same symbols.

use std::sync::{Arc, Mutex, PoisonError};

use super::schedule::Slot;
use super::trace::WORK_A_REPORT;
use crate::logic::{Cancel, Problem};
use crate::preprocess::{Offer, Prepared};

/// A strategy first trades after this much work, and again whenever that has grown by the factor.
pub const FIRST_TRADE: u64 = 16 * WORK_A_REPORT;
pub const GROWTH_A_TRADE: u64 = 3;

pub struct Exchange<'a> {
    slots: &'a [Slot],
    is_open: bool,
    /// By slot.
    offers: Mutex<Vec<Option<Arc<Offer>>>>,
}

impl<'a> Exchange<'a> {
    /// With theories, each search makes symbols of its own.
    pub fn new(slots: &'a [Slot], problem: &Problem) -> Self {
        let is_open = slots.len() > 1 && !problem.signature.has_theories();
        Self { slots, is_open, offers: vec![None; slots.len()].into() }
    }

    /// `offer` is called only if another strategy may take it.
    pub fn give(&self, giver: usize, offer: impl FnOnce() -> Option<Offer>) {
        if (0..self.slots.len()).any(|taker| self.are_partners(giver, taker)) {
            let offer = offer().map(Arc::new);
            self.offers.lock().unwrap_or_else(PoisonError::into_inner)[giver] = offer;
        }
    }

    /// The taker's clauses with what is on offer, if anything is.
    pub fn take(&self, taker: usize, own: &Prepared, cancel: &Cancel) -> Option<Arc<Prepared>> {
        let all = self.offers.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let givers = (0..all.len()).filter(|&giver| self.are_partners(giver, taker));
        let offers: Vec<_> = givers.filter_map(|giver| all[giver].as_deref()).collect();
        (!offers.is_empty()).then(|| own.with_offers(&offers, cancel).ok().map(Arc::new))?
    }

    fn are_partners(&self, giver: usize, taker: usize) -> bool {
        let [from, to] = [giver, taker].map(|it| &self.slots[it].strategy);
        self.is_open && giver != taker && to.exchange && from.form == to.form
    }
}
