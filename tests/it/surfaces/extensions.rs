//! Anisotropy, iridescence, dispersion and diffuse transmission, against their formulas. `ashlight check` samples them.

use std::f64::consts::{PI, TAU};

use ashlight::Scene;
use glam::{DMat3, DVec2, DVec3, UVec2, dvec3};
use serde_json::{Value, json};

use crate::support::{Camera, Gltf, Lab, Panorama, Tolerance, With, assert_near, moments, pixels, scene};

const RENDERERS: [&str; 2] = ["raster", "path"];

/// It faces +Z, under a sun of 1 lux.
fn square(extension: &str, fields: Value, pbr: Value, to_sun: DVec3) -> Scene {
    let mut gltf = Gltf::default();
    let material = json!({"pbrMetallicRoughness": pbr, "extensions": {format!("KHR_materials_{extension}"): fields}});
    gltf.show_square(material, json!({}));
    gltf.sun(to_sun, 1.0);
    let mut scene = gltf.open();
    scene.with("path.samples", 8);
    scene
}

/// Of white microfacets, in one bounce and times the cosine. X lies along the rougher direction.
fn stretched_lobe(alphas: DVec2, l: DVec3, v: DVec3) -> f64 {
    let h = (l + v).normalize();
    let lambda = |w: DVec3| ((1.0 + (w.truncate() * alphas).length_squared() / (w.z * w.z)).sqrt() - 1.0) / 2.0;
    let slopes = (h.truncate() / alphas / h.z).length_squared();
    let distribution = 1.0 / (PI * alphas.element_product() * h.z.powi(4) * (1.0 + slopes).powi(2));
    distribution / (1.0 + lambda(l) + lambda(v)) / (4.0 * v.z)
}

#[test]
fn anisotropy_stretches_the_highlight_along_its_rotation_and_loses_no_light() {
    let (roughness, strength, rotation, to_sun) = (0.45f64, 0.7f64, 0.5, dvec3(0.2, 0.1, 1.0).normalize());
    let alphas = DVec2::new(roughness.powi(2) + (1.0 - roughness.powi(2)) * strength.powi(2), roughness.powi(2));
    let fields = json!({"anisotropyStrength": strength, "anisotropyRotation": rotation});
    let scene = &mut square("anisotropy", fields, json!({"roughnessFactor": roughness}), to_sun);
    let (lab, to_grain) = (&mut Lab::new(Camera::front(2.0).sized(40, 40)), DMat3::from_rotation_z(-rotation));
    let albedo = |v: DVec3| {
        let direction = |at: DVec2| (DVec2::from_angle(TAU * at.x) * (1.0 - at.y * at.y).sqrt()).extend(at.y);
        let cells = pixels(UVec2::splat(48)).map(|cell| direction((cell.as_dvec2() + 0.5) / 48.0));
        cells.map(|l| stretched_lobe(alphas, l, v)).sum::<f64>() * TAU / 48.0 / 48.0
    };
    for renderer in RENDERERS {
        let camera = lab.camera;
        lab.render(scene.with("renderer", renderer)).assert_matches(Tolerance::relative(0.04), |pixel| {
            let v = to_grain * -camera.ray(pixel);
            Some(DVec3::splat(stretched_lobe(alphas, to_grain * to_sun, v) / albedo(v)))
        });
    }
}

/// Airy's formula for each wavelength, seen straight on, through Wyman, Sloan and Shirley's fit of the eye (2013).
fn film_color(film: f64, nanometres: f64, base: f64) -> DVec3 {
    let (top, bottom) = ((1.0 - film) / (1.0 + film), (film - base) / (film + base));
    let (mut xyz, mut white) = (DVec3::ZERO, DVec3::ZERO);
    for wavelength in (380..780).map(f64::from) {
        let bell = |mean: f64, below: f64, above: f64| {
            (-0.5 * ((wavelength - mean) / if wavelength < mean { below } else { above }).powi(2)).exp()
        };
        let eye = dvec3(
            1.056 * bell(599.8, 37.9, 31.0) + 0.362 * bell(442.0, 16.0, 26.7) - 0.065 * bell(501.1, 20.4, 26.2),
            0.821 * bell(568.8, 46.9, 40.5) + 0.286 * bell(530.9, 16.3, 31.1),
            1.217 * bell(437.0, 11.8, 36.0) + 0.681 * bell(459.0, 26.0, 13.8),
        );
        let crossed = 2.0 * top * bottom * (2.0 * TAU * film * nanometres / wavelength).cos();
        xyz += eye * (top * top + bottom * bottom + crossed) / (1.0 + (top * bottom).powi(2) + crossed);
        white += eye;
    }
    let rgb = DMat3::from_cols_array(&[3.2405, -0.9693, 0.0556, -1.5371, 1.876, -0.204, -0.4985, 0.0416, 1.0572]);
    (rgb * xyz / (rgb * white)).max(DVec3::ZERO)
}

