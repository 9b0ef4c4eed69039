//! Problems that a program puts together. They pass through the reader, like any other.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::{BitAnd, BitOr, Not};

use crate::logic::Problem;
use crate::syntax::{InputError, read_bytes};

/// A first-order term. Any text will do for a name.
#[derive(Clone, Debug)]
pub struct Term(Text);

/// A first-order formula. `!`, `&` and `|` combine them.
#[derive(Clone, Debug)]
pub struct Formula(Text);

#[derive(Clone, Debug, Default)]
struct Text {
    tptp: String,
    free: BTreeSet<String>,
}

impl Text {
    fn joined(parts: impl IntoIterator<Item = Self>, [opening, joint, closing]: [&str; 3]) -> Self {
        let (mut texts, mut free) = (Vec::new(), BTreeSet::new());
        for mut part in parts {
            texts.push(part.tptp);
            free.append(&mut part.free);
        }
        Self { tptp: format!("{opening}{}{closing}", texts.join(joint)), free }
    }

    fn application(name: &str, arguments: impl IntoIterator<Item = Term>) -> Self {
        match Vec::from_iter(arguments.into_iter().map(|it| it.0)) {
            arguments if arguments.is_empty() => Self { tptp: quoted(name), ..Self::default() },
            arguments => Self::joined(arguments, [&format!("{}(", quoted(name)), ",", ")"]),
        }
    }
}

impl Term {
    /// One that no quantifier binds is universal in its whole formula.
    pub fn variable(name: &str) -> Self {
        let tptp = variable_name(name);
        Self(Text { free: [tptp.clone()].into(), tptp })
    }

    /// A function at its arguments, or with none a constant.
    pub fn new(function: &str, arguments: impl IntoIterator<Item = Term>) -> Self {
        Self(Text::application(function, arguments))
    }

    /// The equation between the two.
    pub fn equals(self, other: Self) -> Formula {
        Formula(Text::joined([self.0, other.0], ["(", " = ", ")"]))
    }
}

impl Formula {
    /// A predicate at its arguments.
    pub fn atom(predicate: &str, arguments: impl IntoIterator<Item = Term>) -> Self {
        Self(Text::application(predicate, arguments))
    }

    /// If this, then the other.
    pub fn implies(self, other: Self) -> Self {
        self.join(" => ", other)
    }

    /// This if and only if the other.
    pub fn iff(self, other: Self) -> Self {
        self.join(" <=> ", other)
    }

    /// The body holds for every value of the variable.
    pub fn for_all(variable: &str, body: Self) -> Self {
        body.bind('!', &variable_name(variable))
    }

    /// The body holds for some value of the variable.
    pub fn exists(variable: &str, body: Self) -> Self {
        body.bind('?', &variable_name(variable))
    }

    fn join(self, connective: &str, other: Self) -> Self {
        Self(Text::joined([self.0, other.0], ["(", connective, ")"]))
    }

    fn bind(mut self, quantifier: char, variable: &str) -> Self {
        self.0.free.remove(variable);
        Self(Text::joined([self.0], [&format!("{quantifier} [{variable}] : "), "", ""]))
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self(Text::joined([self.0], ["~ ", "", ""]))
    }
}

impl BitAnd for Formula {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.join(" & ", other)
    }
}

impl BitOr for Formula {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.join(" | ", other)
    }
}

/// Collects the formulas of an untyped first-order [`Problem`].
#[derive(Clone, Debug, Default)]
pub struct Builder(String);

impl Problem {
    /// To make one without writing text.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Builder {
    /// Assumes a formula.
    pub fn axiom(self, name: &str, formula: Formula) -> Self {
        self.add(name, "axiom", formula)
    }

    /// Asks for a proof. If there are several, all must hold.
    pub fn conjecture(self, name: &str, formula: Formula) -> Self {
        self.add(name, "conjecture", formula)
    }

    /// Asks for a proof, and for the values of the outer existential variables.
    pub fn question(self, name: &str, formula: Formula) -> Self {
        self.add(name, "question", formula)
    }

    /// Fails if there are no formulas, a name is empty or has a control character, or the nesting is too deep.
    pub fn build(&self) -> Result<Problem, InputError> {
        read_bytes("built", self.0.as_bytes(), &[])
    }

    fn add(mut self, name: &str, role: &str, formula: Formula) -> Self {
        let free = Vec::from_iter(formula.0.free.iter().cloned());
        let closed = if free.is_empty() { formula } else { formula.bind('!', &free.join(",")) };
        _ = writeln!(self.0, "fof({}, {role}, {}).", quoted(name), closed.0.tptp);
        self
    }
}

fn is_word(name: &str, is_initial: fn(&char) -> bool) -> bool {
    name.starts_with(|it| is_initial(&it))
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

pub(super) fn quoted(name: &str) -> String {
    match is_word(name, char::is_ascii_lowercase) {
        true => name.into(),
        false => format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'")),
    }
}

/// A variable cannot be quoted. Different names stay different, as only the spelled ones start with `V_`.
fn variable_name(name: &str) -> String {
    let spell = |it: u8| {
        if it.is_ascii_alphanumeric() { char::from(it).into() } else { format!("_{it:02x}") }
    };
    match is_word(name, char::is_ascii_uppercase) && !name.starts_with("V_") {
        true => name.into(),
        false => format!("V_{}", String::from_iter(name.bytes().map(spell))),
    }
}
