//! The bytes that memory starts with.

/// A shorter run of zeros takes less room than starting a new segment.
const MIN_GAP: usize = 7;
/// Engines take 100,000.
const MAX_SEGMENTS: usize = 50_000;

#[derive(Default)]
pub struct Image {
    bytes: Vec<u8>,
    /// Where the words are that hold static addresses.
    pub relocations: Vec<u32>,
}

impl Image {
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let (start, end) = (address as usize, address as usize + bytes.len());
        if !bytes.is_empty() {
            self.bytes.resize(self.bytes.len().max(end), 0);
            self.bytes[start..end].copy_from_slice(bytes);
        }
    }

    pub fn word(&mut self, address: u32, value: u32) {
        self.write(address, &value.to_le_bytes());
    }

    /// A word that holds the address of a static cell or table.
    pub fn address(&mut self, address: u32, target: u32) {
        self.word(address, target);
        self.relocations.push(address);
    }

    pub fn value(&mut self, address: u32, bits: u64) {
        self.write(address, &bits.to_le_bytes());
    }

    /// Each segment's address and bytes. The oddballs, which are never relocated, share none with other cells.
    pub fn segments(&self) -> Vec<(u32, &[u8])> {
        let (mut gap, first_cell) = (MIN_GAP, super::FIRST_CELL as usize);
        loop {
            let mut spans = Vec::<(usize, usize)>::new();
            for at in (0..self.bytes.len()).filter(|&at| self.bytes[at] != 0) {
                match spans.last_mut() {
                    Some(last) if at - last.1 < gap && (last.0 < first_cell) == (at < first_cell) => last.1 = at + 1,
                    _ => spans.push((at, at + 1)),
                }
            }
            if spans.len() <= MAX_SEGMENTS {
                return spans.into_iter().map(|(start, end)| (start as u32, &self.bytes[start..end])).collect();
            }
            gap *= 2;
        }
    }
}
