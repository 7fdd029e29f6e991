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
fn a_fifth_casting_light_gets_one_warning() {
    let folder = Folder::new();
    for (count, expected) in [(4, 0), (5, 1)] {
        let lights = vec![LAMPS[1].entity(""); count].join(", ");
        folder.write("lit.ron", &format!("Scene(version: 1, entities: [{lights}, {}])", yard().entities("")));
        let args = "lit.ron --validate --size 32x18 --set environment=none --set shadows.size=64 --output lit.png";
        let output = folder.command(ASHLIGHT, args).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{log}");
        assert_eq!(log.matches("lights ask for shadows; the limit is 4").count(), expected, "{log}");
    }
}
