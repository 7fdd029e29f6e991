//! The pixel probe's values, in words.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::render::{Inspection, Texel};
use crate::scene::Camera;
use crate::settings::list;

/// Those that a frame lacks are left out.
const USUAL_IMAGES: [&str; 8] = [
    "developed",
    "hdr",
    "path.sub_frames.mean",
    "gbuffer.albedo",
    "gbuffer.normal",
    "gbuffer.material",
    "gbuffer.depth",
    "motion",
];

pub fn usual_images() -> Vec<Inspection> {
    USUAL_IMAGES.map(Inspection::of).into()
}

/// As in `lib/gbuffer.glsl`.
const METAL_STEPS: f32 = 124.0;

/// A name and a value for each texel, and after one that is encoded what it stands for.
pub fn lines(texels: &[Texel], camera: Camera, aspect: f32) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for Texel { image, place, value } in texels {
        let components = image.format.split('_').next().unwrap_or_default();
        let count =
            if components.starts_with("BC") { 4 } else { components.matches(['R', 'G', 'B', 'A', 'D']).count() };
        lines.push((image.name.clone(), list(&value[..count.clamp(1, 4)])));
        let mut explain = |name: &str, numbers: &[f32]| lines.push((format!("  {name}"), list(numbers)));
        match &*image.name {
            "gbuffer.normal" if value[..2] != [0.0; 2] => {
                explain("world", &decode_normal(Vec2::from_slice(value)).to_array())
            }
            "gbuffer.depth" if value[0] > 0.0 => {
                let clip = 2.0 * (place.as_vec2() + 0.5) / image.size.as_vec2() - 1.0;
                let world_from_clip = camera.clip_from_relative(aspect).as_dmat4().inverse();
                let offset = world_from_clip.project_point3(clip.extend(value[0]).as_dvec3()).as_vec3();
                explain("metres", &[offset.dot(camera.forward())]);
                explain("position", &(camera.eye + offset).to_array());
            }
            "gbuffer.material" if value[3] > 0.0 => {
                let code = (255.0 * value[3]).round() % 128.0;
                explain("roughness", &value[..1]);
                if code > 0.0 {
                    // The codes past those of metalness are for dielectrics.
                    explain("metallic", &[Some((code - 1.0) / METAL_STEPS).filter(|it| *it <= 1.0).unwrap_or(0.0)]);
                }
            }
            _ => {}
        }
    }
    lines
}

/// As `lib/octahedral.glsl` does.
fn decode_normal(stored: Vec2) -> Vec3 {
    let point = 2.0 * stored - 1.0;
    let up = 1.0 - point.abs().element_sum();
    let point = if up >= 0.0 { point } else { (1.0 - Vec2::new(point.y, point.x).abs()).copysign(point) };
    point.extend(up).xzy().normalize()
}
