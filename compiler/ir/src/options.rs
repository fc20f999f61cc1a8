//! The settings that the stages after the front end read.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// Finds what is reachable and little more: every object is a dictionary, and no pass runs.
    O0,
    /// Specializes and simplifies, with one track.
    O1,
    #[default]
    O2,
    O3,
    /// Copies no loops, and calls out of line for slow cases.
    Os,
}

/// What runs the module, which decides what it may import.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Host {
    /// A JavaScript engine, with `jz/interop`.
    #[default]
    Js,
    /// Any runtime with WASI preview 1.
    Wasi,
    /// C from wasm2c: WASI's imports, and no instruction that wasm2c needs a flag or a library for.
    Native,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub level: Level,
    pub host: Host,
    pub simd: bool,
    pub tail_calls: bool,
    /// Allow float results that differ from JavaScript's in their rounding. No level implies it.
    pub fast_math: bool,
    /// Emit the name section.
    pub names: bool,
    /// In 64 KiB pages.
    pub initial_memory: Option<u32>,
    pub max_memory: Option<u32>,
    /// The module imports `env.memory`, in which other instances may live too.
    pub import_memory: bool,
    /// The same with a memory that threads share. `Atomics` become WebAssembly's.
    pub shared_memory: bool,
    /// Give the place in the source of each instruction. The code is the same.
    pub positions: bool,
    /// Warn of code that stays generic or allocates.
    pub warnings: bool,
    /// Give those warnings, and report what the optimizer declined.
    pub why: bool,
    /// Run the verifier after every pass.
    pub verify: bool,
    /// Collect at every allocation, so that a missing root shows at once.
    pub gc_stress: bool,
    /// Rewrite rules to try before the built-in ones.
    pub extra_rules: String,
    /// The names of rewrite rules to leave out.
    pub disabled_rules: Vec<String>,
    /// Record what the rewrite rules do.
    pub trace_rules: bool,
}

impl Settings {
    /// Whether each instance finds its own place in the memory.
    pub fn is_relocatable(&self) -> bool {
        self.import_memory || self.shared_memory
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            level: Level::default(),
            host: Host::default(),
            simd: true,
            tail_calls: true,
            fast_math: false,
            names: false,
            initial_memory: None,
            max_memory: None,
            import_memory: false,
            shared_memory: false,
            positions: false,
            warnings: false,
            why: false,
            verify: false,
            gc_stress: false,
            extra_rules: String::new(),
            disabled_rules: Vec::new(),
            trace_rules: false,
        }
    }
}
