//! The modules that the host provides.

#[derive(Clone, Debug, Default)]
pub struct HostModule {
    /// What the program imports it as.
    pub specifier: String,
    pub members: Vec<(String, HostMember)>,
}

#[derive(Clone, Debug)]
pub enum HostMember {
    Function,
    /// A JavaScript expression, which is compiled in.
    Constant(String),
    /// Any other value. It is fetched from the host at start-up.
    Value,
}
