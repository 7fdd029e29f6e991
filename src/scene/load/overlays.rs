//! Lays snippets and parameters over a model's own materials.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::snippets::SnippetShelf;
use crate::asset::{AlphaMode, AssetError, Material, Model};
use crate::names::unknown_among_all;
use crate::scene::file::{Overlay, Source};
use crate::scene::parts::{Edit, Editable};

type Result<T> = std::result::Result<T, AssetError>;

/// Each name has to be that of a material in one of the model's variants.
pub fn check_names(model: &Model, overlays: &[Overlay], source: &Source) -> Result<()> {
    for name in overlays.iter().flat_map(|overlay| &overlay.on) {
        let used = model.nodes.iter().flat_map(|node| &node.primitives).map(|it| &it.material.name);
        let known = BTreeSet::from_iter(used.chain(&model.catalog.materials).map(String::as_str));
        if !known.contains(&*name.text) {
            return Err(source.error_at(name, unknown_among_all("material", &name.text, known)));
        }
    }
    Ok(())
}

/// In their order, so that a later one wins.
pub fn apply(model: Arc<Model>, overlays: &[Overlay], source: &Source, shelf: &mut SnippetShelf) -> Result<Arc<Model>> {
    if overlays.is_empty() {
        return Ok(model);
    }
    let (mut changed, mut made) = (Model::clone(&model), HashMap::<_, Arc<Material>>::new());
    for primitive in changed.nodes.iter_mut().flat_map(|node| &mut node.primitives) {
        let own = &primitive.material;
        let is_meant = |it: &&Overlay| it.on.is_empty() || it.on.iter().any(|name| name.text == own.name);
        let lay = |material, overlay| lay_over(material, overlay, source, shelf).map(Arc::new);
        primitive.material = match made.entry(Arc::as_ptr(own)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(overlays.iter().filter(is_meant).try_fold(own.clone(), lay)?).clone(),
        };
    }
    Ok(Arc::new(changed))
}

fn lay_over(material: Arc<Material>, overlay: &Overlay, source: &Source, shelf: &mut SnippetShelf) -> Result<Material> {
    let refuse = |cause: &str| AssetError::new(&source.path, format!("`overlays`: {cause}"));
    if overlay.deform.is_empty() != overlay.reach.is_none() {
        return Err(refuse("`deform` and `reach` go together"));
    }
    let mut material = Arc::unwrap_or_clone(material);
    for (parameter, value) in &overlay.set {
        let edit = Edit::new(Editable::Material, &material.name, parameter, &value.text());
        material = edit.of_material(&material).map_err(|cause| refuse(&cause))?;
    }
    material.alpha_mode = overlay.cutoff.map_or(material.alpha_mode, |cutoff| AlphaMode::Mask(cutoff.0));
    material.double_sided = overlay.double_sided.unwrap_or(material.double_sided);
    let (new, own) =
        (shelf.take(source, [&overlay.surface, &overlay.deform], overlay.reach)?, &mut material.style.snippets);
    if !new.surface.is_empty() {
        own.surface = new.surface;
    }
    if !new.deform.is_empty() {
        (own.deform, own.reach) = (new.deform, new.reach);
    }
    Ok(material)
}
