//! One recursive-descent parser for the formulas, types and annotations of every dialect.
//!
//! It admits a little more than each dialect's grammar. Lowering refuses the rest, and can say why.

use super::InputError;
use super::error::abridged;
use super::text::Text;
use super::tokens::{Class, NOT_TEXT, Token, next_token};
use super::tree::{Kind, Node};
use crate::logic::Status;
use crate::logic::stack::descend;

pub const CONNECTIVES: [&str; 8] = ["&", "|", "=>", "<=", "<=>", "<~>", "~&", "~|"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Cnf,
    Fof,
    /// `tff` or `tcf`.
    Tff,
    Thf,
}

impl Dialect {
    pub fn is_typed(self) -> bool {
        self >= Self::Tff
    }
}

pub type Parsed<T> = Result<T, InputError>;

pub struct Parser<'a> {
    pub text: &'a Text<'a>,
    pub dialect: Dialect,
    pub next: Token<'a>,
    /// The last token that was taken.
    previous: Token<'a>,
    /// The offset of the end of `next`.
    end: usize,
    nesting: usize,
    max_nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a Text<'a>, max_nesting: usize) -> Self {
        let (next, end) = next_token(text.all(), 0);
        Self { text, dialect: Dialect::Fof, next, previous: next, end, nesting: 1, max_nesting }
    }

    pub fn take(&mut self) -> &'a str {
        self.previous = self.next;
        (self.next, self.end) = next_token(self.text.all(), self.end);
        self.previous.text
    }

    pub fn accept(&mut self, sign: &str) -> bool {
        (self.next.text == sign).then(|| self.take()).is_some()
    }

    pub fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.accept(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    /// Like [`Self::expect`], where much else could have come instead.
    pub fn close(&mut self, sign: &str) -> Parsed<()> {
        if self.accept(sign) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// The text from `first` to the last token that was taken.
    pub fn since(&self, first: &str) -> &'a str {
        let last = self.previous.text;
        &self.text.all()[self.text.offset(first)..self.text.offset(last) + last.len()]
    }

    /// The place after the last token that was taken.
    pub fn after_previous(&self) -> &'a str {
        &self.previous.text[self.previous.text.len()..]
    }

    /// A formula, a term or a type.
    pub fn formula(&mut self) -> Parsed<Node<'a>> {
        let first = self.unit()?;
        let (sign, dialect) = (self.next.text, self.dialect);
        let is_repeated = match sign {
            "," | ")" => return Ok(first),
            "&" | "|" => true,
            "@" if dialect == Dialect::Thf => true,
            ">" | "*" if dialect.is_typed() => sign == "*" || dialect == Dialect::Thf,
            "-->" if dialect != Dialect::Cnf && first.kind == Kind::List => false,
            "==" if dialect.is_typed() => return Err(self.unsupported("a definition with `==`")),
            _ if CONNECTIVES.contains(&sign) => false,
            _ => return Ok(first),
        };
        let mut operands = vec![first];
        while (is_repeated || operands.len() == 1) && self.accept(sign) {
            operands.push(self.unit()?);
        }
        Ok(Node { kind: Kind::Infix, token: sign, operands })
    }

    /// A prefix operator takes one of these, so `~ a = b` is `a != b`.
    fn unit(&mut self) -> Parsed<Node<'a>> {
        let (token, dialect) = (self.next.text, self.dialect);
        let is_binder = match token {
            "!" | "?" => true,
            "!>" | "?*" | "#" => dialect.is_typed(),
            "^" | "@+" | "@-" => dialect == Dialect::Thf,
            _ => false,
        };
        if is_binder {
            self.take();
            self.close("[")?;
            let mut operands = self.separated("]", Self::variable)?;
            self.close(":")?;
            operands.push(self.nested(Self::unit)?);
            return Ok(Node { kind: Kind::Binder, token, operands });
        } else if token == "~" && !self.is_lone_connective() {
            self.take();
            return Ok(Node { kind: Kind::Not, token, operands: vec![self.nested(Self::unit)?] });
        }
        let left = self.primary()?;
        if !matches!(self.next.text, "=" | "!=") {
            return Ok(left);
        }
        let token = self.take();
        let right = match self.next.text {
            // The grammar wants brackets here, but the TPTP's own problems leave them out.
            "^" | "~" if dialect.is_typed() => self.nested(Self::unit)?,
            _ => self.primary()?,
        };
        Ok(Node { kind: Kind::Infix, token, operands: vec![left, right] })
    }

    fn primary(&mut self) -> Parsed<Node<'a>> {
        let (Token { class, text: token }, dialect) = (self.next, self.dialect);
        let kind = match (class, token) {
            (Class::Word, _) => return self.word(),
            (Class::Variable, _) => Kind::Variable,
            (Class::Number, _) => Kind::Number,
            (Class::Object, _) => Kind::Object,
            (_, "(") => {
                self.take();
                let operands = vec![self.nested(Self::formula)?];
                self.close(")")?;
                return Ok(Node { kind: Kind::Bracketed, token: self.since(token), operands });
            }
            (_, "[") if dialect != Dialect::Cnf => return self.list(Self::assignment),
            (_, "{" | "[.]" | "<.>" | "(.)") if dialect.is_typed() => {
                return Err(self.unsupported("a non-classical connective"));
            }
            (_, "!!" | "??" | "@@+" | "@@-" | "@=") if dialect == Dialect::Thf => Kind::Connective,
            _ if self.is_lone_connective() => Kind::Connective,
            _ => return Err(self.unexpected()),
        };
        Ok(Node { kind, token: self.take(), operands: Vec::new() })
    }

    /// Whether the next token is a connective in brackets of its own, or the `~` of `~ @ p`.
    fn is_lone_connective(&self) -> bool {
        let sign = self.next.text;
        self.dialect == Dialect::Thf
            && (matches!(sign, "~" | "=" | "!=") || CONNECTIVES.contains(&sign))
            && matches!(
                (self.previous.text, sign, next_token(self.text.all(), self.end).0.text),
                ("(", _, ")") | (_, "~", "@")
            )
    }

    fn word(&mut self) -> Parsed<Node<'a>> {
        let token = self.take();
        let operands = match self.accept("(") {
            false => Vec::new(),
            true if token == "$let" && self.dialect.is_typed() => {
                self.nested(Self::let_operands)?
            }
            true => self.nested(|it| it.separated(")", Self::formula))?,
        };
        Ok(Node { kind: Kind::Word, token, operands })
    }

    fn let_operands(&mut self) -> Parsed<Vec<Node<'a>>> {
        let typings = if self.next.text == "[" { self.list(Self::typing) } else { self.typing() }?;
        self.close(",")?;
        let definitions = self.assignment()?;
        self.close(",")?;
        let body = self.formula()?;
        self.close(")").map(|()| vec![typings, definitions, body])
    }

    /// A formula, or two around `:=`.
    fn assignment(&mut self) -> Parsed<Node<'a>> {
        let left = self.formula()?;
        if self.next.text != ":=" {
            return Ok(left);
        }
        Ok(Node { kind: Kind::Infix, token: self.take(), operands: vec![left, self.formula()?] })
    }

    /// `name: type`, perhaps in brackets. The node is the name, with the type as its operand.
    pub fn typing(&mut self) -> Parsed<Node<'a>> {
        if self.accept("(") {
            let typing = self.nested(Self::typing)?;
            return self.close(")").map(|()| typing);
        }
        let (Token { class, text }, is_system) = (self.next, self.next.text.starts_with("$$"));
        if class != Class::Word || text.starts_with('$') && !is_system {
            return Err(self.unexpected());
        }
        let token = self.take();
        if self.next.text == "<<" {
            return Err(self.unsupported("a subtype"));
        }
        self.close(":")?;
        Ok(Node { kind: Kind::Word, token, operands: vec![self.formula()?] })
    }

    fn variable(&mut self) -> Parsed<Node<'a>> {
        if self.next.text.starts_with(|it: char| it.is_ascii_lowercase()) {
            return Err(self
                .syntax_error(|it| format!("unexpected {it}: a variable starts with a capital")));
        } else if self.next.class != Class::Variable {
            return Err(self.unexpected());
        }
        let token = self.take();
        let ty = self.accept(":").then(|| self.nested(Self::formula)).transpose()?;
        Ok(Node { kind: Kind::Variable, token, operands: Vec::from_iter(ty) })
    }

    /// An annotation, such as `inference(rule,[status(thm)],[a,b])`.
    pub fn general_term(&mut self) -> Parsed<Node<'a>> {
        let Token { class, text: token } = self.next;
        let embedded = match token {
            "[" => return self.list(Self::general_term),
            "$cnf" | "$fof" | "$fot" => Some(Dialect::Fof),
            "$tff" => Some(Dialect::Tff),
            "$thf" => Some(Dialect::Thf),
            _ => None,
        };
        let data = match (class, embedded) {
            (_, Some(dialect)) => {
                let outer = std::mem::replace(&mut self.dialect, dialect);
                let data = self.word();
                self.dialect = outer;
                data?
            }
            (Class::Word, _) if !token.starts_with('$') => {
                self.take();
                let arguments = |it: &mut Self| it.separated(")", Self::general_term);
                let operands = if self.accept("(") { self.nested(arguments)? } else { Vec::new() };
                Node { kind: Kind::Word, token, operands }
            }
            (Class::Variable | Class::Number | Class::Object, _) => self.primary()?,
            _ => return Err(self.unexpected()),
        };
        if self.next.text != ":" {
            return Ok(data);
        }
        let token = self.take();
        Ok(Node {
            kind: Kind::Infix,
            token,
            operands: vec![data, self.nested(Self::general_term)?],
        })
    }

    fn list(&mut self, item: fn(&mut Self) -> Parsed<Node<'a>>) -> Parsed<Node<'a>> {
        let token = self.take();
        let operands = self.nested(|it| match it.accept("]") {
            true => Ok(Vec::new()),
            false => it.separated("]", item),
        })?;
        Ok(Node { kind: Kind::List, token, operands })
    }

    /// One item or more, with commas between, and then `end`.
    pub fn separated<T>(&mut self, end: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.accept(",") {
            items.push(item(self)?);
        }
        self.close(end).map(|()| items)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == self.max_nesting {
            return Err(self.text.too_deep(self.previous.text, self.max_nesting));
        }
        self.nesting += 1;
        let parsed = descend(|| parse(self));
        self.nesting -= 1;
        parsed
    }

    fn unsupported(&self, construct: &str) -> InputError {
        self.text.unsupported(self.next.text, construct)
    }

    pub fn expected(&self, wanted: &str) -> InputError {
        self.syntax_error(|found| format!("expected {wanted}, found {found}"))
    }

    pub fn unexpected(&self) -> InputError {
        let Token { class, text } = self.previous;
        let rest = &self.text.all()[self.text.offset(self.next.text)..];
        let hint = match self.next.text {
            _ if rest.starts_with("->") => ": implication is written `=>`",
            _ if rest.starts_with("<->") => ": equivalence is written `<=>`",
            "&" | "|" if text == self.next.text => ": this connective is a single sign",
            "(" if class == Class::Variable => {
                let cause = format!(
                    "`{}` is a variable, by its capital: a predicate or a function starts in lower case",
                    abridged(text)
                );
                return self.text.error(Status::SyntaxError, text, cause);
            }
            _ if class == Class::Sign && !matches!(text, ")" | "]") => "",
            "@" | "^" if self.dialect != Dialect::Thf => ": only `thf` has it",
            sign if matches!(sign, "@" | ">") && self.dialect.is_typed()
                || CONNECTIVES.contains(&sign) =>
            {
                ": connectives have no precedence, so check the brackets"
            }
            _ => "",
        };
        self.syntax_error(|found| format!("unexpected {found}{hint}"))
    }

    fn syntax_error(&self, cause: impl Fn(String) -> String) -> InputError {
        let Token { class, text } = self.next;
        let (place, cause) = match (class, text.chars().next()) {
            (Class::Fault(cause), _) => (text, cause.into()),
            _ if self.text.all()[self.end..].starts_with('\0') => (text, NOT_TEXT.into()),
            (_, None) => {
                (self.after_previous(), "the file ends in the middle of a statement".into())
            }
            (_, Some('!'..='~')) => (text, cause(format!("`{}`", abridged(text)))),
            (_, Some(first)) => (text, cause(format!("character U+{:04X}", u32::from(first)))),
        };
        self.text.error(Status::SyntaxError, place, cause)
    }
}
