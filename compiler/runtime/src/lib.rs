//! The JavaScript runtime, lowered and initialized when jz is built.
