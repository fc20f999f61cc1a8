//! The workbench, `jz rules`, and the flags that change the rules of a compile.

use crate::arguments::Arguments;
use crate::{Environment, Outcome};
use anyhow::{anyhow, bail};
use clap::{Args, Parser};
use jz::rules::Checked;
use jz::{Emit, Loader, Options, Request, Settings};

/// Lists, checks and traces the optimizer's rewrite rules
#[derive(Parser)]
#[command(name = "rules", bin_name = "jz rules")]
pub enum Workbench {
    /// Print the built-in rules
    List {
        /// Only those that contain this text
        filter: Option<String>,
    },
    /// Look for counterexamples to the rules in a file, or to the built-in ones
    Check { file: Option<String> },
    /// Compile, and show the rules that fired, with the e-graph's proofs and costs
    Explain(Arguments),
    /// Compile, and print the e-graphs for Graphviz
    Dot(Arguments),
}

#[derive(Args)]
pub struct RuleFlags {
    /// Check the rewrite rules in this file, and try them before the built-in ones
    #[arg(long, value_name = "FILE")]
    rules: Vec<String>,
    /// Leave out a rewrite rule; `jz rules list` has their names
    #[arg(long, value_name = "NAME")]
    no_rule: Vec<String>,
}

impl RuleFlags {
    pub fn add_to(&self, settings: &mut Settings, loader: &dyn Loader) -> anyhow::Result<()> {
        for file in &self.rules {
            let (text, checked) = read(file, loader)?;
            let faults: Vec<_> = checked.iter().filter_map(|rule| describe_fault(file, rule)).collect();
            if !faults.is_empty() {
                bail!("{}", faults.join("\nerror: "));
            }
            settings.extra_rules += &format!("{}\n", text.trim_start_matches('\u{feff}'));
        }
        let known = if self.no_rule.is_empty() { Vec::new() } else { jz::rules::list(settings) };
        for name in &self.no_rule {
            match known.iter().find(|rule| rule.name == *name) {
                None => bail!("no rule is called `{name}`; `jz rules list` has their names"),
                Some(rule) if rule.is_required => {
                    bail!("`{name}` cannot be left out, as other rules need it to be exact")
                }
                Some(_) => settings.disabled_rules.push(name.clone()),
            }
        }
        Ok(())
    }
}

fn read(file: &str, loader: &dyn Loader) -> anyhow::Result<(String, Vec<Checked>)> {
    let source = loader.resolve(file, None, Request::Import).and_then(|name| loader.load(&name));
    let text = source.map_err(|cause| anyhow!("cannot read {file}: {cause}"))?.text;
    let checked = jz::rules::check_file(&text).map_err(|(line, cause)| anyhow!("{file}:{line}: {cause}"))?;
    Ok((text, checked))
}

fn describe_fault(file: &str, Checked { name, line, verdict }: &Checked) -> Option<String> {
    verdict.as_ref().err().map(|fault| format!("{file}:{line}: `{name}` is rejected: {fault}"))
}

pub fn run(workbench: Workbench, environment: Environment) -> anyhow::Result<Outcome> {
    match workbench {
        Workbench::List { filter } => Ok(print(list(&filter.unwrap_or_default()))),
        Workbench::Check { file: Some(file) } => Ok(report(&file, &read(&file, environment.loader)?.1)),
        Workbench::Check { file: None } => Ok(report("built-in", &jz::rules::check_built_in())),
        Workbench::Explain(arguments) => trace(&arguments, Emit::RuleTrace, environment),
        Workbench::Dot(arguments) => trace(&arguments, Emit::RuleGraphs, environment),
    }
}

fn print(text: String) -> Outcome {
    Outcome { stdout: text.into_bytes(), ..Outcome::default() }
}

/// The result is a rule file.
fn list(filter: &str) -> String {
    let mut rules = jz::rules::list(&Settings::default());
    rules.retain(|rule| rule.topic == filter || rule.text.contains(filter));
    let topic = |rules: &[jz::rules::Listed]| {
        let lines: String = rules.iter().map(|rule| format!("{}\n", rule.text)).collect();
        format!(";; {}\n{lines}", rules[0].topic)
    };
    rules.chunk_by(|a, b| a.topic == b.topic).map(topic).collect::<Vec<_>>().join("\n")
}

fn report(file: &str, checked: &[Checked]) -> Outcome {
    let passed = |rule: &Checked| Some(format!("{} holds on {} samples\n", rule.name, rule.verdict.as_ref().ok()?));
    let faults = checked.iter().filter_map(|rule| describe_fault(file, rule));
    let mut stderr: String = faults.map(|fault| format!("error: {fault}\n")).collect();
    if checked.is_empty() {
        stderr = format!("error: {file} has no rules\n");
    }
    Outcome { status: (!stderr.is_empty()).into(), stderr, ..print(checked.iter().filter_map(passed).collect()) }
}

fn trace(
    arguments: &Arguments,
    emit: Emit,
    Environment { loader, options, .. }: Environment,
) -> anyhow::Result<Outcome> {
    let mut options = Options { emit, ..arguments.add_to(options, loader)? };
    options.settings.trace_rules = true;
    let compiled = jz::compile(&arguments.input, loader, &options)?;
    let stderr = compiled.messages.iter().map(|message| format!("{message}\n\n")).collect();
    let outcome = Outcome { stderr, sources: compiled.sources, ..Outcome::default() };
    Ok(match arguments.output.clone().filter(|path| path.as_os_str() != "-") {
        Some(path) => Outcome { files: vec![(path, compiled.bytes)], ..outcome },
        None => Outcome { stdout: compiled.bytes, ..outcome },
    })
}
