//! The channels and the header that `--layers` adds to an OpenEXR file. `docs/output.md` describes them.

use exr::prelude::{AnyChannel, AttributeValue, FlatSamples, LayerAttributes, Text};
use glam::{DMat4, DVec2, DVec3, DVec4};
use serde_json::json;

use crate::asset::Lens;
use crate::render::{Layers, Surface};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Layer {
    #[value(alias = "depth.Z")]
    Depth,
    #[value(alias = "normals")]
    Normal,
    Albedo,
    Motion,
    #[value(alias = "object.id")]
    Object,
    #[value(alias = "material.id")]
    Material,
    All,
}

pub fn channels(layers: &Layers, wanted: &[Layer]) -> Vec<AnyChannel<FlatSamples>> {
    let floats = |names: &[&str], read: fn(&Surface) -> &[f32]| {
        let samples = |place: usize| FlatSamples::F32(layers.pixels.iter().map(|it| read(it)[place]).collect());
        Vec::from_iter(names.iter().enumerate().map(|(place, &name)| AnyChannel::new(name, samples(place))))
    };
    let numbers = |name, read: fn(&Surface) -> u32| {
        vec![AnyChannel::new(name, FlatSamples::U32(layers.pixels.iter().map(read).collect()))]
    };
    let of_layer = |layer: &Layer| match layer {
        Layer::Depth => floats(&["depth.Z"], |it| std::slice::from_ref(&it.depth)),
        Layer::Normal => floats(&["normal.X", "normal.Y", "normal.Z"], |it| &it.normal),
        Layer::Albedo => floats(&["albedo.R", "albedo.G", "albedo.B"], |it| &it.albedo),
        Layer::Motion => floats(&["motion.X", "motion.Y"], |it| &it.motion),
        Layer::Object => numbers("object.id", |it| it.object),
        Layer::Material => numbers("material.id", |it| it.material),
        Layer::All => Vec::new(),
    };
    let all = <Layer as clap::ValueEnum>::value_variants().iter();
    all.filter(|layer| wanted.contains(layer) || wanted.contains(&Layer::All)).flat_map(of_layer).collect()
}

pub fn describe(layers: &Layers, attributes: &mut LayerAttributes) {
    let (size, is_perspective) = (layers.size.as_dvec2(), matches!(layers.camera.lens, Lens::Perspective { .. }));
    let half_extent = layers.camera.half_extent(1.0, (size.x / size.y) as f32).as_dvec2();
    let (focal, world_from_camera) = (size / (2.0 * half_extent), layers.world_from_camera());

    // OpenEXR's camera has Y up, and its picture runs from 0 to 1. Its matrices take rows, so they are ours transposed.
    let (camera_from_world, scale) = (world_from_camera.inverse(), focal / size);
    let middle = DVec4::new(0.5, 0.5, 0.0, 1.0);
    let [z_axis, w_axis] = if is_perspective { [middle + DVec4::Z, DVec4::NEG_Z] } else { [DVec4::Z, middle] };
    let projection = DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * scale.y, z_axis, w_axis);
    let y_up = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0));
    attributes.world_to_camera = Some((y_up * camera_from_world).as_mat4().to_cols_array());
    attributes.world_to_normalized_device = Some((projection * camera_from_world).as_mat4().to_cols_array());

    let numbered = |names: &[String]| {
        serde_json::Map::from_iter(names.iter().zip(1u32..).map(|(name, number)| (number.to_string(), json!(name))))
    };
    let DVec2 { x: column, y: row } = size / 2.0;
    let description = json!({
        "version": 1,
        "projection": if is_perspective { "perspective" } else { "orthographic" },
        "intrinsics": [[focal.x, 0.0, column], [0.0, focal.y, row], [0.0, 0.0, 1.0]],
        "world_from_camera": world_from_camera.transpose().to_cols_array_2d(),
        "objects": numbered(&layers.names.objects),
        "materials": numbered(&layers.names.materials),
    });
    // One attribute for all, since several would be written in any order.
    let text = Text::from_slice_unchecked(description.to_string().as_bytes());
    attributes.other.insert("ashlight".into(), AttributeValue::Text(text));
}
