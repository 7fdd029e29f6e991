//! Rectangles, discs and spheres, against sums over small patches of them. `check lights.area` has matte floors.

use std::f64::consts::PI;

use glam::{DVec3, UVec2, dvec3};

use crate::support::area::{AreaLight, Shape};
use crate::support::brdf::Material;
use crate::support::{Camera, Image, Lab, Solids, Tolerance, With, scene_with};

const SHAPES: [Shape; 3] = [Shape::Rectangle(1.6, 0.8), Shape::Disc(0.6), Shape::Sphere(0.5)];
const FLOOR: &str = r#"(shape: Plane(size: (90, 90)), material: "it")"#;

fn light(shape: Shape) -> AreaLight {
    AreaLight { shape, position: dvec3(0.0, 2.0, -2.0), target: DVec3::ZERO, candela: 8.0 }
}

/// It sees the light's mirror image in the middle.
fn camera() -> Camera {
    Camera::new([0.0, 3.0, 3.0], DVec3::ZERO).sized(64, 36)
}

/// Over the pixels that have an answer, as a share of their light.
fn mean_error(image: &Image, expected: &[(UVec2, f64)]) -> f64 {
    assert!(expected.len() > 100);
    let error: f64 = expected.iter().map(|&(pixel, value)| (image.at(pixel).x - value).abs()).sum();
    let share = error / expected.iter().map(|(_, value)| value).sum::<f64>();
    println!("the mean error is {share:.4}");
    share
}

fn some_pixels(camera: &Camera, value: impl Fn(UVec2) -> Option<f64>) -> Vec<(UVec2, f64)> {
    let chosen = crate::support::pixels(camera.size).filter(|pixel| (pixel.x + 2 * pixel.y) % 5 == 0);
    chosen.filter_map(|pixel| Some((pixel, value(pixel)?))).collect()
}

#[test]
fn highlights_are_the_brdf_summed_over_the_light_in_raster_and_in_paths() {
    let (lab, camera) = (&mut Lab::new(camera()), camera());
    for (shape, roughness) in SHAPES.into_iter().zip([0.4, 0.8, 0.6]) {
        let (light, metal) =
            (light(shape), Material { color: DVec3::ONE, metallic: 1.0, roughness, ..Material::default() });
        let expected = some_pixels(&camera, |pixel| {
            let point = camera.on_plane(pixel, DVec3::Y)?;
            let reflected =
                |(offset, lux): (DVec3, f64)| lux * metal.radiance(DVec3::Y, offset.normalize(), -camera.ray(pixel)).x;
            Some(light.patches(point, 12).map(reflected).sum())
        });
        let mut scene = scene_with(&metal.fields(), &format!("{FLOOR}, {}", light.entity("visible: false")));
        assert!(mean_error(&lab.render(&mut scene), &expected) < 0.1, "{shape:?}");
        let traced = lab.render(scene.with("renderer", "path").with("path.samples", 64));
        assert!(mean_error(&traced, &expected) < 0.04, "{shape:?}");
    }
}

#[test]
fn the_camera_and_a_mirror_show_each_shape_with_its_radiance() {
    let camera = Camera::new([0.0, 1.0, 3.0], [0.0, 0.0, -2.0]).sized(120, 120);
    let lab = &mut Lab::new(camera);
    for shape in SHAPES {
        let light = AreaLight { position: dvec3(0.0, 1.0, -2.0), target: dvec3(0.0, 1.0, 0.0), ..light(shape) };
        // How far out on it a ray passes, where 1 is its outline.
        let reach = |origin: DVec3, ray: DVec3| {
            let in_plane = origin + ray * (light.position.z - origin.z) / ray.z - light.position;
            match shape {
                Shape::Rectangle(width, height) => {
                    (2.0 * in_plane.x / width).abs().max((2.0 * in_plane.y / height).abs())
                }
                Shape::Disc(radius) => in_plane.length() / radius,
                Shape::Sphere(radius) => (light.position - origin).cross(ray).length() / radius,
            }
        };
        let area = match shape {
            Shape::Rectangle(width, height) => width * height,
            Shape::Disc(radius) | Shape::Sphere(radius) => PI * radius * radius,
        };
        let mut scene = scene_with("metallic: 1, roughness: 0", &format!("{FLOOR}, {}", light.entity("")));
        for renderer in ["raster", "path"] {
            let image = lab.render(scene.with("renderer", renderer).with("path.samples", 16));
            let radiance = light.candela / area;
            image.assert_matches(Tolerance::absolute(0.15 * radiance), |pixel| {
                let mirror = dvec3(1.0, -1.0, 1.0);
                let out =
                    reach(camera.eye, camera.ray(pixel)).min(reach(camera.eye * mirror, camera.ray(pixel) * mirror));
                ((out - 1.0).abs() > 0.15).then(|| DVec3::splat(radiance * f64::from(out < 1.0)))
            });
        }
    }
}

#[test]
fn penumbras_follow_the_lights_shape() {
    let slab = Solids::default().cuboid([0.0, 0.7, -0.7], [1.2, 0.04, 0.9], 20.0);
    let camera = camera().sized(96, 54);
    let lab = &mut Lab::new(camera);
    for shape in SHAPES {
        let light = light(shape);
        let expected = some_pixels(&camera, |pixel| {
            let point = slab.floor_at(&camera, pixel)?;
            let shadowed = light.on_floor(point, 16, |offset| {
                slab.is_clear(point + DVec3::Y * 1e-4, offset.normalize(), offset.length())
            });
            (shadowed < 0.99 * light.on_floor(point, 16, |_| true)).then_some(shadowed)
        });
        let entities = format!("{FLOOR}, {}, {}", light.entity("visible: false"), slab.entities(""));
        let mut scene = scene_with("specular: 0", &entities);
        let [hard, maps, rays] = ["hard", "pcf", "rays"].map(|technique| {
            mean_error(&lab.render(scene.with("shadows.technique", technique).with("shadows.size", 512)), &expected)
        });
        assert!(hard > 0.2 && maps < 0.1 && rays < 0.07, "{shape:?}");
    }
}
