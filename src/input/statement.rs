//! Splits a file into statements, and says where its syntax goes wrong.
//!
//! The `tptp` crate parses every part of a statement. The frame around the parts is read here,
//! since the crate's lacks `tcf`, subroles and `*`, and stops silently at a cut-off file.

use std::cell::Cell;

use nom::error::{ErrorKind, ParseError};
use tptp::common::{AtomicWord, LowerWord, Name};
use tptp::tfx::{AtomTyping, LogicFormula};
use tptp::top::{Annotations, GeneralTerm, NameList};

use super::InputError;
use super::error::abridged;
use super::mask::is_in_word;
use super::text::Text;
use super::tree::word;
use crate::logic::Role;
use crate::status::Status;

const PREMISE_ROLES: [&str; 8] =
    ["axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary", "plain"];

/// Valid TFF that the parser stops at, by how it starts.
const EXTENSIONS: [(&str, &str); 11] = [
    ("{", "a non-classical connective (NXF)"),
    ("[.]", "a non-classical connective (NXF)"),
    ("<.>", "a non-classical connective (NXF)"),
    (".)", "a non-classical connective (NXF)"),
    ("-->", "a sequent (TXF)"),
    ("[", "a tuple (TXF)"),
    (":=", "a definition with `:=` (TXF)"),
    ("<<", "a subtype"),
    ("#", "a choice term (TXF)"),
    ("?*", "polymorphism (TF1)"),
    ("!>", "polymorphism (TF1)"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Cnf,
    Fof,
    /// `tff` or `tcf`.
    Typed,
}

/// Strings are tokens of the text.
pub enum Statement<'a> {
    Include { file: &'a str, selection: Option<Vec<&'a str>> },
    Declaration { name: &'a str, typing: AtomTyping<'a> },
    Formula(Annotated<'a>),
}

pub struct Annotated<'a> {
    pub dialect: Dialect,
    pub name: &'a str,
    pub role: &'a str,
    pub formula: LogicFormula<'a>,
    pub source: Option<GeneralTerm<'a>>,
}

impl Annotated<'_> {
    pub fn role(&self, text: &Text) -> Result<Role, InputError> {
        let refuse = |cause: &str| Err(text.error(Status::InputError, self.role, cause));
        match self.role {
            "conjecture" | "question" if self.dialect == Dialect::Cnf => refuse(
                "CNF has no conjectures: use `fof`, or negate the goal as a `negated_conjecture`",
            ),
            "conjecture" => Ok(Role::Conjecture),
            "question" => Ok(Role::Question),
            "negated_conjecture" => Ok(Role::NegatedConjecture),
            "interpretation" | "fi_domain" | "fi_functors" | "fi_predicates" => {
                Err(text.unsupported(self.role, "an interpretation"))
            }
            role => match PREMISE_ROLES.iter().find(|&&premise| premise == role) {
                Some(premise) => Ok(Role::Premise(premise)),
                None => refuse(&format!(
                    "the role `{}` does not say whether to assume or to prove the formula",
                    abridged(role)
                )),
            },
        }
    }
}

