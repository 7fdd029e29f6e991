//! Tests that write small files and load them through the public functions.

mod animation;
mod archive;
mod broken;
mod builder;
mod compression;
mod contract;
mod corpus;
mod flaws;
mod geometry;
mod images;
mod materials;
mod mutation;
mod obj;
mod scans;
mod scenes;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use tracing::field::Field;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::asset::{Access, AssetError, Content, Environment, ImageData, Material, Mesh, Model, Pixels, Primitive};
use crate::watch::FilesRead;

fn load_model(path: &Path) -> Result<Model, AssetError> {
    super::load_model(path, &Access::default())
}

fn load_image(path: &Path) -> Result<ImageData, AssetError> {
    super::load_image(path, Content::Color, &Access::default())
}

fn load_environment(path: &Path) -> Result<Environment, AssetError> {
    super::load_environment(path, &FilesRead::default())
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes and loads a model, and checks that any that comes out meets the contract and survives packing.
    fn load(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Model, String> {
        let loaded = load_model(&self.write(name, content)).map_err(|error| error.to_string());
        loaded.inspect(contract::check).inspect(|model| assert_same(&archive::repacked(model), model))
    }
}

struct WarningLog(Arc<Mutex<Vec<String>>>);

impl<S: tracing::Subscriber> Layer<S> for WarningLog {
    fn on_event(&self, event: &tracing::Event, _: Context<S>) {
        event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| self.0.lock().unwrap().push(format!("{value:?}")));
    }
}

fn with_warnings<T>(load: impl FnOnce() -> T) -> (T, Vec<String>) {
    // While there is only one subscriber, a test on another thread would switch the log line off for all.
    let _second_subscriber = tracing::Dispatch::new(tracing_subscriber::registry());
    let log = Arc::<Mutex<Vec<String>>>::default();
    let loaded = tracing::subscriber::with_default(tracing_subscriber::registry().with(WarningLog(log.clone())), load);
    (loaded, log.lock().unwrap().clone())
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}

fn primitives(model: &Model) -> Vec<&Primitive> {
    model.nodes.iter().flat_map(|node| &node.primitives).collect()
}

fn first_mesh(model: &Model) -> &Mesh {
    &primitives(model)[0].mesh
}

fn first_material(model: &Model) -> &Material {
    &primitives(model)[0].material
}

/// An attribute's value at each index, which does not depend on how vertices are numbered.
fn by_corner<T: Copy>(mesh: &Mesh, attribute: &[T]) -> Vec<T> {
    mesh.indices.iter().map(|&index| attribute[index as usize]).collect()
}

#[track_caller]
fn assert_same(awkward: &Model, plain: &Model) {
    assert_eq!(format!("{awkward:?}"), format!("{plain:?}"));
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn solid_png(color: [u8; 4]) -> Vec<u8> {
    encode(RgbaImage::from_pixel(2, 2, Rgba(color)), ImageFormat::Png)
}

fn texels(image: &ImageData) -> &[[u8; 4]] {
    let Pixels::Rgba8(bytes) = image.pixels.keep() else { panic!("{} is compressed", image.name) };
    bytes.as_chunks().0
}