#[test]
fn a_film_reflects_the_colour_of_its_interference() {
    let lab = &mut Lab::new(Camera { fov_degrees: 1.0, ..Camera::front(3.0).sized(8, 8) });
    let pbr = json!({"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.4});
    for (ior, nanometres, renderer) in [(2.0, 180.0, "raster"), (2.0, 270.0, "path"), (1.2, 300.0, "raster")] {
        let fields = json!({"iridescenceFactor": 1, "iridescenceIor": ior, "iridescenceThicknessMaximum": nanometres});
        let seen = lab.render(square("iridescence", fields, pbr.clone(), DVec3::Z).with("renderer", renderer)).mean();
        // Straight on, the lobe is 1 / (4 pi alpha^2).
        let (found, expected) = (seen * 4.0 * PI * 0.4f64.powi(4), film_color(ior, nanometres, 1.5));
        // The extension's sum has two terms, and its white is that of equal energy.
        assert!(found.abs_diff_eq(expected, 0.2 * expected.max_element()), "{found} is not {expected}");
    }
}

#[test]
fn diffuse_transmission_moves_its_share_of_the_light_to_the_far_side() {
    let lab = &mut Lab::new(Camera::front(2.0).sized(8, 8));
    let (front, back, share) = (dvec3(0.8, 0.6, 0.4), dvec3(0.2, 0.9, 0.5), 0.7);
    let fields = json!({"diffuseTransmissionFactor": share, "diffuseTransmissionColorFactor": back});
    let pbr = json!({"baseColorFactor": front.extend(1.0), "metallicFactor": 0});
    for (z, albedo) in [(0.8, front * (1.0 - share)), (-0.8, back * share)] {
        let scene = &mut square("diffuse_transmission", fields.clone(), pbr.clone(), dvec3(0.6, 0.0, z));
        scene.set_material("material 0", "specular", "0").unwrap();
        for (renderer, shadows) in [("raster", "pcf"), ("raster", "rays"), ("path", "off")] {
            let image = lab.render(scene.with("renderer", renderer).with("shadows.technique", shadows));
            image.assert_matches(Tolerance::relative(0.01), |_| Some(albedo * 0.8 / PI));
        }
    }
}

#[test]
fn white_brushed_metal_and_white_paper_vanish_in_a_furnace() {
    let furnace = Panorama::new(|_| DVec3::ONE);
    let scene = &mut scene(
        r#"materials: {
            "brushed": (metallic: 1, roughness: 0.3, anisotropy: 0.9),
            "paper": (diffuse_transmission: 0.5, roughness: 0.6),
        }, entities: [
            (shape: Sphere(radius: 0.6), material: "brushed", position: (-0.7, 0, 0)),
            (shape: Disc(radius: 0.6), material: "paper", position: (0.7, 0, 0), rotation: (70, 0, 0)),
        ]"#,
    );
    scene.with("environment", &furnace).with("path.bounces", 32).with("path.samples", 64);
    let lab = &mut Lab::new(Camera::front(2.2).sized(32, 16));
    for renderer in RENDERERS {
        assert_near(lab.render(scene.with("renderer", renderer)).mean().x, 1.0, 0.01);
    }
}

/// A glowing bar is seen through a slanted slab, which shifts each colour by its own index.
#[test]
fn dispersion_parts_the_colours_by_the_abbe_number() {
    let (ior, dispersion, angle) = (1.5, 12.0, 50f64.to_radians());
    let scene = &mut scene(&format!(
        r#"materials: {{
            "flint": (transmission: 1, thickness: 1, roughness: 0, specular: 0, ior: {ior}, dispersion: {dispersion}),
            "bar": (unlit: true),
        }}, entities: [
            (shape: Box(size: (5, 1, 1)), material: "flint", rotation: (0, 50, 0)),
            (shape: Box(size: (0.1, 1, 0.01)), material: "bar", position: (0, 0, -3)),
        ]"#
    ));
    let lab = &mut Lab::new(Camera { fov_degrees: 1.0, ..Camera::front(20.0).sized(128, 32) });
    let mut parting = |scene: &mut Scene| {
        let image = lab.render(scene);
        let middle = |channel: usize| moments(&image.map(|_, color| DVec3::splat(color[channel]))).0.x;
        (middle(2) - middle(0)).abs() * 23.0 / lab.camera.focal_length()
    };
    let shift = |ior: f64| {
        let inside = (angle.sin() / ior).asin();
        (angle - inside).sin() / inside.cos()
    };
    let half_spread = (ior - 1.0) * dispersion / 40.0;
    let expected = shift(ior + half_spread) - shift(ior - half_spread);
    // The screen knows only the material's thickness, and not the longer way at a slant.
    assert_near(parting(scene) / expected, 1.0, 0.35);
    assert_near(parting(scene.with("transparency", "sorted")) / expected, 1.0, 0.35);
    scene.with("transparency", "exact").with("reflections", "rays").with("gi.samples", 1);
    assert_near(parting(scene) / expected, 1.0, 0.08);
    scene.with("renderer", "path").with("path.bounces", 2).with("path.samples", 12);
    assert_near(parting(scene) / expected, 1.0, 0.08);
}
