mod clausal;
mod ground;
mod kernel;
#[cfg(test)]
mod testing;
