//! A theorem prover for first-order logic with equality.

mod clausify;

mod guidance;

mod input;

mod logic;

mod search;

mod stack;

mod tableau;

#[cfg(test)]
mod testing;

mod status;

mod proof;
