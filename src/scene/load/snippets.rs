//! Reads and checks users' GLSL.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::asset::AssetError;
use crate::asset::checked::Positive;
use crate::asset::style::Snippets;
use crate::glsl::{self, Seam, Snippet, Uniform};
use crate::scene::file::{Name, Source};
use crate::settings::MOST_USER_NUMBERS;

type Result<T> = std::result::Result<T, AssetError>;

/// The snippets of all materials, each once. They share one list of values.
pub struct SnippetShelf {
    known: HashMap<(&'static str, String), Arc<Snippet>>,
    pub uniforms: Vec<Uniform>,
}

impl SnippetShelf {
    pub fn after(uniforms: Vec<Uniform>) -> Self {
        Self { known: HashMap::new(), uniforms }
    }
    pub fn take(
        &mut self,
        source: &Source,
        [surface, deform]: [&[Name]; 2],
        reach: Option<Positive>,
    ) -> Result<Snippets> {
        let mut all = |seam, files: &[Name]| files.iter().map(|it| self.one(source, seam, it)).collect::<Result<_>>();
        let (surface, deform) = (all(Seam::Surface, surface)?, all(Seam::Deform, deform)?);
        Ok(Snippets { surface, deform, reach: reach.map_or(0.0, |reach| reach.0) })
    }

    fn one(&mut self, source: &Source, seam: Seam, file: &Name) -> Result<Arc<Snippet>> {
        let key = (seam.function(), file.text.clone());
        if !self.known.contains_key(&key) {
            let snippet = checked(seam, &source.resolve(&file.text), &source.text_of(file)?, &self.uniforms)?;
            self.uniforms.extend_from_slice(&snippet.uniforms);
            self.known.insert(key.clone(), snippet);
        }
        Ok(self.known[&key].clone())
    }
}

pub fn effect(path: &Path, glsl: &str) -> Result<Arc<Snippet>> {
    checked(Seam::Effect, path, glsl, &[])
}

/// Its values follow those of `earlier` in their list.
fn checked(seam: Seam, path: &Path, glsl: &str, earlier: &[Uniform]) -> Result<Arc<Snippet>> {
    let count = |uniforms: &[Uniform]| uniforms.iter().map(|it| it.default.len()).sum::<usize>();
    let snippet = Snippet::new(seam, &path.to_string_lossy(), glsl, count(earlier)).map_err(AssetError::located)?;
    let total = count(earlier) + count(&snippet.uniforms);
    if total > MOST_USER_NUMBERS {
        let whose = if seam == Seam::Effect { "its uniforms" } else { "with it, the uniforms of the materials" };
        return Err(AssetError::new(path, format!("{whose} hold {total} numbers; the limit is {MOST_USER_NUMBERS}")));
    }
    if seam == Seam::Effect && snippet.discards {
        return Err(AssetError::new(path, "an effect cannot `discard`; return `scene_color(p.uv)` to leave a pixel"));
    }
    glsl::check(&snippet).map(|()| Arc::new(snippet)).map_err(AssetError::located)
}
