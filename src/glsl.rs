//! Compiles shaders while the program runs: with users' snippets in them, or from a folder that is being edited.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use shader_compiler::Library;
pub use shader_compiler::{Seam, Snippet};

use crate::watch::Watch;

include!(concat!(env!("OUT_DIR"), "/sources.rs"));

static EMBEDDED: LazyLock<Library> = LazyLock::new(|| Library::of(Path::new("shaders"), FILES));

/// The ids of the specialization constants `SURFACE_SNIPPET` and `DEFORM_SNIPPET`.
const SNIPPET_CONSTANTS: [u32; 2] = [218, 303];

/// For each of a program's stages.
pub type Spirv = Vec<Vec<u32>>;

/// The numbers of a surface and of a deform snippet. 0 is none.
pub type Variant = [u32; 2];

/// Compiles the snippet into a small program, so that its mistakes are found when it loads.
pub fn check(snippet: &Snippet) -> Result<(), String> {
    let program = if snippet.seam == Seam::Surface { "shadow_cut_out" } else { "volume_caps" };
    compile(&EMBEDDED, program, &[snippet]).map(drop).map_err(|message| snippet.blame(message))
}

/// A snippet reaches its pipelines as a number in a specialization constant, so no pass has to know of it.
#[derive(Default)]
pub struct Variants {
    snippets: Vec<Arc<Snippet>>,
    /// Takes the place of the embedded GLSL.
    folder: Option<Library>,
    /// The folder has been read more than once.
    is_being_edited: bool,
}

impl Variants {
    pub fn number(&mut self, snippet: &Arc<Snippet>) -> u32 {
        let known = self.snippets.iter().position(|known| known == snippet);
        self.snippets.extend(known.is_none().then(|| snippet.clone()));
        known.map_or(self.snippets.len(), |index| index + 1) as u32
    }

    pub fn chosen_by(constants: &[[u32; 2]]) -> Variant {
        SNIPPET_CONSTANTS.map(|wanted| constants.iter().find(|[id, _]| *id == wanted).map_or(0, |[_, number]| *number))
    }

    /// `None` if the SPIR-V from the build will do.
    pub fn compile(&self, program: &str, variant: Variant) -> Result<Option<Spirv>, String> {
        let library = self.folder.as_ref().unwrap_or(&EMBEDDED);
        if variant == [0; 2] && (self.folder.is_none() || library.agrees_with(&EMBEDDED, main_file(program))) {
            return Ok(None);
        }
        let snippets = variant.iter().filter_map(|number| Some(&*self.snippets[number.checked_sub(1)? as usize]));
        compile(library, program, &snippets.collect::<Vec<_>>()).map(Some)
    }

    /// A program can be broken by an edit while it is not in use. That must not close the window, so the build's
    /// source stands in for it.
    pub fn compile_at_first_use(&self, program: &str, variant: Variant) -> Result<Option<Spirv>, String> {
        match self.compile(program, variant) {
            Err(error) if self.is_being_edited => {
                tracing::error!("{error}");
                Self { snippets: self.snippets.clone(), ..Self::default() }.compile(program, variant)
            }
            compiled => compiled,
        }
    }

    /// The same snippets, with the folder's GLSL as it is now.
    pub fn reading(&self, folder: &Path) -> Result<Self, String> {
        let library = Library::read(folder).map_err(|error| error.to_string())?;
        library.paths().for_each(|path| Watch::note(&path));
        Ok(Self { snippets: self.snippets.clone(), folder: Some(library), is_being_edited: self.folder.is_some() })
    }

    pub fn agrees_with(&self, other: &Self, program: &str) -> bool {
        let [own, other] = [self, other].map(|variants| variants.folder.as_ref().unwrap_or(&EMBEDDED));
        own.agrees_with(other, main_file(program))
    }
}

/// The name, main file and signature.
fn listed(program: &str) -> &'static (&'static str, &'static str, u64) {
    PROGRAMS.iter().find(|(name, ..)| *name == program).expect("the build lists every program")
}

fn main_file(program: &str) -> &'static str {
    listed(program).1
}

fn compile(library: &Library, program: &str, snippets: &[&Snippet]) -> Result<Spirv, String> {
    let &(_, main, signature) = listed(program);
    let compiled = library.compile(main, snippets).map_err(|error| error.to_string())?;
    if compiled.signature() != signature {
        return Err(format!("{main}: its bindings, blocks, constants or inputs have changed, which takes a new build"));
    }
    Ok(compiled.spirv)
}
