//! The current view, as the command line that shows it again.

use std::collections::BTreeSet;
use std::path::Path;

use super::Viewer;
use super::commands::reply;
use crate::error::{Error, Result};
use crate::settings::Assignment;

impl Viewer {
    pub(super) fn print_command_line(&mut self) -> Result<()> {
        let (request, scene) = (&self.request, &self.scene);
        let mut words = vec![env!("CARGO_PKG_NAME").to_owned()];
        if self.builtin_index().is_some() {
            words.extend(["--scene".into(), scene.name().into()]);
        }
        words.extend(request.file.as_deref().map(unlike_a_flag));
        words.extend(request.root.iter().map(|root| format!("--root={}", root.display())));
        words.extend(request.map.iter().map(|name| format!("--map={name}")));
        words.extend(["--size".into(), format!("{}x{}", self.size.x, self.size.y)]);
        words.extend(["--time".into(), ((scene.world().time * 1e4).round() / 1e4).to_string()]);
        if scene.is_steered() {
            match scene.viewpoint(self.aspect()) {
                Some(viewpoint) => words.extend(["--camera".into(), viewpoint.to_string()]),
                None => tracing::warn!("--camera cannot describe an orthographic view, so it is left out"),
            }
        }
        words.extend(request.effects.iter().map(|path| format!("--effect={}", path.display())));
        words.extend(request.plain.then(|| "--plain".into()));
        let keys: BTreeSet<_> = request.settings.iter().map(Assignment::key).chain(scene.settings_acted_on()).collect();
        for key in keys {
            words.extend(["--set".into(), format!("{key}={}", scene.settings().get(key).map_err(Error::failure)?)]);
        }
        let line = shlex::try_join(words.iter().map(String::as_str)).map_err(Error::failure)?;
        self.notice = "printed the command line".into();
        reply(line)
    }
}

/// Nor like a subcommand, which no name with an extension is.
fn unlike_a_flag(path: &Path) -> String {
    let text = path.display().to_string();
    if text.starts_with('-') { format!("./{text}") } else { text }
}
