//! The two ways in which inference loses track of a whole program. Only the first place of each is a cause.

use super::{Culprit, Explainer, Finding, Holder, Problem};
use crate::analysis::objects::{KeyClass, Place};
use jz_ir::{Datum, Generic, Intrinsic, Op, WellKnown};

impl Explainer<'_> {
    pub fn collapses(&self) -> impl Iterator<Item = Finding> {
        [self.library_write(), self.anything()].into_iter().flatten()
    }

    /// A write by an unknown key that may reach a built-in object, which then may have any method replaced.
    fn library_write(&self) -> Option<Finding> {
        let global = Some(Datum::Object(WellKnown::Global.id()));
        let library =
            self.analysis.objects.all.values().filter(|object| object.is_library && object.identity() != global);
        let cells = library.filter_map(|object| object.cells.get(&Place::Written(KeyClass::String)));
        // A write to a pool reaches its members later.
        let cells = cells.flat_map(|cell| self.sources[*cell].iter().chain([cell]));
        let writes = cells.filter_map(|&cell| {
            let change = self.history.first(Holder::Cell(cell), |_| true)?;
            let (site, (_, inst)) = (change.site?, self.inst(change.site?)?);
            let is_write =
                matches!(inst.op, Op::Generic(Generic::Set { .. }) | Op::Intrinsic(Intrinsic::Put | Intrinsic::Define));
            is_write.then(|| (change.time, site, inst.args[0]))
        });
        let (_, site, receiver) = writes.min_by_key(|write| write.0)?;
        let trail = self.trail(Holder::Value(site.instance, receiver), Culprit::Library);
        Some(Finding { pos: self.blamed_pos(site)?, problem: Problem::LibraryWrite, trail })
    }

    fn anything(&self) -> Option<Finding> {
        let saturated = self.user_insts().filter_map(|(site, value, inst)| {
            let holder = Holder::Value(site.instance, value);
            let change = self.history.first(holder, |ty| self.has(ty, Culprit::Anything))?;
            Some((change.time, holder, self.ty(site.instance, value), inst.pos))
        });
        let (_, holder, ty, pos) = saturated.min_by_key(|found| found.0)?;
        // It grew over many steps. The rarest thing in it tells the most about the first.
        let culprits = [Culprit::HostObject, Culprit::Library, Culprit::Crowd];
        let culprit = culprits.into_iter().find(|&culprit| self.has(ty, culprit))?;
        Some(Finding { pos, problem: Problem::Anything, trail: self.trail(holder, culprit) })
    }
}
