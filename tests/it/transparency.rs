//! Alpha modes, the order of blending, and light that passes through a surface.

use glam::{DVec3, dvec3};
use serde_json::json;

use crate::support::brdf::schlick;
use crate::support::{Camera, Gltf, Image, Lab, Tolerance, assert_near, scene};

const WALL: DVec3 = dvec3(0.8, 0.6, 0.4);

fn lab() -> Lab {
    Lab::new(Camera::front(3.0))
}

/// An unlit wall that fills the view, behind the origin.
fn with_wall() -> Gltf {
    let mut gltf = Gltf::default();
    gltf.show_square(Gltf::unlit(WALL.extend(1.0).into()), json!({"translation": [0, 0, -2], "scale": [9, 9, 9]}));
    gltf
}

#[test]
fn each_alpha_mode_treats_alpha_as_specified() {
    let (lab, color) = (&mut lab(), dvec3(0.1, 0.9, 0.2));
    type Coverage = fn(f64) -> f64;
    let coverages: [(_, Coverage); 3] =
        [("OPAQUE", |_| 1.0), ("MASK", |alpha| (alpha >= 0.3).into()), ("BLEND", |alpha| alpha)];
    for (mode, coverage) in coverages {
        let mut gltf = with_wall();
        let bands = gltf.texture(4, json!({"magFilter": 9728}), |x, _| [255, 255, 255, 85 * x as u8]);
        let mut material = Gltf::unlit(color.extend(0.8).into());
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": bands});
        (material["alphaMode"], material["alphaCutoff"]) = (mode.into(), 0.3.into());
        gltf.show_square(material, json!({}));
        lab.render(&mut gltf.open()).assert_matches(Tolerance::HALF_FLOAT, |pixel| {
            let band = 4.0 * Gltf::square_uv_at(&lab.camera, pixel)?.x;
            ((band.fract() - 0.5).abs() < 0.48).then(|| WALL.lerp(color, coverage(0.8 * band.floor() / 3.0)))
        });
    }
}

/// A pane at the origin, 1 m before an unlit wall that is 40 m wide.
fn through_glass(lab: &mut Lab, material: &str, scale: f64, wall_center: f64) -> Image {
    lab.render(&mut scene(&format!(
        r#"materials: {{"wall": (unlit: true, color: (0.8, 0.6, 0.4)), "glass": ({material})}}, entities: [
            (position: ({wall_center}, 0, -1), rotation: (90, 0, 0), shape: Plane(size: (40, 40)), material: "wall"),
            (rotation: (90, 0, 0), scale: {scale}, shape: Plane(size: (40, 40)), material: "glass"),
        ]"#
    )))
}

#[test]
fn thin_glass_passes_what_it_does_not_reflect_tinted_by_its_colour() {
    let (lab, tint) = (&mut lab(), dvec3(0.5, 1.0, 0.75));
    for (fields, share) in [("transmission: 1", 1.0), ("transmission: 0.4", 0.4), ("transmission: 1, metallic: 1", 0.0)]
    {
        let image = through_glass(lab, &format!("color: (0.5, 1, 0.75), roughness: 0, {fields}"), 1.0, 0.0);
        image.assert_matches(Tolerance::relative(0.005), |pixel| {
            Some(WALL * tint * share * (1.0 - schlick(0.04, -lab.camera.ray(pixel).z)))
        });
    }
}

#[test]
fn a_volume_absorbs_by_beers_law_over_its_scaled_thickness() {
    let material = "transmission: 1, roughness: 0, specular: 0, thickness: 0.3, attenuation: ((0.5, 0.25, 1), 0.4)";
    let lab = &mut lab();
    for scale in [1.0, 2.5] {
        let expected = WALL * dvec3(0.5, 0.25, 1.0).powf(0.3 * scale / 0.4);
        through_glass(lab, material, scale, 0.0).assert_matches(Tolerance::relative(0.005), |_| Some(expected));
    }
}

#[test]
fn a_volume_bends_rays_by_snells_law() {
    let lab = &mut Lab::new(Camera::front(3.0).sized(320, 9));
    lab.camera.fov_degrees = 1.0;
    for ior in [1.0, 1.5, 2.4] {
        // The wall touches the back of the glass, and ends at x = 0.5.
        let material = format!("transmission: 1, roughness: 0, specular: 0, thickness: 1, ior: {ior}");
        let edge = through_glass(lab, &material, 1.0, -19.5).sum().x / WALL.x / 9.0;
        // At small angles the glass looks 1 / ior as thick as it is.
        assert_near(edge, lab.camera.project(dvec3(0.5, 0.0, -1.0 / ior)).x, 1.0);
    }
}

#[test]
fn rough_glass_blurs_what_is_behind_it() {
    let lab = &mut lab();
    let [sharp, frosted, rough] = [0.0, 0.3, 0.6].map(|roughness| {
        let image = through_glass(lab, &format!("transmission: 1, specular: 0, roughness: {roughness}"), 1.0, -20.0);
        assert_near(image.mean().x, WALL.x / 2.0, 0.01);
        image.pixels().filter(|(_, color)| (0.05..0.95).contains(&(color.x / WALL.x))).count()
    });
    assert!(sharp == 0 && frosted > 0 && rough > 2 * frosted, "{sharp}, {frosted}, {rough}");
}
