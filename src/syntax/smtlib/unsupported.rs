//! Says which theory a name belongs to, if it is one that we lack.

use super::Fault;
use super::sexp::Sexp;
use crate::logic::Status;

/// Each with the names of its symbols and sorts. One that ends in a dot is the start of many.
const THEORIES: [(&str, &str); 5] = [
    (
        "bit vectors",
        "BitVec concat extract repeat zero_extend sign_extend rotate_left rotate_right int2bv nat2bv \
         int_to_bv ubv_to_int sbv_to_int bv2nat bv2int bvnot bvneg bvand bvor bvxor bvnand bvnor bvxnor \
         bvcomp bvadd bvsub bvmul bvudiv bvurem bvsdiv bvsrem bvsmod bvshl bvlshr bvashr bvult bvule \
         bvugt bvuge bvslt bvsle bvsgt bvsge",
    ),
    (
        "floating-point numbers",
        "FloatingPoint Float16 Float32 Float64 Float128 RoundingMode fp fp. to_fp to_fp_unsigned RNE RNA \
         RTP RTN RTZ roundNearestTiesToEven roundNearestTiesToAway roundTowardPositive \
         roundTowardNegative roundTowardZero NaN +oo -oo +zero -zero",
    ),
    ("strings", "String RegLan RegEx str. re. char int.to.str"),
    ("sequences", "Seq seq."),
    ("higher-order functions", "-> lambda"),
];

pub fn unsupported(theory: &str, at: Sexp) -> Box<Fault> {
    at.fault(Status::Inappropriate, format_args!("the theory of {theory} is not supported: {at}"))
}

pub fn unknown(kind: &str, name: Sexp) -> Box<Fault> {
    let text = name.text();
    if text.strip_prefix("bv").is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit())) {
        return unsupported(THEORIES[0].0, name);
    }
    let is_it = |it: &str| it == text || it.ends_with('.') && text.starts_with(it);
    match THEORIES.iter().find(|theory| theory.1.split(' ').any(is_it)) {
        Some((theory, _)) => unsupported(theory, name),
        None => name.ill_typed(format_args!("the {kind} {name} is not declared")),
    }
}
