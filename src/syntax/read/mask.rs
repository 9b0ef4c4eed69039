//! One pass over a file that closes the gaps of the `tptp` crate's parser.
//!
//! The parser is given a copy of the text in which every token keeps its offset, so names and
//! error messages can be taken from the original. In the copy:
//!
//! - comments are blank, whatever they hold and however they end;
//! - quoted text is filled with `_`, so that it may hold any letter;
//! - a back-quoted word is a plain word;
//! - the negation in `~ a = b` is blank, and noted, since only FOF's grammar allows it there and
//!   TFF's grammar serves for every dialect;
//! - a NUL comes last, so that the streaming parser never waits for more.
//!
//! The parser recurses without limit, so nesting is measured here too.

use fnv::FnvHashSet;

pub struct Mask {
    pub bytes: Vec<u8>,
    /// The offsets of the equations that have lost a negation.
    pub negated_equations: FnvHashSet<usize>,
    /// The deepest nesting anywhere.
    pub nesting: usize,
}

/// A fault and its offset.
pub enum Fault {
    Syntax(usize, &'static str),
    TooDeep(usize),
}

/// What is pending within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The nesting at the start of each operand.
    base: usize,
    /// The same, plus the prefix operators of the current operand.
    nesting: usize,
    /// The offset of the run of negations just before the current operand.
    negations: Option<usize>,
}

impl Mask {
    pub fn new(text: &str, max_nesting: usize) -> Result<Self, Fault> {
        let bytes = [text.as_bytes(), b"\0"].concat();
        let mut mask = Self { bytes, negated_equations: FnvHashSet::default(), nesting: 0 };
        let mut outer = Vec::new();
        let mut level = Level::default();
        let mut at = 0;
        while at < text.len() {
            let mut end = at + 1;
            match (mask.bytes[at], mask.bytes[end]) {
                (b'%', _) | (b'/', b'*') => {
                    end = comment_end(text, at)?;
                    mask.bytes[at..end].fill(b' ');
                }
                (b'\'' | b'"', _) => {
                    end = quotation_end(text, at)?;
                    mask.bytes[at + 1..end - 1].fill(b'_');
                }
                (b'`', b'A'..=b'Z') if !text[..at].ends_with(is_in_word) => mask.bytes[at] = b'q',
                (b'(' | b'[', _) => {
                    outer.push(level);
                    let nesting = level.nesting + 1;
                    level = Level { base: nesting, nesting, negations: None };
                }
                (b')' | b']', _) => level = outer.pop().unwrap_or_default(),
                (b'&' | b'|' | b',', _) => {
                    level = Level { nesting: level.base, negations: None, ..level };
                }
                (b'~', _) => {
                    level.nesting += 1;
                    level.negations.get_or_insert(at);
                }
                (b':', _) => level = Level { nesting: level.nesting + 1, negations: None, ..level },
                (b'<' | b'>', _) | (b'=', b'>') => level.negations = None,
                (b'=', _) => {
                    if let Some(start) = level.negations.take() {
                        mask.lift_negations(start);
                    }
                }
                (b'\x0C', _) => mask.bytes[at] = b' ',
                (0, _) => {
                    return Err(Fault::Syntax(
                        at,
                        "this is not text, or is UTF-16 with no byte-order mark",
                    ));
                }
                _ => {}
            }
            mask.nesting = mask.nesting.max(level.nesting);
            if mask.nesting > max_nesting {
                return Err(Fault::TooDeep(at));
            }
            at = end;
        }
        Ok(mask)
    }

    /// Blanks the run of negations at `start`, which an equation follows.
    fn lift_negations(&mut self, start: usize) {
        let run = self.bytes[start..].iter().take_while(|byte| b"~ \t\r\n".contains(byte));
        let end = start + run.clone().count();
        let is_odd = run.filter(|&&byte| byte == b'~').count() % 2 == 1;
        // Anything but the start of a term is a fault, as in `a ~= b`, and is left for the parser.
        if is_in_word(self.bytes[end].into()) || b"'\"+-".contains(&self.bytes[end]) {
            self.bytes[start..end].fill(b' ');
            self.negated_equations.extend(is_odd.then_some(end));
        }
    }
}

/// Text that has been read, with one space for each run of comments and white space within it.
pub fn on_one_line(text: &str) -> String {
    let (mut line, mut at) = (String::with_capacity(text.len()), 0);
    while let Some(first) = text[at..].chars().next() {
        let is_comment = first == '%' || text[at..].starts_with("/*");
        let end = match first {
            _ if is_comment => comment_end(text, at).ok(),
            '\'' | '"' => quotation_end(text, at).ok(),
            _ => None,
        };
        let end = end.unwrap_or(at + first.len_utf8());
        if !is_comment && !first.is_ascii_whitespace() {
            line += &text[at..end];
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
        at = end;
    }
    line.trim().into()
}

pub fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$')
}

fn comment_end(text: &str, start: usize) -> Result<usize, Fault> {
    let comment = &text[start..];
    let length = match comment.strip_prefix("/*") {
        Some(body) => body.find("*/").map(|length| length + "/**/".len()),
        None => comment.find(['\n', '\r']).or(Some(comment.len())),
    };
    Ok(start + length.ok_or(Fault::Syntax(start, "this comment is never closed"))?)
}

fn quotation_end(text: &str, start: usize) -> Result<usize, Fault> {
    let quote = char::from(text.as_bytes()[start]);
    let mut characters = text[start..].char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        let fault = |cause| Err(Fault::Syntax(start + index, cause));
        match character {
            '\'' if quote == '\'' && index == 1 => return fault("a quoted name cannot be empty"),
            _ if character == quote => return Ok(start + index + 1),
            '\\' if !characters.next().is_some_and(|(_, next)| next == quote || next == '\\') => {
                return fault("only a backslash or the closing quote can be escaped");
            }
            '\n' | '\r' => break,
            // Decoding has lost the difference between such names.
            char::REPLACEMENT_CHARACTER => {
                return fault("this is not UTF-8: save the file as UTF-8");
            }
            _ if character.is_control() => return fault("a control character cannot be quoted"),
            _ => {}
        }
    }
    Err(Fault::Syntax(start, "this quote is not closed on its line"))
}
