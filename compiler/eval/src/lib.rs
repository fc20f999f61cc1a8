//! Runs module initialization at compile time.
