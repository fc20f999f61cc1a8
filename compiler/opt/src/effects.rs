//! What functions may do.

#[derive(Default)]
pub struct Effects {}
