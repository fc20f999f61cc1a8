//! What a program is granted. Beyond this it has the standard streams, clocks, randomness and the time zone.

use crate::zone::ZoneFile;
use anyhow::{Context, ensure};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use wasmi_wasi::wasi_common::file::FileAccessMode;
use wasmi_wasi::{Dir, WasiCtx, WasiCtxBuilder, ambient_authority};

/// What the names start with of the variables that tell the program's runtime what WASI cannot.
const PRIVATE_PREFIX: &str = "JZ_RUN_";

#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    /// The first names the program.
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub directories: Vec<Grant>,
    /// In bytes.
    pub memory_limit: Option<usize>,
    pub time_limit: Option<Duration>,
}

/// A directory in which the program may read and write.
#[derive(Clone, Debug)]
pub struct Grant {
    pub path: PathBuf,
    /// The program's name for it, if that is not its own.
    pub alias: Option<String>,
}

impl Sandbox {
    pub(crate) fn context(&self) -> anyhow::Result<WasiCtx> {
        let mut builder = WasiCtxBuilder::new();
        builder.inherit_stdio().args(&self.arguments)?.envs(&self.variables)?;
        for (name, _) in &self.variables {
            ensure!(
                !name.starts_with(PRIVATE_PREFIX),
                "cannot grant {name}: names that start with {PRIVATE_PREFIX} are jz's"
            );
        }
        if !self.directories.is_empty() {
            let directory = std::env::current_dir().context("cannot find the working directory")?;
            builder.env(&format!("{PRIVATE_PREFIX}CWD"), &as_seen(&directory))?;
        }
        for grant in &self.directories {
            let cannot = || format!("cannot grant the directory {}", grant.path.display());
            for name in grant.names().with_context(cannot)? {
                builder.preopened_dir(
                    Dir::open_ambient_dir(&grant.path, ambient_authority()).with_context(cannot)?,
                    name,
                )?;
            }
        }
        let mut context = builder.build();
        // A program finds its directories by counting up to the first descriptor that is not one, so this comes last.
        let granted_zone = self.variables.iter().find(|variable| variable.0 == "TZ").map(|variable| variable.1.clone());
        let zone = context.push_file(Box::new(ZoneFile::new(granted_zone)), FileAccessMode::READ)?;
        context.push_env(&format!("{PRIVATE_PREFIX}ZONE"), &zone.to_string())?;
        Ok(context)
    }
}

impl Grant {
    /// Through a symbolic link a directory has two: the one that the user gave, and the one in `__dirname`.
    fn names(&self) -> std::io::Result<Vec<String>> {
        if let Some(alias) = &self.alias {
            return Ok(vec![alias.clone()]);
        }
        let (real, given) = (self.path.canonicalize()?, std::path::absolute(&self.path)?);
        let climbs = given.components().any(|component| component == Component::ParentDir);
        Ok(if climbs || given == real { vec![as_seen(&real)] } else { vec![as_seen(&real), as_seen(&given)] })
    }
}

/// An absolute path as a program writes it.
fn as_seen(path: &Path) -> String {
    let names = path.components().filter(|component| matches!(component, Component::Normal(_)));
    format!("/{}", Vec::from_iter(names.map(|name| name.as_os_str().to_string_lossy())).join("/"))
}
