//! Operations on linear memory. Only `runtime-js/core` uses them, and the optimizer treats them as opaque.

use crate::named_enum;

named_enum! {
    Raw {
        MemorySize = "$memorySize",
    }
}
