//! Long runs of the program generator. `docs/testing.md` describes it.

mod tally;

use anyhow::{Context, Result};
use clap::Parser;
use jz::{Level, Options, Settings};
use jz_bootstrap::{parse_level, runtime_from};
use jz_proptests::{Case, Dialect, Finding, Variant, Verdict, compare, minimize, shrink};
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use tally::Tally;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
/// A program that takes longer has made the compiler hang.
const TIME_LIMIT: Duration = Duration::from_secs(300);

#[derive(Parser)]
#[command(about = "Compares generated programs with QuickJS and Node, and shrinks those that differ")]
struct Arguments {
    /// Modules that export `run`, to check at every level instead of generated ones
    files: Vec<PathBuf>,
    /// Only this dialect, and not a mix of all
    #[arg(long, value_enum)]
    dialect: Option<Dialect>,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs; 1000 unless there is a time
    #[arg(long)]
    count: Option<u64>,
    #[arg(long, value_name = "SECONDS")]
    time: Option<u64>,
    /// Compile each program at these levels, and not as its seed chooses
    #[arg(short = 'O', value_parser = parse_level)]
    levels: Vec<Level>,
    /// Collect at every allocation in every program
    #[arg(long)]
    gc_stress: bool,
    /// Verify the IR after every pass in every program
    #[arg(long)]
    verify: bool,
    /// Build the runtime from this directory instead of using the built-in one
    #[arg(long, value_name = "DIR")]
    runtime: Option<String>,
    /// A rewrite rule to add to the optimizer's
    #[arg(long)]
    rule: Vec<String>,
    /// Stop at the first finding
    #[arg(long)]
    fail_fast: bool,
    /// How many findings to shrink; the others are saved whole
    #[arg(long, value_name = "N", default_value_t = 10)]
    shrink: usize,
    /// Where findings go
    #[arg(long, value_name = "DIR", default_value = "target/findings")]
    out: PathBuf,
    /// How many threads to use
    #[arg(short, long, default_value_t = 1)]
    jobs: usize,
    /// Print the programs instead of running them
    #[arg(long)]
    print: bool,
}

struct Job {
    group: &'static str,
    name: String,
    source: String,
    variants: Vec<Variant>,
}

