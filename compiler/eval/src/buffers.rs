//! Buffers and views.

use crate::objects::Site;
use crate::operators::int32;
use crate::store::{OUT_OF_MEMORY, Outcome, Store, Undo, bytes_of, fault};
use jz_ir::{Body, Datum, Element, Kind, ObjectId};

/// The part of its buffer that a view covers now.
#[derive(Clone, Copy)]
pub struct Window {
    pub kind: Kind,
    pub buffer: ObjectId,
    pub offset: usize,
    /// In elements.
    pub length: usize,
}

impl Window {
    /// The position in the buffer of the element with that number, if there is one.
    pub fn position(self, index: f64) -> Option<usize> {
        let whole = index as usize;
        (whole as f64 == index && whole < self.length).then(|| self.offset + (whole << self.kind.view_shift()))
    }
}

impl Store<'_> {
    pub fn create_buffer(
        &mut self,
        proto: Option<ObjectId>,
        length: usize,
        capacity: usize,
        site: Site,
    ) -> Outcome<Datum> {
        if length > capacity || capacity >= 1 << 31 {
            return fault(format!("a length of {length} with a capacity of {capacity}"));
        }
        self.buffer_bytes = self.buffer_bytes.checked_sub(capacity as u64).ok_or(OUT_OF_MEMORY)?;
        self.charge(capacity / 256);
        self.create(Kind::BUFFER, proto, Body::Buffer { bytes: vec![0; capacity], length: length as u32 }, site)
    }

    /// The bytes in use.
    pub fn bytes(&self, buffer: ObjectId) -> Outcome<&[u8]> {
        match &self.object(buffer).body {
            Body::Buffer { bytes, length } => Ok(&bytes[..*length as usize]),
            _ => fault("not a buffer"),
        }
    }

    pub fn byte_range(&self, buffer: ObjectId, start: usize, count: usize) -> Outcome<&[u8]> {
        let bytes = self.bytes(buffer)?;
        match bytes.get(start..start.saturating_add(count)) {
            Some(range) => Ok(range),
            None => fault(format!("{count} bytes at {start} in a buffer of {}", bytes.len())),
        }
    }

    pub fn write_bytes(&mut self, buffer: ObjectId, start: usize, new: &[u8]) -> Outcome {
        let old = self.byte_range(buffer, start, new.len())?;
        if old != new {
            if self.is_old(buffer) {
                self.log(buffer, Undo::Bytes(buffer, start, old.into()));
            }
            self.written[buffer] = self.written[buffer].saturating_add(new.len() as u32);
            self.weight += new.len() as u64;
            bytes_of(&mut self.program.heap.objects[buffer].body).0[start..start + new.len()].copy_from_slice(new);
        }
        Ok(())
    }

    /// Counts work on that many bytes, and refuses what the budget cannot pay for.
    pub fn charge_bytes(&mut self, count: usize) -> Outcome {
        self.charge(count / 16);
        if self.steps < 0 && count > 1 << 16 { Err(OUT_OF_MEMORY) } else { Ok(()) }
    }

    /// Bytes past the length are kept zero.
    pub fn resize_buffer(&mut self, buffer: ObjectId, length: usize) -> Outcome {
        let old = self.bytes(buffer)?.len();
        if length > bytes_of(&mut self.program.heap.objects[buffer].body).0.len() {
            return fault("the length exceeds the capacity");
        }
        if length < old {
            self.charge_bytes(old - length)?;
            self.write_bytes(buffer, length, &vec![0; old - length])?;
        }
        self.log(buffer, Undo::BufferLength(buffer, old as u32));
        *bytes_of(&mut self.program.heap.objects[buffer].body).1 = length as u32;
        Ok(())
    }

    pub fn window(&self, view: ObjectId) -> Outcome<Window> {
        let object = self.object(view);
        let Body::View { buffer, offset, length } = object.body else { return fault("not a view") };
        let room = self.bytes(buffer)?.len().saturating_sub(offset as usize) >> object.kind.view_shift();
        let length = length.map_or(room, |length| if length as usize <= room { length as usize } else { 0 });
        Ok(Window { kind: object.kind, buffer, offset: offset as usize, length })
    }

    pub fn load(&self, buffer: ObjectId, position: usize, element: Element) -> Outcome<Datum> {
        let size = 1 << element.shift();
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(self.byte_range(buffer, position, size)?);
        let bits = u64::from_le_bytes(bytes);
        Ok(Datum::number(match element {
            Element::I8 => f64::from(bits as i8),
            Element::I16 => f64::from(bits as i16),
            Element::I32 => f64::from(bits as i32),
            Element::U8 | Element::U8Clamped | Element::U16 | Element::U32 => f64::from(bits as u32),
            Element::F32 => f64::from(f32::from_bits(bits as u32)),
            Element::F64 => f64::from_bits(bits),
        }))
    }

    pub fn store(&mut self, buffer: ObjectId, position: usize, element: Element, value: f64) -> Outcome {
        let bits = match element {
            Element::U8Clamped => u64::from(value.round_ties_even() as u8),
            // Which NaN a conversion gives depends on the machine.
            Element::F32 if value.is_nan() => 0x7fc0_0000,
            Element::F32 => u64::from((value as f32).to_bits()),
            Element::F64 => value.to_bits(),
            _ => int32(value) as u64,
        };
        self.write_bytes(buffer, position, &bits.to_le_bytes()[..1 << element.shift()])
    }
}
