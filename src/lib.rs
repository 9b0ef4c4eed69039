//! A theorem prover for first-order logic with equality.

mod guidance;

mod logic;

mod stack;

mod status;

mod proof;
