//! The camera and screen effects.

mod adaptation;
mod arcs;
mod bloom;
mod focus;
mod own;
mod screen;
mod shake;
mod together;

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::support::{moments, ron, scene};

/// A flat card that faces +Z and shows `color`, which may be above 1.
struct Card {
    middle: DVec3,
    size: [f64; 2],
    color: DVec3,
}

impl Card {
    fn new(middle: impl Into<DVec3>, size: [f64; 2], color: impl Into<DVec3>) -> Self {
        Self { middle: middle.into(), size, color: color.into() }
    }

    /// It fills any view.
    fn wall(z: f64, color: impl Into<DVec3>) -> Self {
        Self::new([0.0, 0.0, z], [500.0; 2], color)
    }
}

fn cards(cards: &[Card], other_entities: &str) -> Scene {
    let (mut materials, mut entities) = (String::new(), String::new());
    for (name, Card { middle, size: [width, height], color }) in cards.iter().enumerate() {
        materials += &format!(r#""{name}": (color: (0, 0, 0), specular: 0, emissive: {}),"#, ron(*color));
        entities += &format!(
            r#"(position: {}, rotation: (90, 0, 0), shape: Plane(size: ({width:?}, {height:?})), material: "{name}"),"#,
            ron(*middle)
        );
    }
    scene(&format!("materials: {{{materials}}}, entities: [{entities}{other_entities}]"))
}

/// Tiles of four colours at several depths, for a camera 3 m along +Z.
fn patchwork(other_fields: &str) -> Scene {
    scene(&format!(
        r#"materials: {{"it": (unlit: true)}}, {other_fields}
        entities: [
            (position: (0, 0, -3), shape: Box(size: (90, 90, 0.1)), material: "it", tints: [(0.1, 0.15, 0.2)]),
            (shape: Box(size: (0.5, 0.3, 0.01)), material: "it", copies: Grid(count: (5, 3, 2), step: (0.9, 0.7, 1.2)),
             tints: [(0.9, 0.2, 0.1), (0.2, 0.8, 0.3), (0.2, 0.3, 0.9), (0.9, 0.9, 0.7)]),
        ]"#
    ))
}

/// Rec. 709.
fn luminance(color: DVec3) -> f64 {
    color.dot(dvec3(0.2126, 0.7152, 0.0722))
}
