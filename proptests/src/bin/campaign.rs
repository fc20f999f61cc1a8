//! Long runs of the program generator. `docs/testing.md` describes it.

use anyhow::Result;
use clap::Parser;
use jz::{Level, Options, Settings};
use jz_bootstrap::{parse_level, runtime_from};
use jz_proptests::{Dialect, Verdict, compare, generate_seeded, minimize, variants};
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser)]
#[command(about = "Compares generated programs with QuickJS, and shrinks those that differ")]
struct Arguments {
    /// Modules that export `run`, to check instead of generated ones
    files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "numeric")]
    dialect: Dialect,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// The levels to compare; all by default
    #[arg(short = 'O', value_parser = parse_level, default_values = ["0", "1", "2", "3", "s"])]
    levels: Vec<Level>,
    /// Collect at every allocation
    #[arg(long)]
    gc_stress: bool,
    /// Build the runtime from this directory instead of using the built-in one
    #[arg(long, value_name = "DIR")]
    runtime: Option<String>,
    /// A rewrite rule to add to the optimizer's
    #[arg(long)]
    rule: Vec<String>,
    /// How many findings to shrink; others that fail alike are only listed
    #[arg(long, value_name = "N", default_value_t = 3)]
    shrink: usize,
    /// Where shrunk findings go
    #[arg(long, value_name = "DIR", default_value = "target/findings")]
    out: PathBuf,
    /// Print the programs instead of running them
    #[arg(long)]
    print: bool,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let Arguments { dialect, seed, count, gc_stress, .. } = arguments;
    let runtime = arguments.runtime.as_deref().map(runtime_from).transpose()?;
    let settings = Settings { gc_stress, extra_rules: arguments.rule.join("\n"), ..Settings::default() };
    let variants = variants(&Options { settings, runtime, ..Options::default() }, &arguments.levels);
    let read = |path: &PathBuf| {
        Ok((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), std::fs::read_to_string(path)?))
    };
    let given = arguments.files.iter().map(read).collect::<Result<Vec<_>>>()?;
    let seeds = seed..seed + if given.is_empty() { count } else { 0 };
    let generated = seeds.map(|seed| (format!("{dialect:?}-{seed}").to_lowercase(), generate_seeded(dialect, seed)));
    // A panic in the compiler is reported as a finding.
    std::panic::set_hook(Box::new(|_| {}));

    let (mut agreed, mut skipped, mut differed, mut shrunk) = (0, 0, 0, HashSet::new());
    for (name, source) in given.into_iter().chain(generated) {
        if arguments.print {
            println!("// {name}\n{source}");
            continue;
        }
        match compare(&source, &variants) {
            Verdict::Agrees => agreed += 1,
            Verdict::Skipped(reason) => {
                skipped += 1;
                println!("{name} is skipped: {}", reason.lines().next().unwrap_or_default());
            }
            Verdict::Differs(finding) => {
                differed += 1;
                println!("{name} {}", finding.to_string().lines().next().unwrap_or_default());
                // Wrong results look alike whatever their cause.
                let likeness = if finding.cause.contains("QuickJS") { name.clone() } else { finding.signature() };
                if shrunk.len() < arguments.shrink && shrunk.insert(likeness) {
                    let (text, finding) = minimize(&source, *finding);
                    let path = arguments.out.join(name).with_extension("js");
                    std::fs::create_dir_all(&arguments.out)?;
                    std::fs::write(&path, format!("// {}\n{text}", finding.to_string().replace('\n', "\n// ")))?;
                    println!("  shrunk to {}", path.display());
                }
            }
        }
    }
    if !arguments.print {
        println!("{agreed} agree, {differed} differ, {skipped} skipped");
    }
    Ok(if differed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
