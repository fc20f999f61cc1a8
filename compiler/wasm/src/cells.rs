//! The layout of values and cells, as `runtime-js/core/cells.js` states and explains it.

use jz_ir::{Field, Kind, Layout, Program};

macro_rules! constants {
    ($($name:ident)*) => {
        #[derive(Default)]
        pub struct Cells { $(pub $name: u32,)* }

        impl Cells {
            /// A program without core can only compute with numbers, and needs none of these.
            pub fn new(program: &Program) -> Self {
                if program.core_constants.is_empty() {
                    return Self::default();
                }
                Self { $($name: program.core_constants[&stringify!($name).to_uppercase()] as u32,)* }
            }
        }
    };
}

constants! {
    storage ref_tag hole_tag null_address false_address header layout detail kind kind_shift proto table slots partner
    count length entry data size tracks capacity items string_length units own_units narrow wide char_string_size
    description digit_count digits number_value table_used table_live table_room table_indexed table_entries entry_key
    entry_value entry_flags entry_slot entry_size keys line
}

/// The bytes in a slot, item or variable, and their base-2 logarithm.
pub const VALUE: u32 = 8;
pub const VALUE_SHIFT: u32 = 3;

impl Cells {
    pub fn offset(&self, field: Field) -> u32 {
        match field {
            Field::Slot { index, .. } => self.slots + index * VALUE,
            Field::Var(index) => self.items + index * VALUE,
            Field::Kind => self.kind,
            Field::Layout => self.layout,
            Field::Proto => self.proto,
            Field::Table => self.table,
            Field::Indexed => self.table_indexed,
            Field::Env | Field::Storage | Field::Buffer => self.partner,
            Field::Count => self.count,
            Field::Length => self.length,
            Field::Capacity => self.capacity,
            Field::Items => self.items,
            Field::Data => self.data,
            Field::Size => self.size,
            Field::StringLength => self.string_length,
        }
    }

    /// The eight bytes of a header. `first` is a layout index or a capacity.
    pub fn header_bits(&self, first: u32, kind: Kind, detail: u32) -> u64 {
        u64::from(u32::from(kind.0) << self.kind_shift | detail) << 32 | u64::from(first)
    }

    pub fn object_header(&self, index: u32, layout: &Layout) -> u64 {
        self.header_bits(index, layout.kind, layout.slots.len() as u32)
    }

    pub fn storage_header(&self, capacity: usize) -> u64 {
        self.header_bits(capacity as u32, Kind(self.storage as u8), 0)
    }

    pub fn is_wide(&self, units: &[u16]) -> bool {
        units.iter().any(|&unit| u32::from(unit) > self.narrow)
    }

    pub fn boxed(&self, address: u32) -> u64 {
        u64::from(self.ref_tag) << 32 | u64::from(address)
    }

    pub fn hole(&self) -> u64 {
        u64::from(self.hole_tag) << 32
    }
}
