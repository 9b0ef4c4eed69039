//! How an engine declares its options, and how each kind of value is spelled.

use super::{Context, Engine};
use crate::logic::Problem;
use crate::neural::Lesson;
use crate::preprocess::Sine;
use crate::translate::{Arity, Definitions, Extensionality, Lambdas};

/// The settings of one engine, from which searches start.
pub trait EngineOptions: Parameters {
    /// The first word of a strategy.
    fn name(&self) -> &'static str;

    /// Whether the portfolio should try it at all.
    fn suits(&self, _: &Problem) -> bool {
        true
    }

    /// Whether another seed gives another search.
    fn is_seeded(&self) -> bool {
        false
    }

    /// Whether the functions that unit equations define are unfolded for it by default.
    fn unfolds(&self) -> bool {
        true
    }

    /// Whether it can search just one share of its space.
    fn splits(&self) -> bool {
        false
    }

    /// What the portfolio's predictor is told of it, by name.
    fn traits(&self) -> Vec<(&'static str, f32)>;

    fn start(&self, context: Context) -> Box<dyn Engine>;

    /// Proves the clauses again, to teach its ranker. `is_used` marks those that a known proof used,
    /// which it favours.
    fn teach(&self, _: Context, _is_used: Vec<bool>, _max_steps: u64) -> Option<Lesson> {
        None
    }
}

pub trait Parameters {
    /// Each with its key in a strategy.
    fn parameters(&mut self) -> Vec<(&'static str, &mut dyn Parameter)>;
}

/// Declares a struct of options. A field's name is its key, and `= value` gives its default.
macro_rules! options {
    (
        $(#[$about:meta])*
        pub struct $name:ident { $($(#[$doc:meta])* $key:ident: $type:ty = $default:expr,)* }
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name { $($(#[$doc])* pub(in crate::engine) $key: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $crate::engine::options::Parameters for $name {
            fn parameters(&mut self) -> Vec<(&'static str, &mut dyn $crate::engine::Parameter)> {
                vec![$((stringify!($key), &mut self.$key),)*]
            }
        }
    };
}

/// Declares `AnyEngine`, a plain value that holds the options of any of these engines.
macro_rules! engines {
    ($($variant:ident($options:ty),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum AnyEngine { $($variant($options),)* }

        impl AnyEngine {
            /// Each with its default options.
            pub fn all() -> Vec<Self> {
                vec![$(Self::$variant(<$options>::default()),)*]
            }

            pub fn options(&self) -> &dyn EngineOptions {
                match self { $(Self::$variant(options) => options,)* }
            }

            pub fn options_mut(&mut self) -> &mut dyn EngineOptions {
                match self { $(Self::$variant(options) => options,)* }
            }
        }
    };
}

pub(super) use {engines, options};

pub trait Parameter {
    /// Fails with a description of the values that it takes.
    fn set(&mut self, text: &str) -> Result<(), String>;
    fn show(&self) -> String;
}

/// A type with few values, and a word for each.
pub trait Words: Copy + PartialEq + 'static {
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

impl Words for Definitions {
    const WORDS: &[(&str, Self)] = &[
        ("off", Self::None),
        ("higher", Self::Higher),
        ("stated", Self::Stated),
        ("all", Self::All),
    ];
}

impl Words for Lambdas {
    const WORDS: &[(&str, Self)] = &[
        ("lifted", Self::Lifted),
        ("parameters", Self::Parameters),
        ("combinators", Self::Combinators),
    ];
}

impl Words for Arity {
    const WORDS: &[(&str, Self)] = &[("full", Self::Full), ("least", Self::Least)];
}

impl Words for Extensionality {
    const WORDS: &[(&str, Self)] =
        &[("off", Self::Equations), ("pairs", Self::Pairs), ("axioms", Self::Axioms)];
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
