//! How each kind of value in a strategy is spelled.

use super::strategy::Engine;
use crate::prepare::Sine;
use crate::search::{Cuts, ExtensionCut, Ranking};

pub trait Parameter {
    /// Fails with a description of the values that it takes.
    fn set(&mut self, text: &str) -> Result<(), String>;
    fn show(&self) -> String;
}

/// A type with few values, and a word for each.
trait Words: Copy + PartialEq + 'static {
    const WORDS: &[(&str, Self)];
}

impl<T: Words> Parameter for T {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let words = || T::WORDS.iter().map(|it| it.0).collect::<Vec<_>>().join(", ");
        let found = T::WORDS.iter().find(|it| it.0 == text);
        *self = found.ok_or_else(|| format!("one of {}", words()))?.1;
        Ok(())
    }

    fn show(&self) -> String {
        T::WORDS.iter().find(|it| it.1 == *self).expect("each value has a word").0.into()
    }
}

impl Words for bool {
    const WORDS: &[(&str, Self)] = &[("on", true), ("off", false)];
}

impl Words for Engine {
    const WORDS: &[(&str, Self)] =
        &[("lazy", Self::BestFirst), ("depth", Self::DepthFirst), ("ground", Self::Ground)];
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

impl Parameter for u64 {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = text.parse().map_err(|_| "a whole number")?;
        Ok(())
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Parameter for u8 {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = text.parse().ok().filter(|&it| it <= 100).ok_or("a whole number up to 100")?;
        Ok(())
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Parameter for f32 {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let number = text.parse().ok().filter(|number| (0.0..=1000.0).contains(number));
        *self = number.ok_or("a number from 0 to 1000")?;
        Ok(())
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Parameter for Option<Sine> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let parse = || {
            let (tolerance, depth) = text.split_once(':')?;
            let tolerance = tolerance.parse().ok().filter(|&it: &f32| it >= 1.0)?;
            Some(Sine { tolerance, depth: depth.parse().ok()? })
        };
        *self = match text {
            "off" => None,
            _ => Some(parse().ok_or("off, or TOLERANCE:DEPTH with a tolerance of at least 1")?),
        };
        Ok(())
    }

    fn show(&self) -> String {
        self.map_or("off".into(), |Sine { tolerance, depth }| format!("{tolerance}:{depth}"))
    }
}

impl Parameter for Option<Ranking> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let costs: Option<Vec<u8>> = text.split(':').map(|it| it.parse().ok()).collect();
        *self = match costs.as_deref() {
            Some(&[novelty, relevance, fairness]) => Some(Ranking { novelty, relevance, fairness }),
            _ if text == "varied" => None,
            _ => return Err("varied, or NOVELTY:RELEVANCE:FAIRNESS, each up to 255".into()),
        };
        Ok(())
    }

    fn show(&self) -> String {
        self.map_or("varied".into(), |it| {
            format!("{}:{}:{}", it.novelty, it.relevance, it.fairness)
        })
    }
}

impl Parameter for Option<usize> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = match text {
            "off" => None,
            "all" => Some(usize::MAX),
            _ => Some(text.parse().map_err(|_| "off, all, or a whole number")?),
        };
        Ok(())
    }

    fn show(&self) -> String {
        match self {
            None => "off".into(),
            Some(usize::MAX) => "all".into(),
            Some(count) => count.to_string(),
        }
    }
}
