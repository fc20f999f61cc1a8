//! A host that keeps what a program prints, lives in UTC, and has a clock that ticks when it is read.

use jz_eval::{Host, Memory};

#[derive(Default)]
pub struct Console {
    pub output: Vec<u8>,
    /// The import that ended the run because it is not served here.
    pub unserved: Option<String>,
    ticks: f64,
}

impl Host for Console {
    fn call(&mut self, name: &str, args: &[f64], memory: &mut dyn Memory) -> Option<f64> {
        match (name, args) {
            ("write", &[_, address, length]) => {
                self.output.extend_from_slice(memory.bytes(address as usize, length as usize)?);
                Some(length)
            }
            ("now" | "clock", _) => {
                self.ticks += 1.0;
                Some(1.7e12 + self.ticks)
            }
            ("randomSeed", _) => Some(0.5),
            ("zoneOffset" | "zoneName" | "wake", _) => Some(0.0),
            _ => {
                self.unserved = Some(name.into());
                None
            }
        }
    }
}
