//! The intrinsics that go over all of an object's properties, an array's items or a string's units.

use crate::intrinsics::{Args, count};
use crate::objects::{Site, data_property};
use crate::store::{Outcome, Store};
use jz_ir::{Datum, Flags, Intrinsic, Key, Property};

impl Store<'_> {
    pub fn on_all(&mut self, intrinsic: Intrinsic, args: Args, site: Site) -> Outcome<Datum> {
        let object = args.object(0)?;
        if intrinsic == Intrinsic::AppendItems {
            let items = args.items(1, self)?;
            let items = items[args.up_to(2, items.len())?..].to_vec();
            self.charge(items.len());
            for item in items {
                let item = if item == Datum::Hole { Datum::Undefined } else { item };
                self.intrinsic(Intrinsic::Append, Args(&[args.value(0)?, item]), site)?;
            }
            return Ok(Datum::Undefined);
        }
        if intrinsic == Intrinsic::DefineAll {
            let (keys, values) = (args.items(1, self)?, args.items(2, self)?);
            let from = args.up_to(3, keys.len().min(values.len()))?;
            let range = from..from + args.up_to(4, keys.len().min(values.len()) - from)?;
            let (keys, values) = (keys[range.clone()].to_vec(), values[range].to_vec());
            self.charge(keys.len());
            for (index, value) in values.into_iter().enumerate() {
                let key = Args(&keys).key(index, self)?;
                self.define(object, key, data_property(value, Flags::PLAIN))?;
            }
            return Ok(Datum::Undefined);
        }
        if intrinsic == Intrinsic::DefineFrom {
            let source = Args(&args.0[1..]);
            let keys = self.intrinsic(Intrinsic::OwnKeys, source, site)?;
            let values = self.on_all(Intrinsic::OwnValues, source, site)?;
            let length = count(Args(&[keys]).items(0, self)?.len());
            return self.on_all(Intrinsic::DefineAll, Args(&[args.value(0)?, keys, values, count(0), length]), site);
        }
        let keys = self.own_keys(object);
        let mut named = self.object(object).properties.iter().filter(|(key, _)| !matches!(key, Key::Internal(_)));
        let has_items = keys.len() > named.clone().count();
        let is_name = |(key, Property { flags, .. }): (&Key, &Property)| {
            matches!(key, Key::String(_)) && flags.has(Flags::ENUMERABLE) && !flags.has(Flags::ACCESSOR)
        };
        let has_only_names = !has_items && named.clone().all(is_name);
        match intrinsic {
            Intrinsic::HasOnlyNames => Ok(Datum::Bool(has_only_names)),
            Intrinsic::HasEnumerable => Ok(Datum::Bool(
                has_items || named.any(|(key, own)| !matches!(key, Key::Symbol(_)) && own.flags.has(Flags::ENUMERABLE)),
            )),
            _ if !has_only_names => args.wrong(0, "an object that has only names"),
            Intrinsic::OwnNames => self.create_array(keys, site),
            _ => self.create_array(named.map(|(_, own)| own.value).collect(), site),
        }
    }

    pub fn find_pair(&mut self, intrinsic: Intrinsic, args: Args) -> Outcome<Datum> {
        let units = self.units(args.string(0)?);
        let (first, second, gap) = (args.up_to(1, 0xffff)?, args.up_to(2, 0xffff)?, args.up_to(3, units.len())?);
        let end = units.len() - gap;
        let is_pair = |&index: &usize| usize::from(units[index]) == first && usize::from(units[index + gap]) == second;
        let start = args.up_to(4, end)?;
        let (found, farthest) = match intrinsic {
            Intrinsic::IndexOfPair => ((start..end).find(is_pair), end),
            _ => ((0..start).rfind(is_pair), 0),
        };
        self.charge(found.unwrap_or(farthest).abs_diff(start) / 8);
        Ok(found.map_or(Datum::number(-1.0), count))
    }

    pub fn scan(&mut self, intrinsic: Intrinsic, args: Args) -> Outcome<Datum> {
        let units = self.units(args.string(0)?);
        let start = args.up_to(if intrinsic == Intrinsic::MatchLength { 1 } else { 3 }, units.len())?;
        let rest = &units[start..];
        let found = match intrinsic {
            Intrinsic::IndexOfRange => {
                let range = args.up_to(1, 0xffff)?..=args.up_to(2, 0xffff)?;
                rest.iter().position(|&unit| range.contains(&unit.into()))
            }
            Intrinsic::IndexOfSet => {
                let window = self.window(args.object(1)?)?;
                let table = self.byte_range(window.buffer, window.offset + args.size(2)?, 32)?;
                let is_member = |byte: usize| table[(byte & 15) | (byte >> 7 << 4)] >> (byte >> 4 & 7) & 1 != 0;
                rest.iter().position(|&unit| is_member(unit.min(0xff).into()))
            }
            _ => {
                let other = self.units(args.string(2)?);
                let other = &other[args.up_to(3, other.len())?..];
                let most = args.up_to(4, rest.len().min(other.len()))?;
                (0..most).find(|&index| rest[index] != other[index]).or(Some(most))
            }
        };
        let passed = found.unwrap_or(rest.len());
        self.charge(passed / 8);
        Ok(match intrinsic {
            Intrinsic::MatchLength => count(passed),
            Intrinsic::IndexOfRange if found.is_none() => Datum::number(-1.0),
            _ => count(start + passed),
        })
    }
}
