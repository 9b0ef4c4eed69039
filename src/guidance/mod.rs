//! The policy network, and the thread that runs it beside the search.

mod graph;
