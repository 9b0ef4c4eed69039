//! Splits a file into statements.

use super::InputError;
use super::error::abridged;
use super::parser::{Dialect, Parsed, Parser};
use super::text::{Text, canonical};
use super::tokens::Class;
use super::tree::{Kind, Node};
use crate::logic::Role;
use crate::logic::Status;

const PREMISE_ROLES: [&str; 8] =
    ["axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary", "plain"];

const LANGUAGES: [(&str, Dialect); 5] = [
    ("cnf", Dialect::Cnf),
    ("fof", Dialect::Fof),
    ("tff", Dialect::Tff),
    ("tcf", Dialect::Tff),
    ("thf", Dialect::Thf),
];

/// Strings are tokens of the text.
pub enum Statement<'a> {
    Include {
        file: &'a str,
        selection: Option<Vec<&'a str>>,
    },
    /// Its body is the name, with the type as its operand.
    Declaration(Annotated<'a>),
    Formula(Annotated<'a>),
}

pub struct Annotated<'a> {
    pub dialect: Dialect,
    /// The keyword.
    pub language: &'static str,
    /// The same, as a token.
    pub keyword: &'a str,
    pub name: &'a str,
    pub role: &'a str,
    /// Empty unless it is a single word.
    pub subrole: Option<&'a str>,
    pub body: Node<'a>,
    /// That of the body, with any comments within it.
    pub text: &'a str,
    pub source: Option<Node<'a>>,
    pub useful_info: Vec<Node<'a>>,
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

impl<'a> Parser<'a> {
    /// `None` at the end of the text.
    pub fn statement(&mut self) -> Parsed<Option<Statement<'a>>> {
        let keyword = self.next.text;
        let statement = match LANGUAGES.iter().find(|it| it.0 == keyword) {
            _ if self.next.class == Class::End => return Ok(None),
            Some(&(language, dialect)) => self.annotated(language, dialect)?,
            None if keyword == "include" => self.include()?,
            None if keyword == "tpi" => {
                return Err(self.text.unsupported(keyword, "a process command (TPI)"));
            }
            None => return Err(self.expected("`fof`, `cnf`, `tff`, `thf` or `include`")),
        };
        self.close(")")?;
        if !self.accept(".") {
            let cause = "expected `.` after a statement";
            return Err(self.text.error(Status::SyntaxError, self.after_previous(), cause));
        }
        Ok(Some(statement))
    }

    fn annotated(&mut self, language: &'static str, dialect: Dialect) -> Parsed<Statement<'a>> {
        let keyword = self.take();
        self.dialect = dialect;
        self.expect("(")?;
        let name = self.name()?;
        self.expect(",")?;
        if !self.next.text.starts_with(|first: char| first.is_ascii_lowercase()) {
            return Err(self.unexpected());
        }
        let role = self.take();
        let subrole = self.subrole()?;
        self.expect(",")?;
        if role == "logic" {
            return Err(self.text.unsupported(role, "a non-classical logic"));
        }
        let (first, is_declaration) = (self.next.text, role == "type" && dialect.is_typed());
        let body = if is_declaration { self.typing()? } else { self.formula()? };
        let text = self.since(first);
        let source = self.accept(",").then(|| self.general_term()).transpose()?;
        let useful_info = match self.accept(",") {
            true if self.next.text != "[" => return Err(self.unexpected()),
            true => self.general_term()?.operands,
            false => Vec::new(),
        };
        let kind = if is_declaration { Statement::Declaration } else { Statement::Formula };
        Ok(kind(Annotated {
            dialect,
            language,
            keyword,
            name,
            role,
            subrole,
            body,
            text,
            source,
            useful_info,
        }))
    }

    fn subrole(&mut self) -> Parsed<Option<&'a str>> {
        // The minus sign of a number is part of its token.
        let is_number = self.next.class == Class::Number && self.next.text.starts_with('-');
        if !is_number && !self.accept("-") {
            return Ok(None);
        }
        let Node { kind, token, operands } = self.general_term()?;
        Ok(Some(if kind == Kind::Word && operands.is_empty() { canonical(token) } else { "" }))
    }

    fn include(&mut self) -> Parsed<Statement<'a>> {
        self.take();
        self.expect("(")?;
        if self.next.class != Class::Word {
            return Err(self.unexpected());
        }
        let (file, mut selection) = (self.name()?, None);
        if self.accept(",") {
            if !self.accept("*") {
                self.expect("[")?;
                selection = Some(self.separated("]", Self::name)?);
            }
            if self.accept(",") {
                return Err(self.text.unsupported(self.name()?, "an include into a name space"));
            }
        }
        Ok(Statement::Include { file, selection })
    }

    fn name(&mut self) -> Parsed<&'a str> {
        match self.next.class {
            Class::Word if !self.next.text.starts_with('$') => Ok(self.take()),
            Class::Number if !self.next.text.contains(['/', '.', 'e', 'E']) => Ok(self.take()),
            _ => Err(self.unexpected()),
        }
    }
}
