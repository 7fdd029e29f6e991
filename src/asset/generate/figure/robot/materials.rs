//! The robot's three materials. Its vertex colours tint them.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};

use crate::asset::generate::noise::ramp;
use crate::asset::generate::pattern::{Canvas, Texel, rounded_inset};
use crate::asset::{Map, Material, Texture};

/// Enamel. Each repeat is a panel with a groove around it and a rivet in each corner.
pub fn paint() -> Material {
    let panel = Canvas::paint(256, 0.012, |uv| {
        let groove = ramp(0.016, 0.002, rounded_inset(uv - 0.5, Vec2::splat(0.35), 0.1).abs());
        let rivet = ramp(0.028, 0.008, (uv - 0.5).abs().distance(Vec2::splat(0.265)));
        Texel {
            color: Vec3::splat(1.0 - 0.55 * groove * groove - 0.2 * rivet),
            height: 0.5 + 0.5 * (rivet - groove),
            roughness: 0.32 + 0.4 * groove,
        }
    });
    textured("robot paint", &panel)
}

/// Each repeat is one rib.
pub fn rubber() -> Material {
    let rib = Canvas::paint(32, 0.3, |uv| {
        let height = (PI * uv.y).sin();
        Texel { color: Vec3::splat(0.45 + 0.55 * height), height, roughness: 0.7 - 0.2 * height }
    });
    textured("robot rubber", &rib)
}

pub fn lamps() -> Material {
    let emissive = vec3(0.8, 3.4, 4.0);
    Material { name: "robot lamps".into(), metallic: 0.0, roughness: 0.3, emissive, ..Material::default() }
}

fn textured(name: &str, canvas: &Canvas) -> Material {
    let maps = canvas.maps(name);
    let mut material = Material { name: name.into(), metallic: 0.0, ..Material::default() };
    let uses = [(Map::BaseColor, maps.color), (Map::Normal, maps.normal), (Map::MetallicRoughness, maps.surface)];
    for (map, image) in uses {
        material.maps[map as usize] = Some(Texture::new(image));
    }
    material
}
