//! TPTP's tokens. Each is a slice of the text.

/// Where one starts with another, the longer comes first.
const LONG_SIGNS: [&str; 23] = [
    "<=>", "<~>", "-->", "@@+", "@@-", "[.]", "<.>", "(.)", "=>", "<=", "!=", "==", "!>", "?*",
    "!!", "??", "@+", "@-", "@=", "~|", "~&", ":=", "<<",
];

pub const NOT_TEXT: &str = "this is not text, or is UTF-16 with no byte-order mark";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Plain, quoted or back-quoted, or with one or two dollar signs.
    Word,
    Variable,
    Number,
    /// In double quotes.
    Object,
    /// Punctuation, or any other character.
    Sign,
    End,
    /// The token starts at the fault.
    Fault(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
}

/// The first token at or after an offset, and the offset of its end.
pub fn next_token(text: &str, mut at: usize) -> (Token<'_>, usize) {
    let bytes = text.as_bytes();
    let token = |class, start, end| (Token { class, text: &text[start..end] }, end);
    loop {
        let rest = &bytes[at..];
        let (class, length) = match rest {
            [] => (Class::End, 0),
            [b' ' | b'\n' | b'\t' | b'\r' | b'\x0C', ..] => {
                at += 1;
                continue;
            }
            [b'%', ..] => {
                at += run(rest, |it| !matches!(it, b'\n' | b'\r'));
                continue;
            }
            [b'/', b'*', ..] => match text[at + 2..].find("*/") {
                Some(length) => {
                    at += length + "/**/".len();
                    continue;
                }
                None => (Class::Fault("this comment is never closed"), 0),
            },
            [b'a'..=b'z', ..] => (Class::Word, run(rest, is_in_word)),
            [b'A'..=b'Z', ..] => (Class::Variable, run(rest, is_in_word)),
            [b'$', b'a'..=b'z', ..] | [b'`', b'A'..=b'Z', ..] | [b'$', b'$', b'a'..=b'z', ..] => {
                (Class::Word, 2 + run(&rest[2..], is_in_word))
            }
            [b'0'..=b'9', ..] | [b'+' | b'-', b'0'..=b'9', ..] => (Class::Number, number(rest)),
            [quote @ (b'\'' | b'"'), ..] => match quotation(&text[at..]) {
                Ok(length) => (if *quote == b'"' { Class::Object } else { Class::Word }, length),
                Err((offset, cause)) => {
                    return token(Class::Fault(cause), at + offset, at + offset);
                }
            },
            [0, ..] => (Class::Fault(NOT_TEXT), 0),
            [b',' | b')' | b']' | b'.' | b'&' | b'|', ..]
            | [b'(' | b'[', b'\0'..=b'-' | b'/'..=0xFF, ..]
            | [b'@', b'+' | b'-', b'0'..=b'9', ..]
            | [b'@' | b':' | b'=' | b'!', b' ', ..] => (Class::Sign, 1),
            _ => {
                let sign = LONG_SIGNS.iter().find(|sign| rest.starts_with(sign.as_bytes()));
                (Class::Sign, sign.map_or(text.ceil_char_boundary(at + 1) - at, |it| it.len()))
            }
        };
        return token(class, at, at + length);
    }
}

/// Text that has been read, with one space for each run of comments and white space within it.
pub fn on_one_line(text: &str) -> String {
    let (mut line, mut at) = (String::with_capacity(text.len()), 0);
    loop {
        let (token, end) = next_token(text, at);
        if token.text.is_empty() {
            return line;
        } else if end - token.text.len() > at && !line.is_empty() {
            line.push(' ');
        }
        line += token.text;
        at = end;
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn run(bytes: &[u8], continues: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&it| !continues(it)).unwrap_or(bytes.len())
}

/// The length of the integer, rational or real that `bytes` start with.
fn number(bytes: &[u8]) -> usize {
    let digits = |start: usize| start + run(&bytes[start..], |it| it.is_ascii_digit());
    let sign = usize::from(!bytes[0].is_ascii_digit());
    let mut end = if bytes[sign] == b'0' { sign + 1 } else { digits(sign) };
    match bytes[end..] {
        [b'/', b'1'..=b'9', ..] => return digits(end + 1),
        [b'.', b'0'..=b'9', ..] => end = digits(end + 1),
        _ => {}
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            digits(end + 2)
        }
        _ => end,
    }
}

/// The length of the quotation that `text` starts with, or the offset and cause of its fault.
fn quotation(text: &str) -> Result<usize, (usize, &'static str)> {
    let quote = char::from(text.as_bytes()[0]);
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        let fault = |cause| Err((index, cause));
        match character {
            '\'' if quote == '\'' && index == 1 => return fault("a quoted name cannot be empty"),
            _ if character == quote => return Ok(index + 1),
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
    Err((0, "this quote is not closed on its line"))
}
