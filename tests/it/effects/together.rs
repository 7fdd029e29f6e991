//! All effects at once, and none.

use ashlight::Scene;
use glam::{DVec3, UVec2};

use super::{Card, cards, patchwork};
use crate::support::{Camera, Lab, With};

fn switch_on_blurs(scene: &mut Scene) -> &mut Scene {
    scene.with("exposure", "auto").with("exposure.dazzle", 1).with("bloom.mode", "physical").with("dof.enabled", true)
}

#[test]
fn they_all_work_at_once_at_any_size() {
    let extras = "(position: (0, 0, 1), arc: (), haze: (), light: Point(candela: 1))";
    let scene = &mut cards(&[Card::wall(-5.0, [0.5; 3]), Card::new(DVec3::ZERO, [1.0; 2], [3.0, 1.0, 0.2])], extras);
    switch_on_blurs(scene).with("bad_tv.strength", 0.3).with("shake.degrees", 2).with("tiles.size", 3);
    let lab = &mut Lab::new(Camera::front(3.0));
    for (width, height, supersample) in [(1, 1, 1), (2, 3, 3), (67, 1, 1), (1, 41, 2), (61, 35, 1)] {
        lab.camera = lab.camera.sized(width, height);
        for mode in ["physical", "omni"] {
            let image = lab.render(scene.with("bloom.mode", mode).with("supersample", supersample));
            assert!(image.size == UVec2::new(width, height) && image.mean().min_element() > 0.01);
        }
    }
    let passes = ["arcs", "shake", "dof.gather", "meter", "dazzle.down", "bloom.down", "bloom.blur", "develop"];
    passes.iter().for_each(|pass| assert!(lab.has_run(pass), "{pass}"));
}

#[test]
fn with_none_or_only_per_pixel_effects_one_pass_follows_the_lighting() {
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0)), &mut patchwork(""));
    let mut passes_of = |scene: &mut Scene| {
        // The first frame makes noise and tables.
        lab.render(scene);
        lab.renderer.reset_timings().unwrap();
        lab.renderer.render(scene, 0.0, [160, 90]).unwrap();
        lab.stats().passes.into_iter().map(|pass| pass.name).skip_while(|name| name != "lighting").collect::<Vec<_>>()
    };
    assert_eq!(passes_of(scene), ["lighting", "develop"]);
    scene.with("tonemap", "agx").with("exposure", 2).with("bad_tv.strength", 1).with("tiles.size", 9);
    assert_eq!(passes_of(scene), ["lighting", "develop"]);
}
