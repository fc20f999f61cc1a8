//! What libFuzzer calls. It owns the command line, so `scripts/fuzz.js` gives the rest in variables.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `JZ_FUZZ_TARGET` | The target's name |
//! | `JZ_FUZZ_FINDING` | The file to write a finding to |
//! | `JZ_FUZZ_CRASHES` | If it is set, the input is known to end the process, and is only written there |

use crate::Target;
use std::env;
use std::sync::LazyLock;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    env::var("JZ_FUZZ_TARGET").ok().and_then(|name| Target::named(&name)).expect("JZ_FUZZ_TARGET names a target")
});

pub fn start() {
    // What a target prepares once must not count towards the time or the coverage of the first input.
    _ = TARGET.check(&(TARGET.decode)(&[]));
    // libFuzzer's hook aborts, which would leave nothing to shrink.
    std::panic::set_hook(Box::new(|_| {}));
}

pub fn run(bytes: &[u8]) {
    let text = (TARGET.decode)(bytes);
    if env::var_os("JZ_FUZZ_CRASHES").is_some() {
        return save(&text, "It crashed, hung or ran out of memory.");
    }
    if let Err(cause) = TARGET.check(&text) {
        // Shrinking may outlast libFuzzer's patience.
        save(&text, &cause);
        let (small, cause) = TARGET.shrink(&text, cause);
        save(&small, &cause);
        std::process::abort();
    }
}

fn save(text: &str, cause: &str) {
    let path = env::var_os("JZ_FUZZ_FINDING").expect("JZ_FUZZ_FINDING is set");
    std::fs::write(path, TARGET.as_test(text, cause)).expect("the finding can be written");
}
