//! The built-in map.

use super::*;
use crate::support::{With, scene};

/// In every room, facing every way.
fn viewpoints() -> impl Iterator<Item = String> {
    let eyes = ["-300,-200,50", "200,250,50", "-340,420,50", "700,-20,82", "990,560,-46", "700,570,-78"];
    eyes.into_iter().flat_map(|eye| [20, 110, 200, 290].map(|yaw| format!("{eye},{yaw}")))
}

#[test]
fn the_picture_is_the_same_without_visibility_sets_and_has_no_cracks() {
    let (lab, scene) = (&mut Lab::new(Camera::front(1.0)), &mut scene("entities: [(map: Cloister)]"));
    let (mut with_sets, mut without) = (0, 0);
    for eye in viewpoints() {
        let picture = lab.render_own_view(scene.with("quake3.eye", &eye).with("quake3.visibility", true), 1.0);
        with_sets += lab.stats().triangles;
        picture.assert_same(&lab.render_own_view(scene.with("quake3.visibility", false), 1.0), Tolerance::EXACT);
        without += lab.stats().triangles;
        assert_eq!(picture.lit().count(), 160 * 90, "from {eye}, the black behind the map shows");
    }
    assert!(with_sets < without * 9 / 10, "the sets leave {with_sets} of {without} triangles");
    assert!(lab.has_run("map") && !lab.has_run("gbuffer") && !lab.has_run("lighting"));
}
