//! A theorem prover for first-order logic with equality.

mod clausify;

mod guidance;

mod input;

mod logic;

mod stack;

mod status;

mod proof;
