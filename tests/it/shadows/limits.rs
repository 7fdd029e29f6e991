//! What cannot be done as asked gets a message with the limit.

use super::{LAMPS, shadow_view, yard, yard_camera};
use crate::process::{ASHLIGHT, Folder};
use crate::support::{Lab, With};

#[test]
fn a_map_larger_than_the_device_allows_is_refused() {
    let (lab, mut scene) = (&mut Lab::new(yard_camera()), shadow_view(LAMPS[0], &yard().entities("")));
    for technique in ["pcf", "virtual"] {
        scene.with("shadows.technique", technique).with("shadows.size", 32_768);
        let message = lab.renderer.render(&mut scene, 0.0, [32, 18]).unwrap_err().to_string();
        assert!(message.contains("32768") && message.contains("limit of"), "{message}");
        assert!(lab.render(scene.with("shadows.size", 64)).lit().count() > 1000, "the renderer does not recover");
    }
}

#[test]
fn lights_in_view_past_the_limit_get_one_warning() {
    let folder = Folder::new();
    for (rows, expected) in [(64, 0), (65, 1)] {
        let lights = format!(
            "(position: (0, 3, 0), rotation: (-90, 0, 0), copies: Grid(count: (64, 1, {rows}), step: (0.05, 0, 0.05)),
            light: Spot(candela: 0.01, cone: (1, 2), range: 4, shadows: true))"
        );
        folder.write("lit.ron", &format!("Scene(version: 1, entities: [{lights}, (shape: Plane(size: (9, 9)))])"));
        let args = "lit.ron --camera 0,9,9,0,0,0 --size 16x9 --set environment=none --set shadows.size=64 -o lit.png";
        let output = folder.command(ASHLIGHT, args).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{log}");
        assert_eq!(log.matches("over 4096 lights in view ask for shadows").count(), expected, "{log}");
    }
}