thread_local! {
    /// The least input that any rule has left unread on failing.
    static LEAST_UNREAD: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// A parse error that notes how far the parser got. The note is kept on the side, because the
/// parser drops the errors of optional parts, and the true fault is usually among those.
struct Furthest;

impl ParseError<&[u8]> for Furthest {
    fn from_error_kind(unread: &[u8], _: ErrorKind) -> Self {
        LEAST_UNREAD.set(LEAST_UNREAD.get().min(unread.len()));
        Self
    }

    fn append(_: &[u8], _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub struct Statements<'a> {
    text: &'a Text<'a>,
    /// Masked text, which ends in a NUL.
    unread: &'a [u8],
    /// The masked text from the start of the current statement.
    statement: &'a [u8],
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a Text<'a>) -> Self {
        Self { text, unread: text.masked(), statement: text.masked() }
    }

    pub fn read(&mut self) -> Result<Option<Statement<'a>>, InputError> {
        self.statement = self.unread.trim_ascii_start();
        if self.statement.len() == 1 {
            return Ok(None);
        }
        LEAST_UNREAD.set(usize::MAX);
        let keyword = self.parse::<LowerWord>().ok().map(|keyword| self.text.token(keyword.0));
        let statement = match keyword {
            Some("cnf") => self.annotated(Dialect::Cnf)?,
            Some("fof") => self.annotated(Dialect::Fof)?,
            Some("tff" | "tcf") => self.annotated(Dialect::Typed)?,
            Some("include") => self.include()?,
            Some(thf @ "thf") => {
                return Err(self.text.unsupported(thf, "higher-order logic (THF)"));
            }
            Some(tpi @ "tpi") => return Err(self.text.unsupported(tpi, "a process command (TPI)")),
            _ => return Err(self.unexpected(self.statement, "`fof`, `cnf`, `tff` or `include`")),
        };
        self.expect(b')')?;
        if !self.accept(b'.') {
            let end = self.text.unmasked(self.unread);
            return Err(self.text.error(
                Status::SyntaxError,
                end,
                "expected `.` after a statement",
            ));
        }
        Ok(Some(statement))
    }

    fn annotated(&mut self, dialect: Dialect) -> Result<Statement<'a>, InputError> {
        self.expect(b'(')?;
        let name = self.parse().map(|name| self.name(&name))?;
        self.expect(b',')?;
        let role = self.text.token(self.parse::<LowerWord>()?.0);
        if self.accept(b'-') {
            self.parse::<GeneralTerm>()?;
        }
        self.expect(b',')?;
        if role == "logic" {
            return Err(self.text.unsupported(role, "a non-classical logic (NXF)"));
        }
        if role == "type" && dialect == Dialect::Typed {
            let typing = self.body(dialect)?;
            self.parse::<Annotations>()?;
            return Ok(Statement::Declaration { name, typing });
        }
        let formula = self.body(dialect)?;
        let source = self.parse::<Annotations>()?.0.map(|annotations| annotations.0.0);
        Ok(Statement::Formula(Annotated { dialect, name, role, formula, source }))
    }

    fn include(&mut self) -> Result<Statement<'a>, InputError> {
        self.expect(b'(')?;
        let file = self.text.token(word(&self.parse::<AtomicWord>()?));
        let mut selection = None;
        if self.accept(b',') {
            if !self.accept(b'*') {
                self.expect(b'[')?;
                let names = self.parse::<NameList>()?.0;
                selection = Some(names.iter().map(|name| self.name(name)).collect());
                self.expect(b']')?;
            }
            if self.accept(b',') {
                let space = self.parse().map(|name| self.name(&name))?;
                return Err(self.text.unsupported(space, "an include into a name space"));
            }
        }
        Ok(Statement::Include { file, selection })
    }

    /// A formula or a typing, which must reach to the end of its field.
    fn body<T: tptp::Parse<'a, Furthest>>(&mut self, dialect: Dialect) -> Result<T, InputError> {
        let start = self.unread;
        let body = self.parse().and_then(|body| match self.unread.trim_ascii_start() {
            [b',' | b')', ..] => Ok(body),
            _ => Err(self.unexpected(self.furthest(), "")),
        });
        match dialect {
            Dialect::Typed => body.map_err(|error| self.extension(start).unwrap_or(error)),
            _ => body,
        }
    }

    /// The extension of TF0 that stopped the parser in the formula at `start`, if any did.
    fn extension(&self, start: &[u8]) -> Option<InputError> {
        let stop = start.len() - self.furthest().len();
        if let Some(at) = start[..stop].windows(4).position(|window| window == b"$let") {
            return Some(self.text.unsupported(self.text.unmasked(&start[at..]), "`$let` (TXF)"));
        }
        // The parser may have taken a sign for part of a number, an arrow or a quantifier.
        let at = stop - usize::from(matches!(start[..stop], [.., b'-' | b'?' | b'!' | b':']));
        let (_, construct) = EXTENSIONS.iter().find(|(sign, _)| {
            [at, stop].iter().any(|&offset| start[offset..].starts_with(sign.as_bytes()))
        })?;
        Some(self.text.unsupported(self.text.unmasked(&start[at..]), construct))
    }

    fn name(&self, name: &Name<'a>) -> &'a str {
        self.text.token(match name {
            Name::AtomicWord(name) => word(name),
            Name::Integer(name) => name.0,
        })
    }

    fn parse<T: tptp::Parse<'a, Furthest>>(&mut self) -> Result<T, InputError> {
        let parsed;
        (self.unread, parsed) = T::parse(self.unread.trim_ascii_start())
            .map_err(|_| self.unexpected(self.furthest(), ""))?;
        Ok(parsed)
    }

    fn accept(&mut self, sign: u8) -> bool {
        let rest = self.unread.trim_ascii_start().strip_prefix(&[sign]);
        self.unread = rest.unwrap_or(self.unread);
        rest.is_some()
    }

    fn expect(&mut self, sign: u8) -> Result<(), InputError> {
        if self.accept(sign) {
            Ok(())
        } else if self.furthest().len() < self.unread.trim_ascii_start().len() {
            Err(self.unexpected(self.furthest(), ""))
        } else {
            Err(self.unexpected(self.unread.trim_ascii_start(), &format!("`{}`", char::from(sign))))
        }
    }

    /// The masked text from the first place that no rule could pass.
    fn furthest(&self) -> &'a [u8] {
        self.unread[self.unread.len().saturating_sub(LEAST_UNREAD.get())..].trim_ascii_start()
    }

    fn unexpected(&self, masked: &[u8], expected: &str) -> InputError {
        let rest = self.text.unmasked(masked);
        let found = match rest.chars().next() {
            None => {
                let end = self.statement[..self.statement.len() - 1].trim_ascii_end().len();
                let end = self.text.unmasked(&self.statement[end..]);
                return self.text.error(Status::SyntaxError, end, "the file ends in a statement");
            }
            Some(first) if is_in_word(first) => {
                format!("`{}`", abridged(rest.split(|c| !is_in_word(c)).next().unwrap_or(rest)))
            }
            Some(first) if first.is_ascii_graphic() => {
                let is_connective = |sign: &&str| rest.starts_with(sign);
                let connective = ["<=>", "<~>", "=>", "<=", "!="].into_iter().find(is_connective);
                format!("`{}`", connective.unwrap_or(&rest[..1]))
            }
            Some(first) => format!("character U+{:04X}", u32::from(first)),
        };
        let before = self.statement[..self.statement.len() - masked.len()].trim_ascii_end();
        let follows_operand = before.last().is_some_and(|&c| c == b')' || is_in_word(c.into()));
        let is_connective = ["&", "|", "=>", "<=", "<~>"].iter().any(|sign| rest.starts_with(sign));
        let cause = if !expected.is_empty() {
            format!("expected {expected}, found {found}")
        } else if follows_operand && is_connective {
            format!("unexpected {found}: connectives have no precedence, so check the brackets")
        } else {
            format!("unexpected {found}")
        };
        self.text.error(Status::SyntaxError, rest, cause)
    }
}
