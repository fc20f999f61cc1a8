//! Resolution as Node does it, over any file system.
//!
//! It accepts more than Node in the ways that bundlers do: an import may leave out its extension, name a directory, or
//! say `.js` for a `.ts` file, and TypeScript may use the `paths` of its `tsconfig.json`. The program will not have Node's
//! modules, so the `node` condition is set only for a package that offers nothing without it.

use super::{Format, Loader, Request, Source};
use crate::parse::is_typescript;
use oxc_resolver::{
    FileSystem, FileSystemOs, ModuleType, Resolution, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery,
};
use percent_encoding::percent_decode_str;
use std::io;
use std::path::{Path, PathBuf};

/// Stands for a module that a package does without.
const EMPTY_MODULE: &str = "jz:empty";

/// Names each module by its real, absolute path.
pub struct NodeLoader<Files> {
    files: Files,
    /// What a relative entry is relative to.
    directory: PathBuf,
    imports: ResolverGeneric<Files>,
    requires: ResolverGeneric<Files>,
    /// For what those do not find. It has a cache of its own.
    aliases: ResolverGeneric<Files>,
}

/// Reads the machine's own files.
pub type DiskLoader = NodeLoader<FileSystemOs>;

impl Default for DiskLoader {
    fn default() -> Self {
        Self::new(FileSystemOs::new(), std::env::current_dir().unwrap_or_default())
    }
}

impl<Files: FileSystem + Clone + 'static> NodeLoader<Files> {
    pub fn new(files: Files, directory: PathBuf) -> Self {
        let imports = ResolverGeneric::new_with_file_system(files.clone(), options("import"));
        let requires = imports.clone_with_options(options("require"));
        let aliases =
            imports.clone_with_options(ResolveOptions { tsconfig: Some(TsconfigDiscovery::Auto), ..options("import") });
        Self { files, directory, imports, requires, aliases }
    }

    fn find(&self, specifier: &str, importer: &str, request: Request) -> Result<Resolution, ResolveError> {
        let resolver = if request == Request::Import { &self.imports } else { &self.requires };
        let directory = Path::new(importer).parent().unwrap_or(&self.directory);
        // What is imported by a path is a URL.
        let is_escaped = request == Request::Import && specifier.starts_with(['.', '/']) && specifier.contains('%');
        let decoded = is_escaped.then(|| percent_decode_str(specifier).decode_utf8_lossy().replace('#', "\0#"));
        let found = decoded.and_then(|decoded| resolver.resolve(directory, &decoded).ok());
        found.map_or_else(|| resolver.resolve(directory, specifier), Ok).or_else(|error| match error {
            ResolveError::PackagePathNotExported { .. } => {
                let mut options = resolver.options().clone();
                options.condition_names.push("node".into());
                resolver.clone_with_options(options).resolve(directory, specifier).or(Err(error))
            }
            // A package's `browser` field says what stands in for one of Node's modules.
            ResolveError::Builtin { .. } => {
                let alias_fields = vec![vec!["browser".into()]];
                let options = ResolveOptions { alias_fields, builtin_modules: false, ..resolver.options().clone() };
                let replaced = resolver.clone_with_options(options).resolve(directory, specifier);
                replaced.map_err(|other| if other.is_ignore() { other } else { error })
            }
            _ if is_typescript(importer) => self.aliases.resolve_file(importer, specifier).or(Err(error)),
            _ => Err(error),
        })
    }
}

fn options(condition: &str) -> ResolveOptions {
    let list = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect::<Vec<_>>();
    let typescript_twin = |js: &str, ts: &str| (js.to_owned(), list(&[js, ts]));
    ResolveOptions {
        condition_names: list(&[condition, "module-sync"]),
        extensions: list(&[".js", ".json", ".ts"]),
        extension_alias: vec![
            typescript_twin(".js", ".ts"),
            typescript_twin(".mjs", ".mts"),
            typescript_twin(".cjs", ".cts"),
        ],
        main_fields: list(&["main", "module"]),
        builtin_modules: true,
        module_type: true,
        node_path: false,
        ..ResolveOptions::default()
    }
}

impl<Files: FileSystem + Clone + 'static> Loader for NodeLoader<Files> {
    fn resolve(&self, specifier: &str, importer: Option<&str>, request: Request) -> Result<String, String> {
        let path = match importer {
            None => self.files.canonicalize(&self.directory.join(specifier)).map_err(describe_io)?,
            Some(importer) => match self.find(specifier, importer, request) {
                Err(ResolveError::Ignored(_)) => return Ok(EMPTY_MODULE.into()),
                found => found.map_err(describe_resolution)?.into_path_buf(),
            },
        };
        if path.extension().is_some_and(|extension| extension == "node" || extension == "wasm") {
            return Err("it is compiled code, not JavaScript".into());
        }
        path.into_os_string().into_string().map_err(|_| "its path is not UTF-8".into())
    }

    fn load(&self, name: &str) -> Result<Source, String> {
        if name == EMPTY_MODULE {
            return Ok(Source { text: String::new(), format: Some(Format::CommonJs) });
        }
        let text = String::from_utf8(self.files.read(Path::new(name)).map_err(describe_io)?).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            format!("it is not UTF-8 text (line {})", valid.split(|&byte| byte == b'\n').count())
        })?;
        // The resolver takes `\0#` for a `#` that starts no fragment.
        let resolution = self.imports.resolve(&self.directory, &name.replace('#', "\0#"));
        let format = match resolution {
            Err(error @ ResolveError::Json(_)) => return Err(describe_resolution(error)),
            _ => match resolution.ok().and_then(|found| found.module_type()) {
                Some(ModuleType::Module) => Some(Format::EsModule),
                // There, tsc turns `import` into `require`.
                Some(ModuleType::CommonJs) if name.ends_with(".ts") => None,
                Some(ModuleType::CommonJs) => Some(Format::CommonJs),
                Some(ModuleType::Json) => Some(Format::Json),
                _ => None,
            },
        };
        Ok(Source { text, format })
    }
}

fn describe_io(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file".into(),
        io::ErrorKind::IsADirectory => "it is a directory".into(),
        io::ErrorKind::PermissionDenied => "permission denied".into(),
        _ => error.to_string(),
    }
}

fn describe_resolution(error: ResolveError) -> String {
    match error {
        ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..) => "no such file or package".into(),
        ResolveError::Builtin { .. } => "Node's own modules are not available".into(),
        ResolveError::Json(error) => format!("{} is not valid: {}", error.path.display(), error.message),
        _ => error.to_string(),
    }
}
