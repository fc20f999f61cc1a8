//! The bytes that memory starts with.

/// A shorter run of zeros takes less room than starting a new segment.
const MIN_GAP: usize = 7;
/// Engines take 100,000.
const MAX_SEGMENTS: usize = 50_000;

#[derive(Default)]
pub struct Image(Vec<u8>);

impl Image {
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let (start, end) = (address as usize, address as usize + bytes.len());
        if !bytes.is_empty() {
            self.0.resize(self.0.len().max(end), 0);
            self.0[start..end].copy_from_slice(bytes);
        }
    }

    pub fn word(&mut self, address: u32, value: u32) {
        self.write(address, &value.to_le_bytes());
    }

    pub fn value(&mut self, address: u32, bits: u64) {
        self.write(address, &bits.to_le_bytes());
    }

    /// Each segment's address and bytes.
    pub fn segments(&self) -> Vec<(u32, &[u8])> {
        let mut gap = MIN_GAP;
        loop {
            let mut spans = Vec::<(usize, usize)>::new();
            for at in (0..self.0.len()).filter(|&at| self.0[at] != 0) {
                match spans.last_mut() {
                    Some(last) if at - last.1 < gap => last.1 = at + 1,
                    _ => spans.push((at, at + 1)),
                }
            }
            if spans.len() <= MAX_SEGMENTS {
                return spans.into_iter().map(|(start, end)| (start as u32, &self.0[start..end])).collect();
            }
            gap *= 2;
        }
    }
}
