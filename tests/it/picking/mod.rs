//! Selecting, dropping and saving.

mod dropping;
mod saving;
mod selecting;

use ashlight::Scene;
use glam::{DVec2, DVec3, UVec2};

use crate::support::{Camera, Lab};

/// The outline's colour, in the picture.
const LINE: DVec3 = DVec3::new(255.0, 163.0, 31.0);

fn overlooking() -> Lab {
    Lab::new(Camera::new([0.0, 5.0, 8.0], [0.0, 0.3, 0.0]))
}

/// The arguments of `select_at` and `drop_at` for a place in pixels.
fn pointer(camera: &Camera, place: DVec2) -> ([f32; 2], f32) {
    let size = camera.size.as_dvec2();
    ((2.0 * place / size - 1.0).as_vec2().into(), (size.x / size.y) as f32)
}

fn click(scene: &mut Scene, camera: &Camera, point: impl Into<DVec3>) -> Option<String> {
    let (point, aspect) = pointer(camera, camera.project(point.into()));
    scene.select_at(point, aspect)
}

fn click_pixel(scene: &mut Scene, camera: &Camera, pixel: UVec2) -> Option<String> {
    let (point, aspect) = pointer(camera, pixel.as_dvec2() + 0.5);
    scene.select_at(point, aspect)
}

/// No surface lies straight above the camera.
fn deselect(scene: &mut Scene) {
    assert_eq!(scene.select_at([0.0, -1000.0], 1.0), None);
}

fn drop_on(scene: &mut Scene, camera: &Camera, point: impl Into<DVec3>) {
    let (point, aspect) = pointer(camera, camera.project(point.into()));
    scene.drop_at(point, aspect).unwrap();
}

/// Selects what is seen at `from`, drops it at `to`, and leaves nothing selected.
#[track_caller]
fn drag(scene: &mut Scene, camera: &Camera, from: impl Into<DVec3>, to: impl Into<DVec3>) -> String {
    let name = click(scene, camera, from).expect("nothing is there");
    drop_on(scene, camera, to);
    deselect(scene);
    name
}

fn saved_text(scene: &Scene) -> String {
    let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
    scene.save(file.path()).unwrap();
    std::fs::read_to_string(file.path()).unwrap()
}

/// For an entity whose `position` comes after its `name`.
fn position_of(scene: &Scene, name: &str) -> DVec3 {
    let text = saved_text(scene);
    let after = |text: &str, marker: &str| text.split_once(marker).expect(marker).1.to_owned();
    let numbers = after(&after(&text, &format!("name: \"{name}\"")), "position: (");
    DVec3::from_slice(&numbers.split([',', ')']).take(3).map(|it| it.trim().parse().unwrap()).collect::<Vec<_>>())
}
