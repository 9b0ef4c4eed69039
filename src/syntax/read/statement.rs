//! Splits a file into statements.
//!
//! The `tptp` crate parses every part of a statement. The frame around the parts is read here,
//! since the crate's lacks `tcf`, subroles and `*`, and stops silently at a cut-off file.

use tptp::common::{AtomicWord, LowerWord, Name};
use tptp::tfx::{AtomTyping, LogicFormula};
use tptp::top::{Annotations, GeneralData, GeneralTerm, NameList};

use super::InputError;
use super::error::abridged;
use super::stop::{Furthest, Stop};
use super::text::{Text, canonical};
use super::tree::word;
use crate::logic::Role;
use crate::logic::Status;

const PREMISE_ROLES: [&str; 8] =
    ["axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary", "plain"];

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
    Declaration { name: &'a str, subrole: Option<&'a str>, typing: AtomTyping<'a> },
    Formula(Annotated<'a>),
}

pub struct Annotated<'a> {
    pub dialect: Dialect,
    /// The keyword.
    pub language: &'static str,
    pub name: &'a str,
    pub role: &'a str,
    pub subrole: Option<&'a str>,
    pub body: Body<'a>,
    /// That of the body, with any comments.
    pub text: &'a str,
    pub source: Option<GeneralTerm<'a>>,
}

pub enum Body<'a> {
    Formula(LogicFormula<'a>),
    /// If all of the first hold, then one of the second does.
    Sequent([Vec<LogicFormula<'a>>; 2]),
}

impl Annotated<'_> {
    pub fn role(&self, text: &Text) -> Result<Role, InputError> {
        let refuse = |cause: &str| Err(text.error(Status::InputError, self.role, cause));
        match self.role {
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
        Furthest::reset();
        let keyword = self.parse::<LowerWord>().ok().map(|keyword| self.text.token(keyword.0));
        let statement = match keyword {
            Some("cnf") => self.annotated("cnf", Dialect::Cnf)?,
            Some("fof") => self.annotated("fof", Dialect::Fof)?,
            Some("tff") => self.annotated("tff", Dialect::Typed)?,
            Some("tcf") => self.annotated("tcf", Dialect::Typed)?,
            Some("include") => self.include()?,
            Some(thf @ "thf") => {
                return Err(self.text.unsupported(thf, "higher-order logic (THF)"));
            }
            Some(tpi @ "tpi") => return Err(self.text.unsupported(tpi, "a process command (TPI)")),
            _ => {
                return Err(self.stop(self.statement).expected("`fof`, `cnf`, `tff` or `include`"));
            }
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

    fn annotated(
        &mut self,
        language: &'static str,
        dialect: Dialect,
    ) -> Result<Statement<'a>, InputError> {
        self.expect(b'(')?;
        let name = self.parse().map(|name| self.name(&name))?;
        self.expect(b',')?;
        let role = self.text.token(self.parse::<LowerWord>()?.0);
        let subrole = self.accept(b'-').then(|| self.subrole()).transpose()?;
        self.expect(b',')?;
        if role == "logic" {
            return Err(self.text.unsupported(role, "a non-classical logic (NXF)"));
        }
        if role == "type" && dialect == Dialect::Typed {
            let typing = self.body(dialect)?;
            self.parse::<Annotations>()?;
            return Ok(Statement::Declaration { name, subrole, typing });
        }
        let first = self.unread.iter().find(|byte| **byte != b'(' && !byte.is_ascii_whitespace());
        let start = self.text.unmasked(self.unread);
        let body = match (dialect, first) {
            (Dialect::Fof, Some(b'[')) => self.sequent()?,
            _ => Body::Formula(self.body(dialect)?),
        };
        let text = &start[..start.len() - self.text.unmasked(self.unread).len()];
        let source = self.parse::<Annotations>()?.0.map(|annotations| annotations.0.0);
        Ok(Statement::Formula(Annotated {
            dialect,
            language,
            name,
            role,
            subrole,
            body,
            text,
            source,
        }))
    }

    /// Empty unless it is a single word.
    fn subrole(&mut self) -> Result<&'a str, InputError> {
        Ok(match self.parse()? {
            GeneralTerm::Data(GeneralData::Atomic(name)) => canonical(self.text.token(word(&name))),
            _ => "",
        })
    }

    fn sequent(&mut self) -> Result<Body<'a>, InputError> {
        let brackets = std::iter::from_fn(|| self.accept(b'(').then_some(())).count();
        let conditions = self.tuple()?;
        let arrow = self.unread.trim_ascii_start();
        self.unread =
            arrow.strip_prefix(b"-->").ok_or_else(|| self.stop(arrow).expected("`-->`"))?;
        let conclusions = self.tuple()?;
        (0..brackets).try_for_each(|_| self.expect(b')'))?;
        Ok(Body::Sequent([conditions, conclusions]))
    }

    fn tuple(&mut self) -> Result<Vec<LogicFormula<'a>>, InputError> {
        let mut formulas = Vec::new();
        self.expect(b'[')?;
        while !self.accept(b']') {
            if !formulas.is_empty() {
                self.expect(b',')?;
            }
            formulas.push(self.parse()?);
        }
        Ok(formulas)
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
        if let Ok((unread, body)) = T::parse(self.unread.trim_ascii_start()) {
            self.unread = unread;
            if let [b',' | b')', ..] = unread.trim_ascii_start() {
                return Ok(body);
            }
        }
        let stop = self.stop(Furthest::within(self.unread));
        let extension = if dialect == Dialect::Typed { stop.extension() } else { None };
        Err(extension.unwrap_or_else(|| stop.unexpected()))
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
            .map_err(|_| self.stop(Furthest::within(self.unread)).unexpected())?;
        Ok(parsed)
    }

    fn accept(&mut self, sign: u8) -> bool {
        let rest = self.unread.trim_ascii_start().strip_prefix(&[sign]);
        self.unread = rest.unwrap_or(self.unread);
        rest.is_some()
    }

    fn expect(&mut self, sign: u8) -> Result<(), InputError> {
        if self.accept(sign) {
            return Ok(());
        }
        let (here, furthest) = (self.unread.trim_ascii_start(), Furthest::within(self.unread));
        Err(if furthest.len() < here.len() {
            self.stop(furthest).unexpected()
        } else {
            self.stop(here).expected(&format!("`{}`", char::from(sign)))
        })
    }

    fn stop(&self, unread: &'a [u8]) -> Stop<'a> {
        Stop::new(self.text, self.statement, unread)
    }
}
