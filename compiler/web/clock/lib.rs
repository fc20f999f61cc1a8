//! A stopped clock, in place of the one that egg reads on every rebuild.
//!
//! The real one needs wasm-bindgen on wasm32, and elsewhere calibrates itself on first use. jz counts its budgets in steps.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Instant;

impl Instant {
    pub fn now() -> Self {
        Self
    }

    pub fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}
