//! Instantiation of a quantifier within a formula. The conclusion shows the terms as a β-redex.

use crate::logic::lambda::{Bank, Binder, Term};
use crate::logic::stack::descend;

/// Whether `general`, which is normal, implies `instance`, or the converse if `sign` is false.
pub fn is_instance(bank: &mut Bank, general: Term, instance: Term, sign: bool) -> bool {
    if bank.normalize(instance) == general || shows_values(bank, general, instance, sign) {
        return true;
    }
    let general = bank.without_equivalence(general);
    let [generals, instances] = [general, instance].map(|it| bank.operands(it).to_vec());
    let head = bank[general].head;
    (head, generals.len()) == (bank[instance].head, instances.len())
        && !generals.is_empty()
        && generals.into_iter().zip(instances).enumerate().all(|(at, (general, instance))| {
            let sign = head.sign_of(at, sign);
            sign.is_some_and(|sign| descend(|| is_instance(bank, general, instance, sign)))
        })
}

/// Whether they are `! [X..] : F` and `! [Y..] : (^ [X..] : F) @ t..`, or the duals.
fn shows_values(bank: &mut Bank, general: Term, instance: Term, sign: bool) -> bool {
    let universal = if sign { Binder::ForAll } else { Binder::Exists };
    let (new, redex) = bank.strip(universal, instance, usize::MAX);
    let (function, values) = bank.spine(redex);
    let count = values.len();
    let (types, body) = bank.strip(Binder::Lambda, function, count);
    count > 0 && types.len() == count && {
        let stated = bank.bind(universal, &types, body);
        bank.normalize(stated) == bank.shift(general, new.len() as i32)
    }
}
