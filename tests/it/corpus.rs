//! Real models made by others, in the folder that `ASHLIGHT_CORPUS` names.

use std::path::{Path, PathBuf};

use ashlight::Scene;

use crate::process::{ASHLIGHT, Folder, succeed};
use crate::support::{Camera, Lab, Tolerance, With, without_rays};

/// It requires an extension that does not exist.
const REFUSED: &str = "Compatibility_05.gltf";

fn models_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().flat_map(|entry| models_under(&entry.unwrap().path())).collect();
    }
    let is_model = path.extension().is_some_and(|it| it == "gltf" || it == "glb" || it == "obj");
    is_model.then(|| path.into()).into_iter().collect()
}

fn models() -> Vec<PathBuf> {
    let corpus = std::env::var_os("ASHLIGHT_CORPUS").expect("ASHLIGHT_CORPUS names no folder");
    let mut models = models_under(Path::new(&corpus));
    models.retain(|path| !path.ends_with(REFUSED));
    assert!(!models.is_empty());
    models
}

#[test]
#[ignore = "needs ASHLIGHT_CORPUS"]
fn every_model_renders_the_same_from_an_archive() {
    let (lab, folder) = (&mut Lab::new(Camera::front(1.0)), Folder::new());
    for path in models() {
        println!("{}", path.display());
        succeed(folder.command(ASHLIGHT, "pack --output it.ashpack").arg(&path));
        let [source, archive] = [path, folder.path("it.ashpack")].map(|path| {
            lab.render_own_view(without_rays(&mut Scene::open(path).unwrap()).with("shadows.size", 256), 0.4)
        });
        archive.assert_same(&source, Tolerance::EXACT);
    }
}

#[test]
#[ignore = "needs ASHLIGHT_CORPUS"]
fn every_model_draws_something() {
    assert_all_draw(without_rays);
}

#[test]
#[ignore = "needs ASHLIGHT_CORPUS, and takes minutes"]
fn long_all_models_draw_something_with_rays() {
    assert_all_draw(|scene| scene.with("gi.samples", 1));
}

fn assert_all_draw(set_up: fn(&mut Scene) -> &mut Scene) {
    let mut models = models();
    let lab = &mut Lab::new(Camera::front(1.0));
    models.retain(|path| {
        println!("{}", path.display());
        // Lit and shadowed as users get it, but alone on black, so that what is drawn is the model.
        let mut scene = Scene::open(path).unwrap();
        scene.with("ground", false).with("environment.visible", false).with("shadows.size", 256);
        lab.render_own_view(set_up(&mut scene), 0.4).lit().count() < 20
    });
    assert!(models.is_empty(), "these draw next to nothing: {models:#?}");
}
