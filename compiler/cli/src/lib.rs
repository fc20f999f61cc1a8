//! The jz command.
