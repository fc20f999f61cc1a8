//! Operations on 128-bit vectors.

use crate::named_enum;

named_enum! {
    Vector {
        F64x2Add = "f64x2.add",
    }
}

impl Vector {
    pub fn is_pure(self) -> bool {
        true
    }

    pub fn is_removable(self) -> bool {
        true
    }
}