struct Campaign {
    arguments: Arguments,
    options: Options,
    start: Instant,
    tally: Mutex<Tally>,
    /// What the findings that have been shrunk are like.
    shrunk: Mutex<HashSet<String>>,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let runtime = arguments.runtime.as_deref().map(runtime_from).transpose()?;
    let settings = Settings { extra_rules: arguments.rule.join("\n"), ..Settings::default() };
    let options = Options { settings, runtime, ..Options::default() };
    let campaign =
        Campaign { arguments, options, start: Instant::now(), tally: Mutex::default(), shrunk: Mutex::default() };
    if campaign.arguments.print {
        campaign.jobs()?.for_each(|job| println!("// {} at {}\n{}", job.name, job.variants[0], job.source));
        return Ok(ExitCode::SUCCESS);
    }
    campaign.run()?;
    let tally = campaign.tally.lock().unwrap();
    println!("{}{}", tally.table(), tally.progress(campaign.start.elapsed()));
    Ok(if tally.has_findings() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Campaign {
    fn jobs(&self) -> Result<impl Iterator<Item = Job> + Send> {
        let Arguments { ref files, ref levels, dialect, seed, count, time, gc_stress, verify, .. } = self.arguments;
        let read = |path: &PathBuf| {
            let source = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
            let variants = Variant::default().with(&source).at_every_level();
            Ok(Job {
                group: "files",
                name: path.file_stem().unwrap_or_default().display().to_string(),
                source,
                variants,
            })
        };
        let given = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        let count = if given.is_empty() { count.unwrap_or(if time.is_some() { u64::MAX } else { 1000 }) } else { 0 };
        let generated = (seed..seed.saturating_add(count)).map(move |seed| {
            let Case { dialect, source, variants } = Case::from_seed(seed, dialect);
            Job { group: dialect.name(), name: format!("{}-{seed}", dialect.name()), source, variants }
        });
        let forced = [if gc_stress { "--gc-stress" } else { "" }, if verify { "--verify" } else { "" }].join(" ");
        Ok(given.into_iter().chain(generated).map(move |mut job| {
            if !levels.is_empty() {
                job.variants = job.variants[0].at_every_level();
                job.variants.retain(|variant| levels.contains(&variant.level));
            }
            job.variants.iter_mut().for_each(|variant| *variant = variant.with(&forced));
            job
        }))
    }

    fn run(&self) -> Result<()> {
        let jobs = Mutex::new(self.jobs()?);
        // A panic in the compiler, which has a thread of its own, is reported as a finding.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().name() != Some("jz") {
                report(panic);
            }
        }));
        let under_way = Vec::from_iter((0..self.arguments.jobs).map(|_| Mutex::new(None)));
        let (finished, endings) = mpsc::channel();
        std::thread::scope(|scope| {
            for current in &under_way {
                let (finished, jobs) = (finished.clone(), &jobs);
                let next = move || jobs.lock().unwrap().next().filter(|_| !self.is_over());
                scope.spawn(move || {
                    finished.send(std::iter::from_fn(next).try_for_each(|job| self.check(job, current)))
                });
            }
            drop(finished);
            loop {
                match endings.recv_timeout(PROGRESS_INTERVAL) {
                    Ok(ending) => ending?,
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    Err(RecvTimeoutError::Timeout) => {
                        eprintln!("{}", self.tally.lock().unwrap().progress(self.start.elapsed()));
                        under_way.iter().for_each(|current| exit_if_hung(&current.lock().unwrap()));
                    }
                }
            }
        })
    }

    fn is_over(&self) -> bool {
        self.arguments.time.is_some_and(|seconds| self.start.elapsed().as_secs() >= seconds)
            || self.arguments.fail_fast && self.tally.lock().unwrap().has_findings()
    }

    fn check(&self, job: Job, current: &Mutex<Option<(String, Instant)>>) -> Result<()> {
        let start = Instant::now();
        *current.lock().unwrap() = Some((job.name.clone(), start));
        let verdict = compare(&job.source, &self.options, &job.variants);
        *current.lock().unwrap() = None;
        self.tally.lock().unwrap().add(job.group, job.variants.len(), &verdict, start.elapsed());
        match verdict {
            Verdict::Skipped(reason) if reason != "interrupted" => {
                println!("{} is skipped: {}", job.name, reason.lines().next().unwrap_or_default());
            }
            Verdict::Differs(finding) => self.save(&job, finding)?,
            _ => {}
        }
        Ok(())
    }

    fn save(&self, job: &Job, finding: Finding) -> Result<()> {
        let (seconds, headline) = (self.start.elapsed().as_secs_f64(), finding.to_string());
        println!("{} differs after {seconds:.1} s. {}", job.name, headline.lines().next().unwrap_or_default());
        let path = self.arguments.out.join(format!("{}.js", job.name));
        std::fs::create_dir_all(&self.arguments.out)?;
        std::fs::write(&path, finding.as_test(&job.source))?;
        // Wrong results look alike whatever their cause.
        let likeness =
            if finding.cause.starts_with("run[") { job.name.clone() } else { shrink::signature(&finding.cause) };
        let is_new = {
            let mut shrunk = self.shrunk.lock().unwrap();
            shrunk.len() < self.arguments.shrink && shrunk.insert(likeness)
        };
        if is_new {
            let (text, finding) = minimize(&job.source, &self.options, finding);
            std::fs::write(&path, finding.as_test(&text))?;
            println!("  shrunk to {} lines in {}", text.lines().count(), path.display());
        }
        Ok(())
    }
}

fn exit_if_hung(current: &Option<(String, Instant)>) {
    if let Some((name, _)) = current.as_ref().filter(|(_, start)| start.elapsed() > TIME_LIMIT) {
        println!("{name} hangs; `--print` shows it");
        std::process::exit(1);
    }
}
