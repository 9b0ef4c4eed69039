//! Cuts text into S-expressions, one command at a time, as it arrives.

use std::fmt::{self, Display};

use super::{Fault, MAX_NESTING, Read};
use crate::logic::Status;
use crate::syntax::read::abridged;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    List,
    Symbol,
    Keyword,
    Numeral,
    Decimal,
    Bits,
    Text,
}

/// A list comes just before its items.
#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    /// Its own token and those of all that it holds.
    length: u32,
}

#[derive(Default)]
pub struct Parser {
    pub text: String,
    /// Whether no more text will come.
    pub is_whole: bool,
    offset: usize,
    tokens: Vec<Token>,
    /// The places in `tokens` of the lists that are still open.
    open: Vec<usize>,
}

impl Parser {
    /// Whether the text so far holds another whole command.
    pub fn advance(&mut self) -> Read<bool> {
        if self.open.is_empty() {
            self.tokens.clear();
        }
        while let Some(&byte) = self.text.as_bytes().get(self.offset) {
            let start = self.offset;
            let length = match byte {
                b'(' | b')' | b' ' | b'\t'..=b'\r' => Some(1),
                b';' => self.length_until(|byte| matches!(byte, b'\n' | b'\r')),
                _ if self.open.is_empty() => {
                    return Err(syntax(start, "a command starts with `(`"));
                }
                b'|' => self.text[start + 1..].find('|').map(|inner| inner + 2),
                b'"' => self.string_length(),
                _ => self.length_until(|byte| byte <= b' ' || b"();|\"".contains(&byte)),
            };
            let Some(length) = length else { break };
            self.offset += length;
            match byte {
                b' ' | b'\t'..=b'\r' | b';' => {}
                b')' if self.close(start)? => return Ok(true),
                b')' => {}
                _ => self.push(start)?,
            }
        }
        match self.open.last().filter(|_| self.is_whole) {
            None => Ok(false),
            Some(_) if self.offset < self.text.len() => {
                Err(syntax(self.offset, "this quotation is never closed"))
            }
            Some(&list) => {
                Err(syntax(self.tokens[list].start as usize, "this `(` is never closed"))
            }
        }
    }

    /// The one that [`Self::advance`] last found.
    pub fn command(&self) -> Sexp<'_> {
        Sexp { text: &self.text, tokens: &self.tokens }
    }

    fn length_until(&self, is_end: impl Fn(u8) -> bool) -> Option<usize> {
        let rest = &self.text[self.offset..];
        rest.bytes().position(is_end).or(self.is_whole.then_some(rest.len()))
    }

    /// Two quotes in a row stand for one.
    fn string_length(&self) -> Option<usize> {
        let (rest, mut length) = (&self.text[self.offset..], 0);
        while rest[length..].starts_with('"') {
            length += rest[length + 1..].find('"')? + 2;
        }
        (length < rest.len() || self.is_whole).then_some(length)
    }

    fn push(&mut self, start: usize) -> Read<()> {
        let word = &self.text[start..self.offset];
        let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit());
        let kind = match word.as_bytes() {
            [] => return Err(syntax(start, "unexpected control character")),
            [b'('] => Kind::List,
            [b'"', ..] => Kind::Text,
            [b':', ..] => Kind::Keyword,
            [b'#', b'b' | b'x', ..] => Kind::Bits,
            [b'0'..=b'9', ..] => match word.split_once('.') {
                None if is_digits(word) => Kind::Numeral,
                Some((whole, rest)) if is_digits(whole) && (rest.is_empty() || is_digits(rest)) => {
                    Kind::Decimal
                }
                _ => Kind::Symbol,
            },
            _ => Kind::Symbol,
        };
        if kind == Kind::List {
            self.open.push(self.tokens.len());
        }
        if self.open.len() > MAX_NESTING {
            let cause = format!("nesting is deeper than the limit of {MAX_NESTING} levels");
            return Err(Box::new(Fault { status: Status::InputError, offset: start, cause }));
        }
        self.tokens.push(Token { kind, start: start as u32, end: self.offset as u32, length: 1 });
        Ok(())
    }

    /// Whether that ends the command.
    fn close(&mut self, bracket: usize) -> Read<bool> {
        let list = self.open.pop().ok_or_else(|| syntax(bracket, "this `)` closes nothing"))?;
        self.tokens[list].length = (self.tokens.len() - list) as u32;
        self.tokens[list].end = self.offset as u32;
        Ok(self.open.is_empty())
    }
}

fn syntax(offset: usize, cause: &str) -> Box<Fault> {
    Box::new(Fault { status: Status::SyntaxError, offset, cause: cause.into() })
}

#[derive(Clone, Copy)]
pub struct Sexp<'a> {
    text: &'a str,
    /// Its own comes first.
    tokens: &'a [Token],
}

impl<'a> Sexp<'a> {
    pub fn kind(self) -> Kind {
        self.tokens[0].kind
    }

    /// As it was written.
    pub fn text(self) -> &'a str {
        &self.text[self.tokens[0].start as usize..self.tokens[0].end as usize]
    }

    /// Without its bars.
    pub fn symbol(self) -> Read<&'a str> {
        match self.kind() {
            Kind::Symbol => Ok(self.text().trim_matches('|')),
            _ => Err(self.expected("a symbol")),
        }
    }

    pub fn count(self) -> Read<usize> {
        let count = self.text().parse::<u32>().ok().filter(|_| self.kind() == Kind::Numeral);
        count.map(|it| it as usize).ok_or_else(|| self.expected("a small numeral"))
    }

    /// An atom has none.
    pub fn items(self) -> Vec<Self> {
        let (mut items, mut rest) = (Vec::new(), &self.tokens[1..]);
        while let Some(first) = rest.first() {
            let tokens;
            (tokens, rest) = rest.split_at(first.length as usize);
            items.push(Self { tokens, ..self });
        }
        items
    }

    pub fn list(self) -> Read<Vec<Self>> {
        if self.kind() == Kind::List { Ok(self.items()) } else { Err(self.expected("a list")) }
    }

    pub fn pair(self, shape: &str) -> Read<[Self; 2]> {
        self.items().try_into().map_err(|_| self.expected(shape))
    }

    pub fn fault(self, status: Status, cause: impl Display) -> Box<Fault> {
        Box::new(Fault { status, offset: self.tokens[0].start as usize, cause: cause.to_string() })
    }

    pub fn expected(self, what: &str) -> Box<Fault> {
        self.fault(Status::SyntaxError, format_args!("expected {what}, not {self}"))
    }

    pub fn ill_typed(self, cause: impl Display) -> Box<Fault> {
        self.fault(Status::TypeError, cause)
    }
}

/// For a message.
impl Display for Sexp<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}`", abridged(self.text()))
    }
}
