//! The user's own screen effects, and the settings that their shaders declare.

use std::path::Path;
use std::sync::Arc;

use super::Scene;
use super::load;
use crate::asset::load_text;
use crate::error::{Error, Result};
use crate::glsl::{Snippet, Uniform};
use crate::names::unknown_name;
use crate::settings::{Assignment, Settings, USER_PREFIX};

impl Scene {
    /// Adds a file with a `vec3 effect(Pixel p)`, which runs after the effects that are there. One that the scene file
    /// lists is not added again.
    pub fn add_effect(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let effect = load::effect(path, &load_text(path, &self.files_read)?)?;
        let is_same = |it: &Arc<Snippet>| Path::new(it.path()).canonicalize().ok() == path.canonicalize().ok();
        if !self.description.effects.iter().any(is_same) {
            self.added_effects.push((path.into(), effect));
        }
        Ok(())
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Arc<Snippet>> {
        self.description.effects.iter().chain(self.added_effects.iter().map(|(_, effect)| effect))
    }

    /// The first with each name.
    pub(crate) fn uniforms(&self) -> Vec<&Uniform> {
        let mut all = Vec::from_iter(self.all_uniforms());
        all.sort_by_key(|uniform| &uniform.name);
        all.dedup_by_key(|uniform| &uniform.name);
        all
    }

    /// As `--set` takes it. A `user.` setting that is not set has its default.
    pub(crate) fn setting(&self, key: &str) -> Result<String> {
        match key.strip_prefix(USER_PREFIX) {
            Some(name) => Ok(self.settings.user.text(self.uniform(name)?)),
            None => self.settings.get(key).map_err(Error::usage),
        }
    }

    /// Refuses a `user.` setting that no shader declares, or whose value does not fit.
    pub(crate) fn check_assignment(&self, assignment: &Assignment) -> Result<()> {
        let Some(name) = assignment.key().strip_prefix(USER_PREFIX) else { return Ok(()) };
        let mut settings = Settings::default();
        assignment.apply(&mut settings);
        let blame = |cause| Error::usage(format!("setting `{}`: {cause}", assignment.key()));
        settings.user.value(self.uniform(name)?).map(drop).map_err(blame)
    }

    fn uniform(&self, name: &str) -> Result<&Uniform> {
        self.all_uniforms().find(|uniform| uniform.name == name).ok_or_else(|| {
            let keys = Vec::from_iter(self.uniforms().iter().map(|uniform| format!("{USER_PREFIX}{}", uniform.name)));
            let cause = unknown_name("setting", &format!("{USER_PREFIX}{name}"), keys.iter().map(String::as_str));
            Error::usage(cause + ". A shader declares one as in `uniform float gain = 0.1;`")
        })
    }

    fn all_uniforms(&self) -> impl Iterator<Item = &Uniform> {
        self.effects().flat_map(|effect| &effect.uniforms).chain(&self.assets().uniforms)
    }
}
