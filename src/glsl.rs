//! Compiles shaders while the program runs: with users' snippets in them, from a folder that is being edited, or for a
//! debugger.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use shader_compiler::Library;
pub use shader_compiler::{Body, Number, Seam, Snippet, Uniform};

include!(concat!(env!("OUT_DIR"), "/sources.rs"));

static EMBEDDED: LazyLock<Library> =
    LazyLock::new(|| Library::of(Path::new("shaders"), FILES).with(GENERATED.iter().copied()));

/// The ids of the specialization constants `SURFACE_SNIPPETS`, `DEFORM_SNIPPET`, `EFFECT_SNIPPET` and
/// `USES_RAY_QUERIES`.
const VARIANT_CONSTANTS: [u32; 4] = [200, 310, 79, 390];

/// For each of a program's stages.
pub type Spirv = Vec<Vec<u32>>;

/// All that decides a program's SPIR-V, but for the device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    /// For each seam, the number of a list of snippets. 0 is none.
    snippets: [u32; 3],
    uses_ray_queries: bool,
}

/// Compiles the snippet into a small program, so that its mistakes are found when it loads.
pub fn check(snippet: &Snippet) -> Result<(), String> {
    let program = match snippet.seam {
        Seam::Surface => "shadow_cut_out",
        Seam::Deform => "volume_caps",
        Seam::Effect => "user_effect",
    };
    compile(&EMBEDDED, program, Body::Bound, &[snippet]).map(drop).map_err(|message| snippet.blame(message))
}

/// Snippets reach their pipelines as a number in a specialization constant, so no pass has to know of them.
pub struct Variants {
    has_descriptor_indexing: bool,
    /// The build's SPIR-V will not do, since it is optimised and lacks its source.
    needs_source: bool,
    snippets: Vec<Vec<Arc<Snippet>>>,
    /// Takes the place of the embedded GLSL.
    folder: Option<Library>,
    /// The folder has been read more than once.
    is_being_edited: bool,
}

impl Variants {
    pub fn new(has_descriptor_indexing: bool, needs_source: bool) -> Self {
        Self { has_descriptor_indexing, needs_source, snippets: Vec::new(), folder: None, is_being_edited: false }
    }

    /// A draw has one snippet for a seam, and a ray all that it may meet.
    pub fn number(&mut self, snippets: &[Arc<Snippet>]) -> u32 {
        if snippets.is_empty() {
            return 0;
        }
        let known = self.snippets.iter().position(|known| known == snippets);
        self.snippets.extend(known.is_none().then(|| snippets.to_vec()));
        known.map_or(self.snippets.len(), |index| index + 1) as u32
    }

    pub fn chosen_by(constants: &[[u32; 2]]) -> Variant {
        let value = |wanted| constants.iter().find(|[id, _]| *id == wanted).map_or(0, |[_, number]| *number);
        let [surface, deform, effect, queries] = VARIANT_CONSTANTS.map(value);
        Variant { snippets: [surface, deform, effect], uses_ray_queries: queries != 0 }
    }

    pub fn body(&self, variant: Variant) -> Body {
        match (variant.uses_ray_queries, self.has_descriptor_indexing) {
            (true, _) => Body::Queried,
            (false, true) => Body::Indexed,
            (false, false) => Body::Bound,
        }
    }

    /// `None` if the SPIR-V from the build will do.
    pub fn compile(&self, program: &str, variant: Variant) -> Result<Option<Spirv>, String> {
        let library = self.folder.as_ref().unwrap_or(&EMBEDDED);
        let is_as_built = || self.folder.is_none() || library.agrees_with(&EMBEDDED, main_file(program));
        if !self.needs_source && variant.snippets == [0; 3] && is_as_built() {
            return Ok(None);
        }
        let lists = variant.snippets.iter().filter_map(|number| Some(&self.snippets[number.checked_sub(1)? as usize]));
        compile(library, program, self.body(variant), &Vec::from_iter(lists.flatten().map(|it| &**it))).map(Some)
    }

    /// A program can be broken by an edit while it is not in use. That must not close the window, so the build's
    /// source stands in for it.
    pub fn compile_at_first_use(&self, program: &str, variant: Variant) -> Result<Option<Spirv>, String> {
        match self.compile(program, variant) {
            Err(error) if self.is_being_edited => {
                tracing::error!("{error}");
                Self { snippets: self.snippets.clone(), folder: None, ..*self }.compile(program, variant)
            }
            compiled => compiled,
        }
    }

    /// The same snippets, with the folder's GLSL as it is now.
    pub fn reading(&self, folder: &Path) -> Result<Self, String> {
        let library = Library::read(folder).map_err(|error| error.to_string())?;
        let folder = Some(library.with(GENERATED.iter().copied()));
        Ok(Self { snippets: self.snippets.clone(), folder, is_being_edited: self.folder.is_some(), ..*self })
    }

    pub fn agrees_with(&self, other: &Self, program: &str) -> bool {
        let [own, other] = [self, other].map(|variants| variants.folder.as_ref().unwrap_or(&EMBEDDED));
        own.agrees_with(other, main_file(program))
    }
}

/// The name, the main file, and the signature for each `Body`.
fn listed(program: &str) -> &'static (&'static str, &'static str, [u64; 3]) {
    PROGRAMS.iter().find(|(name, ..)| *name == program).expect("the build lists every program")
}

fn main_file(program: &str) -> &'static str {
    listed(program).1
}

fn compile(library: &Library, program: &str, body: Body, snippets: &[&Snippet]) -> Result<Spirv, String> {
    let &(_, main, signatures) = listed(program);
    let compiled = library.compile(main, body, snippets).map_err(|error| error.to_string())?;
    if compiled.signature() != signatures[body as usize] {
        return Err(format!("{main}: its bindings, blocks, constants or inputs have changed, which takes a new build"));
    }
    Ok(compiled.spirv)
}
