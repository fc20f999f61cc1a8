//! Parsing, early errors, the module graph and lowering to generic SSA.
