//! Input up to each limit is read, and input past it is refused.

use super::{read, try_read};
use crate::logic::Formula;
use crate::logic::Status;
use crate::logic::stack::with_room;
use crate::syntax::read::{MAX_BYTES, MAX_NESTING, read_bytes, read_file};

/// Every way that the parser recurses: what comes first, what opens a level, the innermost part,
/// and what closes a level.
const NESTS: [(&str, &str, &str, &str); 12] = [
    ("axiom,", "(", "p", ")"),
    ("axiom,", "(p & ", "p", ")"),
    ("axiom,", "(p <=> ", "p", ")"),
    ("axiom,", "f(", "a", ")"),
    ("axiom,", "~", "p", ""),
    ("axiom,", "![X]:", "p", ""),
    ("axiom,p,", "[", "a", "]"),
    ("axiom,p,", "a:", "a", ""),
    ("type,c: ", "!>[T: $tType]:", "T", ""),
    ("type,c: ", "[", "$i", "]"),
    ("axiom,", "$ite(p,p,", "p", ")"),
    ("axiom,", "$let(p: $o,p := p,", "p", ")"),
];

fn nested((start, open, middle, close): (&str, &str, &str, &str), depth: usize) -> String {
    format!("tff(a,{start}{}{middle}{}).", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_up_to_the_limit_fits_the_stack() {
    for nest in NESTS {
        let outcome = try_read(nested(nest, MAX_NESTING - 2));
        let status = with_room(|| outcome.err().map(|error| error.status()));
        assert_eq!(status, None, "{nest:?}");
    }
    let widest_frames = nested(("axiom,", "f(a,p & q & a != ", "a", ")"), MAX_NESTING - 1);
    assert_eq!(try_read(widest_frames).unwrap_err().status(), Status::TypeError);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for nest in NESTS {
        let error = try_read(nested(nest, MAX_NESTING)).unwrap_err();
        assert_eq!(error.status(), Status::InputError, "{nest:?}");
        assert!(error.to_string().contains("limit of 10000 levels"), "{error}");
    }
}

#[test]
fn width_is_not_nesting() {
    let width = 3 * MAX_NESTING;
    let variables: Vec<_> = (0..width).map(|n| format!("X{n}: $i")).collect();
    let literals: Vec<_> = (0..width).map(|n| format!("~ p{n}(X{n},'((')")).collect();
    let problem =
        read(format!("tff(a,axiom,![{}]: ({})).", variables.join(","), literals.join("|")));
    let Formula::ForAll(_, body) = &problem.formulas[0].formula else { panic!("not quantified") };
    assert!(matches!(&**body, Formula::Or(operands) if operands.len() == width));
}

#[test]
fn oversized_input_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_BYTES as u64 + 1).unwrap();
    for outcome in [read_file(file.path(), &[]), read_bytes("t.p", &vec![0; MAX_BYTES + 1], &[])] {
        assert!(outcome.unwrap_err().to_string().contains("limit of 256 MiB"));
    }
}
