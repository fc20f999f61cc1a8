//! The machine's time zone, which WASI has no call for, as a file that a program can read at any instant.
//!
//! The position is in seconds from the earliest `Date`. What is read there is the offset from UTC in seconds, as a
//! little-endian `i32`, and then the zone's abbreviation.

use std::any::Any;
use std::io::{IoSliceMut, Read};
use std::sync::OnceLock;
use tz::TimeZone;
use wasmi_wasi::wasi_common::file::FileType;
use wasmi_wasi::{Error, WasiFile};

const EPOCH_POSITION: i64 = 8_640_000_000_000;

pub struct ZoneFile {
    /// The `TZ` that the program was granted, which wins over the machine's.
    granted: Option<String>,
    zone: OnceLock<TimeZone>,
}

impl ZoneFile {
    pub fn new(granted: Option<String>) -> Self {
        Self { granted, zone: OnceLock::new() }
    }

    /// As in C, a zone that cannot be found is UTC.
    fn find(&self) -> TimeZone {
        let named = self.granted.clone().or_else(|| std::env::var("TZ").ok());
        named.map_or_else(TimeZone::local, |name| TimeZone::from_posix_tz(&name)).unwrap_or_else(|_| TimeZone::utc())
    }
}

#[async_trait::async_trait]
impl WasiFile for ZoneFile {
    fn as_any(&self) -> &dyn Any {
        self
    }

    async fn get_filetype(&self) -> Result<FileType, Error> {
        Ok(FileType::Unknown)
    }

    async fn read_vectored_at<'a>(&self, buffers: &mut [IoSliceMut<'a>], position: u64) -> Result<u64, Error> {
        let zone = self.zone.get_or_init(|| self.find());
        let period = zone.find_local_time_type((position as i64).saturating_sub(EPOCH_POSITION)).ok();
        let (offset, name) = period.map_or((0, ""), |period| (period.ut_offset(), period.time_zone_designation()));
        let name = if name.is_empty() && offset == 0 { "UTC" } else { name };
        Ok([&offset.to_le_bytes(), name.as_bytes()].concat().as_slice().read_vectored(buffers)? as u64)
    }
}
