//! `gi` and `reflections`. `ashlight check` has the closed sphere and the flat mirror.

mod bounces;
mod interiors;
mod live;
mod reflections;

use ashlight::Scene;

use crate::support::{Camera, Image, Lab, With, scene};

const KINDS: [&str; 2] = ["probes", "rays"];

const LAMP: &str = r#"(name: "lamp", position: (0, 1, 0.5), light: Point(candela: 2, shadows: true))"#;

/// A sealed room, 3 m each way, with walls of 3 cm. The one at -X is red.
fn room_with(material: &str, entities: &str, more: &str) -> Scene {
    let walls = |size: &str, count: &str| {
        format!(r#"(shape: Box(size: {size}), material: "wall", copies: Grid(count: {count}, step: (3, 3, 3)))"#)
    };
    let mut room = scene(&format!(
        r#"materials: {{
            "wall": (color: (0.7, 0.7, 0.7), specular: 0), "red": (color: (0.7, 0.1, 0.1), specular: 0),
            "it": ({material}),
        }},
        entities: [
            {}, {}, (shape: Box(size: (0.03, 3, 3)), material: "wall", position: (1.5, 0, 0)),
            (shape: Box(size: (0.03, 3, 3)), material: "red", position: (-1.5, 0, 0)), {entities}
        ], {more}"#,
        walls("(3.03, 0.03, 3.03)", "(1, 2, 1)"),
        walls("(3.03, 3, 0.03)", "(1, 1, 2)"),
    ));
    room.with("shadows.technique", "pcf").with("shadows.size", 256).with("gi", "rays");
    room
}

fn inside() -> Lab {
    Lab::new(Camera { fov_degrees: 70.0, ..Camera::new([0.3, 0.0, 1.4], [0.0, -0.5, -1.0]).sized(96, 54) })
}

fn truth(lab: &mut Lab, scene: &mut Scene) -> Image {
    let image = lab.render(scene.with("renderer", "path").with("path.bounces", 64).with("path.samples", 24));
    scene.with("renderer", "raster");
    image
}
