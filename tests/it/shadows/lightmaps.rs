//! Baked soft shadows, against rays to many points of the light's disc.

use ashlight::Scene;
use glam::{DQuat, DVec3, UVec2, dvec3};
use serde_json::json;

use super::{FLOOR, LAMPS, yard_camera};
use crate::support::{Gltf, Image, Lab, Lamp, Mask, Solids, Tolerance, With, pixels, scene};

const CASTER: DVec3 = dvec3(0.0, 1.3, 0.0);
/// Of a spot or point light in metres, and of the sun in degrees.
const RADII: [f64; 2] = [0.6, 8.0];
const RECEIVER: &str = "(shape: Plane(size: (8, 8)), casts_shadow: false, lightmap: 192)";

fn slab() -> Solids {
    Solids::default().cuboid(CASTER, [1.5, 0.1, 1.2], 20.0)
}

fn lab() -> Lab {
    Lab::new(yard_camera().sized(160, 90))
}

fn radius(lamp: Lamp) -> f64 {
    RADII[usize::from(matches!(lamp, Lamp::Sun(_)))]
}

/// The lamp circles the origin, and passes a key each second.
fn baked(lamp: Lamp, keys: u32, entities: &str) -> Scene {
    let light = lamp.entity(&format!("baked: (radius: {}, keys: {keys}, period: {keys})", radius(lamp)));
    let orbit = format!("(motion: [Orbit(period: {keys})], children: [{light}])");
    let mut scene = scene(&format!("entities: [{orbit}, {entities}]"));
    scene.with("view", "shadow").with("shadows.technique", "pcf").with("shadows.size", 512);
    scene
}

/// Evenly over the disc, which lies across the light's axis. A point light's faces the caster.
fn points_of(lamp: Lamp) -> Vec<Lamp> {
    let center = lamp.position();
    let axis = if matches!(lamp, Lamp::Point(_)) { center - CASTER } else { center };
    let (a, b) = axis.normalize().any_orthonormal_pair();
    let grid = pixels(UVec2::splat(24)).map(|step| (step.as_dvec2() + 0.5) / 12.0 - 1.0);
    let place = |offset: DVec3| match lamp {
        Lamp::Sun(_) => Lamp::Sun(DQuat::from_scaled_axis(offset.map(f64::to_radians)) * center),
        _ => Lamp::Point(center + offset),
    };
    grid.filter(|at| at.length() < 1.0).map(|at| place((a * at.x + b * at.y) * radius(lamp))).collect()
}

#[track_caller]
fn assert_soft_shadow(lab: &Lab, image: &Image, lamp: Lamp) {
    let (points, slab, mut in_penumbra) = (points_of(lamp), slab(), 0);
    // An edge cuts about 6 of the 32 baked points' cells, and may be wrong by 3 of them.
    image.assert_matches(Tolerance::absolute(0.1), |pixel| {
        let point = slab.floor_at(&lab.camera, pixel).filter(|point| point.length() < 3.0)?;
        let open = points.iter().filter(|it| it.reaches(&slab, point, DVec3::Y) == Some(true)).count();
        let share = open as f64 / points.len() as f64;
        in_penumbra += usize::from((0.2..0.8).contains(&share));
        Some(DVec3::splat(share))
    });
    assert!(in_penumbra > 50, "a hard shadow would nearly pass");
}

#[test]
fn a_key_matches_the_visible_share_of_each_kind_of_light() {
    let lab = &mut lab();
    for lamp in LAMPS {
        let image = lab.render(&mut baked(lamp, 1, &format!("{RECEIVER}, {}", slab().entities(""))));
        assert_soft_shadow(lab, &image, lamp);
    }
}

#[test]
fn keys_follow_the_light_and_halfway_is_the_mean_of_two() {
    let (lab, mut scene) = (&mut lab(), baked(LAMPS[1], 2, &format!("{RECEIVER}, {}", slab().entities(""))));
    let first = lab.render(&mut scene);
    lab.renderer.reset_timings().unwrap();
    let [leaving, second, returning] = [0.5, 1.0, 1.5].map(|time| lab.render_at(&mut scene, time));
    assert!(!lab.has_run("lightmap.bake"));
    assert_soft_shadow(lab, &second, Lamp::Spot(LAMPS[1].position() * dvec3(-1.0, 1.0, -1.0)));
    for halfway in [leaving, returning] {
        // All three pictures have been through 8 bits.
        halfway.assert_matches(Tolerance::absolute(1.5 / 255.0), |pixel| {
            slab().floor_at(&lab.camera, pixel).map(|_| first.at(pixel).midpoint(second.at(pixel)))
        });
    }
}

#[test]
fn a_model_receives_only_through_a_second_uv_set() {
    let (lab, mut gltf) = (&mut lab(), Gltf::default());
    gltf.show_square(json!({}), json!({}));
    let without = gltf.save();
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = gltf.floats(&Gltf::square_uvs()).into();
    let [received, plain] = [gltf.save(), without].map(|file| {
        let fields = "rotation: (-90, 0, 0), scale: 4, casts_shadow: false, lightmap: 192";
        let entities = format!("(model: File({:?}), {fields}), {}", file.path(), slab().entities(""));
        lab.render(&mut baked(LAMPS[0], 1, &entities))
    });
    assert_soft_shadow(lab, &received, LAMPS[0]);
    plain.assert_matches(Tolerance::EXACT, |pixel| {
        slab().floor_at(&lab.camera, pixel).filter(|point| point.length() < 3.0).map(|_| DVec3::ONE)
    });
}

#[test]
fn a_deformed_mesh_receives_no_lightmap() {
    let (lab, calm) = (&mut lab(), "deform: Waves(amplitude: 0, wavelength: 1), lightmap");
    let entities = format!("{}, {}", RECEIVER.replace("lightmap", calm), slab().entities(""));
    lab.render(&mut baked(LAMPS[0], 1, &entities)).assert_matches(Tolerance::EXACT, |pixel| {
        slab().floor_at(&lab.camera, pixel).filter(|point| point.length() < 3.0).map(|_| DVec3::ONE)
    });
}

#[test]
fn what_moves_casts_an_ordinary_shadow_from_a_baked_light() {
    let (lab, moving) = (&mut lab(), slab().entities("motion: [Sway(offset: (1, 0, 0), period: 4)]"));
    let image = lab.render(&mut baked(LAMPS[0], 1, &format!("{FLOOR}, {moving}")));
    Mask::on_floor(&slab(), &lab.camera, LAMPS[0], 2).assert_shown_by(&image);
}
