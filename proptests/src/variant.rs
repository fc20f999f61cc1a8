//! The ways in which a program is compiled. None of them may change what it computes.

use arbitrary::Unstructured;
use jz::{Budget, Level, Options};
use std::fmt;

/// With how many of 20 programs each gets.
const LEVELS: [(Level, u32); 5] = [(Level::O0, 1), (Level::O1, 2), (Level::O2, 9), (Level::O3, 4), (Level::Os, 4)];

struct Switch {
    name: &'static str,
    /// One program in so many gets it.
    rarity: u8,
    apply: fn(&mut Options),
}

const SWITCHES: [Switch; 9] = [
    Switch { name: "--gc-stress", rarity: 4, apply: |options| options.settings.gc_stress = true },
    Switch { name: "--verify", rarity: 16, apply: |options| options.settings.verify = true },
    Switch { name: "--no-simd", rarity: 16, apply: |options| options.settings.simd = false },
    Switch { name: "--no-tail-call", rarity: 16, apply: |options| options.settings.tail_calls = false },
    Switch { name: "--import-memory", rarity: 32, apply: |options| options.settings.import_memory = true },
    Switch { name: "--max-memory=48", rarity: 32, apply: |options| options.settings.max_memory = Some(48) },
    Switch { name: "--why", rarity: 32, apply: |options| options.settings.why = true },
    Switch {
        name: "--source-map",
        rarity: 64,
        apply: |options| (options.settings.positions, options.settings.names) = (true, true),
    },
    Switch {
        name: "--no-evaluate",
        rarity: 32,
        apply: |options| options.budget = Some(Budget { steps: 0, ..Budget::default() }),
    },
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub level: Level,
    /// A bit for each of `SWITCHES`.
    switches: u32,
}

fn switches_where(mut is_on: impl FnMut(&Switch) -> bool) -> u32 {
    SWITCHES.iter().enumerate().map(|(bit, switch)| u32::from(is_on(switch)) << bit).sum()
}

impl Variant {
    pub fn choose(choices: &mut Unstructured) -> Self {
        let level = crate::weighted(choices, LEVELS.into_iter());
        Self { level, switches: switches_where(|switch| choices.arbitrary::<u8>().unwrap_or(0) % switch.rarity == 1) }
    }

    /// Takes the level and adds the switches that a text names, as [`Display`](fmt::Display) writes them.
    pub fn with(self, text: &str) -> Self {
        let level = LEVELS.iter().map(|level| level.0).find(|level| text.contains(&format!(" -{level:?}")));
        let switches = self.switches | switches_where(|switch| text.contains(switch.name));
        Self { level: level.unwrap_or(self.level), switches }
    }

    pub fn at_every_level(self) -> Vec<Self> {
        LEVELS.iter().map(|&(level, _)| Self { level, ..self }).collect()
    }

    /// Itself with one switch fewer, in each way.
    pub fn simpler(self) -> impl Iterator<Item = Self> {
        let without = move |bit: usize| Self { switches: self.switches & !(1_u32 << bit), ..self };
        (0..SWITCHES.len()).map(without).filter(move |&simpler| simpler != self)
    }

    pub fn options(self, base: &Options) -> Options {
        let mut options = base.clone();
        options.settings.level = self.level;
        self.switches().for_each(|switch| (switch.apply)(&mut options));
        options
    }

    fn switches(self) -> impl Iterator<Item = &'static Switch> {
        SWITCHES.iter().enumerate().filter(move |(bit, _)| (self.switches >> bit) & 1 == 1).map(|(_, switch)| switch)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "-{:?}", self.level)?;
        self.switches().try_for_each(|switch| write!(f, " {}", switch.name))
    }
}
