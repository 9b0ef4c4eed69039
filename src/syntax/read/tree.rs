//! Syntax trees. Formulas, terms, types and annotations share one kind, as in THF's grammar.

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub kind: Kind,
    /// The word, or the sign of the operator. It knows its place in the text.
    pub token: &'a str,
    pub operands: Vec<Node<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// With any arguments in brackets. `$let` has its declarations, definitions and body.
    Word,
    /// Where it is bound, with any type.
    Variable,
    Number,
    Object,
    /// One that stands alone as a term, such as `(&)` or `!!`.
    Connective,
    Not,
    /// The operands of a sign, such as `=>`, `=` or `:`. `&`, `|`, `@`, `*` and `>` may have many.
    Infix,
    /// The variables, and then the body.
    Binder,
    /// Its token is all of its text.
    Bracketed,
    /// In square brackets.
    List,
}

impl<'a> Node<'a> {
    pub fn unbracketed(&self) -> &Self {
        let mut node = self;
        while node.kind == Kind::Bracketed {
            node = &node.operands[0];
        }
        node
    }

    /// Its operands, if it is this infix operator.
    pub fn infix(&self, sign: &str) -> Option<&[Self]> {
        (self.kind == Kind::Infix && self.token == sign).then_some(&self.operands)
    }

    /// Its function and arguments, whether it is written `f(a,b)` or `f @ a @ b`.
    pub fn spine(&self) -> (&Self, &[Self]) {
        match (self.kind, self.infix("@")) {
            (_, Some([function, arguments @ ..])) => (function, arguments),
            (Kind::Word, _) => (self, &self.operands),
            _ => (self, &[]),
        }
    }

    /// Where a message about it points.
    pub fn first_word(&self) -> &'a str {
        let mut node = self;
        while matches!(node.kind, Kind::Not | Kind::Infix | Kind::Binder | Kind::Bracketed) {
            node = &node.operands[0];
        }
        node.token
    }
}
