//! The verdict of a run, in the words of the SZS ontology.

use std::fmt;

/// How a run ended. `Display` gives the SZS word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The conjecture follows from the axioms.
    Theorem,
    /// There is no conjecture, and the formulas contradict each other.
    Unsatisfiable,
    /// The conjecture does not follow from the axioms.
    CounterSatisfiable,
    /// There is no conjecture, and the formulas have a model.
    Satisfiable,
    /// An incomplete search ran out of things to try.
    GaveUp,
    /// The time limit was reached.
    Timeout,
    /// The memory limit was reached.
    MemoryOut,
    /// Some other limit was reached, such as the one on steps.
    ResourceOut,
    /// The user asked the run to stop.
    User,
    /// Another program told the run to stop.
    Forced,
    /// The input is not in the TPTP grammar.
    SyntaxError,
    /// The input is ill-typed.
    TypeError,
    /// The input has some other fault, such as a missing include.
    InputError,
    /// The input is valid but uses something unsupported, such as arithmetic.
    Inappropriate,
    /// The command line makes no sense.
    UsageError,
    /// The system refused something that the run needs.
    OSError,
    /// A bug in lazycop.
    Error,
}

impl Status {
    /// The SZS word.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Theorem => "Theorem",
            Self::Unsatisfiable => "Unsatisfiable",
            Self::CounterSatisfiable => "CounterSatisfiable",
            Self::Satisfiable => "Satisfiable",
            Self::GaveUp => "GaveUp",
            Self::Timeout => "Timeout",
            Self::MemoryOut => "MemoryOut",
            Self::ResourceOut => "ResourceOut",
            Self::User => "User",
            Self::Forced => "Forced",
            Self::SyntaxError => "SyntaxError",
            Self::TypeError => "TypeError",
            Self::InputError => "InputError",
            Self::Inappropriate => "Inappropriate",
            Self::UsageError => "UsageError",
            Self::OSError => "OSError",
            Self::Error => "Error",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}
