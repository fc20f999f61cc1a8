//! The intrinsics that work on many digits of a BigInt, or on its lowest 64 bits.

use crate::intrinsics::Args;
use crate::operators::int32;
use crate::store::{Outcome, Store, fault};
use jz_ir::{BigInt, Datum, Intrinsic};

/// Adds `digits * factor` to `target`, and returns what is carried out of it.
fn add_multiple(target: &mut [u32], digits: &[u32], factor: i128) -> i128 {
    let mut carry = 0;
    for (index, digit) in target.iter_mut().enumerate() {
        match digits.get(index) {
            Some(&added) => carry += i128::from(added) * factor,
            None if carry == 0 => break,
            None => {}
        }
        carry += i128::from(*digit);
        (*digit, carry) = (carry as u32, carry >> 32);
    }
    carry
}

impl Store<'_> {
    /// A BigInt is finished in the step that created it, so nothing here needs undoing.
    pub fn on_digits(&mut self, intrinsic: Intrinsic, args: Args) -> Outcome<Datum> {
        let bigints = &mut self.program.heap.bigints;
        let source = bigints[args.bigint(2)?].digits.clone();
        if intrinsic == Intrinsic::MultiplyDigits {
            let factors = bigints[args.bigint(1)?].digits.clone();
            let target = &mut bigints[args.bigint(0)?].digits;
            if target.len() <= source.len() + factors.len() {
                return fault("the product has too little room");
            }
            for (at, &factor) in factors.iter().enumerate() {
                add_multiple(&mut target[at..], &source, factor.into());
            }
            self.charge(source.len().saturating_mul(factors.len()) / 4);
            return Ok(Datum::Undefined);
        }
        let target = &mut bigints[args.bigint(0)?].digits;
        let at = args.up_to(1, target.len())?;
        let target = &mut target[at..];
        if intrinsic == Intrinsic::CopyDigits {
            let source = &source[args.up_to(3, source.len())?..];
            let count = args.up_to(4, source.len().min(target.len()))?;
            target[..count].copy_from_slice(&source[..count]);
        } else {
            let factor = if intrinsic == Intrinsic::AddDigits { 1 } else { -(args.size(3)? as i128) };
            if target.len() < source.len() || add_multiple(target, &source, factor) != 0 {
                return fault("the result does not fit");
            }
        }
        self.charge(source.len() / 4);
        Ok(Datum::Undefined)
    }

    pub fn on_words(&mut self, intrinsic: Intrinsic, args: Args) -> Outcome<Datum> {
        let half = |index| args.number(index).map(|number| u64::from(int32(number) as u32));
        let (word, unused) = match intrinsic {
            Intrinsic::JoinBigInt => (half(0)? | half(1)? << 32, 0),
            _ => {
                let word = self.program.heap.bigints[args.bigint(0)?].low_word();
                if intrinsic == Intrinsic::BigIntHalf {
                    return Ok(Datum::number(((word >> (32 * args.up_to(1, 1)?)) as i32).into()));
                }
                (word, 64 - args.up_to(1, 64)?.max(1))
            }
        };
        let top = word << unused;
        let value = if args.boolean(2)? { i128::from(top as i64 >> unused) } else { i128::from(top >> unused) };
        let mut digits = vec![value.unsigned_abs() as u32, (value.unsigned_abs() >> 32) as u32];
        digits.truncate(digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1));
        self.grow(72)?;
        Ok(Datum::BigInt(self.program.heap.bigints.push(BigInt { negative: value < 0, digits })))
    }
}
