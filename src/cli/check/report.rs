//! What the checks found, as JSON and as text.

use std::fmt::Display;

use serde::Serialize;

use crate::render::{DeviceInfo, Pixels};

/// The verdict names this many of the checks that failed.
const NAMED_FAILURES: usize = 8;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    pub ashlight: &'static str,
    system: String,
    pub device: DeviceInfo,
    validation: bool,
    pub passed: bool,
    pub checks: Vec<Outcome>,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    pub name: String,
    pub passed: bool,
    pub seconds: f64,
    problems: Vec<String>,
    pub validation_messages: Vec<String>,
    comparisons: Vec<Comparison>,
    /// The frame that was furthest from its answer, or else the last.
    #[serde(skip)]
    pub picture: Option<Pixels<[u8; 3]>>,
    /// For each of that frame's pixels that was compared, the share of the tolerance that it used.
    #[serde(skip)]
    pub errors: Option<Vec<Option<f64>>>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub case: String,
    /// Over 1 is wrong.
    pub tolerance_used: f64,
    pub detail: String,
}

impl Report {
    pub fn new(device: DeviceInfo, validation: bool) -> Self {
        let system = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
        Self {
            version: 1,
            ashlight: env!("CARGO_PKG_VERSION"),
            system,
            device,
            validation,
            passed: true,
            checks: vec![],
        }
    }

    pub fn add(&mut self, outcome: Outcome) {
        self.passed &= outcome.passed;
        self.checks.push(outcome);
    }

    pub fn heading(&self) -> String {
        let DeviceInfo { name, kind, driver, vulkan, abilities, limits } = &self.device;
        let yes_or_no = |it: bool| String::from(if it { "yes" } else { "no" });
        let facts = [
            ("Ashlight", format!("{} on {}", self.ashlight, self.system)),
            ("device", format!("{name}, {kind}")),
            ("driver", driver.clone()),
            ("Vulkan", vulkan.clone()),
            ("validation layer", yes_or_no(self.validation)),
        ];
        let abilities = abilities.iter().map(|(name, has)| (*name, yes_or_no(*has)));
        let limits = limits.iter().map(|(name, limit)| (*name, limit.to_string()));
        let lines =
            facts.into_iter().chain(abilities).chain(limits).map(|(name, value)| format!("{name:<38}{value}\n"));
        String::from_iter(lines) + "\n"
    }

    pub fn verdict(&self) -> String {
        let mut failed: Vec<_> = self.checks.iter().filter(|it| !it.passed).map(|it| it.name.as_str()).collect();
        let (failures, count) = (failed.len(), self.checks.len());
        if failures == 0 {
            return format!("all {count} checks passed{}", if self.validation { "" } else { ", without validation" });
        }
        failed.truncate(NAMED_FAILURES);
        failed.extend((failures > NAMED_FAILURES).then_some("and more"));
        format!("{failures} of {count} checks failed: {}", failed.join(", "))
    }
}

impl Outcome {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), passed: true, ..Self::default() }
    }

    pub fn fail(&mut self, problem: impl Display) {
        self.passed = false;
        self.problems.push(problem.to_string());
    }

    /// Returns whether it is the worst so far.
    pub fn add(&mut self, mut comparison: Comparison) -> bool {
        // This turns a NaN into a failure too, and leaves a number that JSON can hold.
        comparison.tolerance_used = comparison.tolerance_used.min(1e9);
        if comparison.tolerance_used > 1.0 {
            self.fail(format_args!("{}: {}", comparison.case, comparison.detail));
        }
        let is_worst = self.tolerance_used().is_none_or(|most| comparison.tolerance_used > most);
        self.comparisons.push(comparison);
        is_worst
    }

    /// By the worst comparison.
    pub fn tolerance_used(&self) -> Option<f64> {
        self.comparisons.iter().map(|it| it.tolerance_used).reduce(f64::max)
    }

    pub fn lines(&self) -> String {
        let verdict = if self.passed { "ok" } else { "FAILED" };
        let used =
            self.tolerance_used().filter(|_| self.passed).map(|it| format!("  {:>3.0}% of tolerance", 100.0 * it));
        let problems = self.problems.iter().flat_map(|it| it.lines()).map(|line| format!("        {line}\n"));
        let (used, problems) = (used.unwrap_or_default(), String::from_iter(problems));
        format!("{verdict:<8}{:<28}{:>5.1} s{used}\n{problems}", self.name, self.seconds)
    }
}
