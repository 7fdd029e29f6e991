//! The checks that there are, and choosing among them by name.

use super::lab::Lab;
use super::scenes;
use super::techniques::{TECHNIQUES, Technique};
use crate::error::{Error, Result};
use crate::scene::Builtin;

pub struct Check {
    pub name: String,
    subject: Subject,
}

enum Subject {
    Technique(Technique),
    Scene(&'static str),
}

impl Check {
    pub fn run(&self, lab: &mut Lab) -> Result<()> {
        match self.subject {
            Subject::Technique(check) => check(lab),
            Subject::Scene(name) => scenes::check(lab, name),
        }
    }

    /// By its own name, by the part before its dot, or as one of the `techniques`.
    fn answers_to(&self, name: &str) -> bool {
        self.name == name
            || self.name.split_once('.').is_some_and(|(group, _)| group == name)
            || (name == "techniques" && matches!(self.subject, Subject::Technique(_)))
    }
}

/// No names stand for all.
pub fn select(names: &[String]) -> Result<Vec<Check>> {
    let techniques = TECHNIQUES.iter().map(|&(name, check)| (name.to_owned(), Subject::Technique(check)));
    let scenes = Builtin::ALL.iter().map(|scene| (format!("scenes.{}", scene.name), Subject::Scene(scene.name)));
    let mut checks: Vec<_> = techniques.chain(scenes).map(|(name, subject)| Check { name, subject }).collect();
    if let Some(wrong) = names.iter().find(|name| !checks.iter().any(|check| check.answers_to(name))) {
        let techniques = Vec::from_iter(TECHNIQUES.iter().map(|(name, _)| *name)).join(", ");
        let scenes = Vec::from_iter(Builtin::ALL.iter().map(|scene| scene.name)).join(", ");
        return Err(Error::usage(format!(
            "unknown check `{wrong}`; choose from\n  `techniques`, or any of: {techniques}\n  \
             `scenes`, or `scenes.` and any of: {scenes}"
        )));
    }
    checks.retain(|check| names.is_empty() || names.iter().any(|name| check.answers_to(name)));
    Ok(checks)
}
