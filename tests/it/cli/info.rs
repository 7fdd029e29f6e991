//! `ashlight info`.

use serde_json::{Value, json};

use crate::choices::configurable;
use crate::process::{ASHLIGHT, Folder, succeed};
use crate::support::Gltf;

#[test]
fn info_lists_what_a_file_holds_without_vulkan_and_without_decoding_images() {
    let mut gltf: Gltf = configurable();
    gltf.json["nodes"][0]["translation"] = json!([5, 0, 0]);
    gltf.clip((0, "scale"), "LINEAR", &[0.0, 1.5], &[[3.0; 3]; 2]);
    gltf.json["animations"][0]["name"] = "Grow".into();
    let texture = gltf.texture(1, json!({}), |_, _| [0; 4]);
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": texture});
    gltf.json["extensionsUsed"] = json!(["KHR_materials_variants", "KHR_xmp_json_ld"]);
    gltf.json["extensions"]["KHR_xmp_json_ld"] = json!({"packets": [{
        "@context": {"dc": "http://purl.org/dc/elements/1.1/"},
        "dc:creator": {"@list": ["One studio", "Another"]},
        "dc:rights": {"@type": "rdf:Alt", "rdf:_1": {"@language": "en", "@value": "CC0"}},
    }]});
    let folder = Folder::new();
    folder.write("it.gltf", &gltf.text());
    folder.run("pack it.gltf --output it.ashpack");
    gltf.json["images"][0]["uri"] = "data:image/png;base64,AAAA".into();
    folder.write("it.gltf", &gltf.text());

    for name in ["it.gltf", "it.ashpack"] {
        let mut command = folder.command(ASHLIGHT, &format!("info {name} --json"));
        let text = succeed(command.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none"));
        let expected = json!({
            "bounds": [[4.0, -1.0, 0.0], [6.0, 1.0, 0.0]], "triangles": 2, "lines": 0, "points": 0,
            "scenes": ["Day", "Night"], "cameras": ["Front", "Away"], "lights": [], "clips": ["Grow"], "clip_seconds": [1.5],
            "variants": ["Plain", "Lime"], "materials": ["material 0", "material 1", "material 2"],
            "extensions": ["KHR_materials_variants", "KHR_xmp_json_ld"],
            "credits": [{"property": "creator", "text": "One studio; Another"}, {"property": "rights", "text": "CC0"}],
        });
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), expected);
    }
    assert!(folder.run("info it.gltf").contains("creator: One studio; Another"));
    assert!(folder.json("info still.ron --json")["triangles"].as_u64().unwrap() > 0);
    folder.refuses("info missing.glb", 1, &["missing.glb"]);
}
