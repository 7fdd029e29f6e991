//! Finds what a JSON pointer of KHR_animation_pointer names.

use std::collections::HashMap;
use std::ops::Range;

use super::hierarchy::Hierarchy;
use super::schema::{self, Document, Whole};
use super::{material, optics, texture};
use crate::asset::pointer::{MaterialPart, Target};
use crate::asset::{Map, PARAMETERS};

/// Under the last part of their pointers, which no two share.
const FACTORS: [(&str, &str); 25] = [
    ("baseColorFactor", "base_color"),
    ("metallicFactor", "metallic"),
    ("roughnessFactor", "roughness"),
    ("normalTexture/scale", "normal_scale"),
    ("occlusionTexture/strength", "occlusion_strength"),
    ("ior", "ior"),
    ("specularFactor", "specular"),
    ("specularColorFactor", "specular_color"),
    ("clearcoatFactor", "clearcoat"),
    ("clearcoatRoughnessFactor", "clearcoat_roughness"),
    ("clearcoatNormalTexture/scale", "clearcoat_normal_scale"),
    ("sheenColorFactor", "sheen_color"),
    ("sheenRoughnessFactor", "sheen_roughness"),
    ("transmissionFactor", "transmission"),
    ("thicknessFactor", "thickness"),
    ("attenuationColor", "attenuation_color"),
    ("dispersion", "dispersion"),
    ("anisotropyStrength", "anisotropy"),
    ("anisotropyRotation", "anisotropy_rotation"),
    ("iridescenceFactor", "iridescence"),
    ("iridescenceIor", "iridescence_ior"),
    ("iridescenceThicknessMaximum", "iridescence_thickness"),
    ("iridescenceThicknessMinimum", "iridescence_min_thickness"),
    ("diffuseTransmissionFactor", "diffuse_transmission"),
    ("diffuseTransmissionColorFactor", "diffuse_transmission_color"),
];

/// Some of the numbers of some targets. A light or a camera may hang on any number of nodes.
pub struct Aim {
    pub targets: Vec<Target>,
    pub rest: Vec<f32>,
    pub moved: Range<usize>,
}

pub struct Resolver<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy,
    /// The model's nodes, by the file's lights and cameras.
    lights: HashMap<usize, Vec<Target>>,
    lenses: HashMap<usize, Vec<Target>>,
}

/// The node and the `path` of an ordinary channel that does the same.
pub fn as_node_path(pointer: &str) -> Option<(Whole, &str)> {
    indexed(pointer, "/nodes/").filter(|(_, path)| !path.contains('/')).map(|(node, path)| (Whole(node), path))
}

fn indexed<'a>(pointer: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let (index, rest) = pointer.strip_prefix(list)?.split_once('/')?;
    Some((index.parse().ok()?, rest))
}

impl<'a> Resolver<'a> {
    pub fn new(document: &'a Document, hierarchy: &'a Hierarchy) -> Self {
        let (mut lights, mut lenses) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (place, entry) in hierarchy.entries.iter().enumerate().filter(|(_, entry)| entry.shown) {
            let node = &document.nodes[entry.source];
            node.extensions
                .punctual
                .light
                .iter()
                .for_each(|it| lights.entry(it.0).or_default().push(Target::Light(place)));
            node.camera.iter().for_each(|it| lenses.entry(it.0).or_default().push(Target::Lens(place)));
        }
        Self { document, hierarchy, lights, lenses }
    }

    /// `None` if it names nothing that can move.
    pub fn resolve(&self, pointer: &str) -> Option<Aim> {
        let users = |of: &HashMap<usize, Vec<Target>>, index| of.get(&index).cloned().unwrap_or_default();
        if let Some((index, path)) = indexed(pointer, "/materials/") {
            let (part, rest, moved) = in_material(self.document.materials.get(index)?, path)?;
            Some(Aim { targets: vec![Target::Material(index, part)], rest, moved })
        } else if let Some((index, path)) = indexed(pointer, "/extensions/KHR_lights_punctual/lights/") {
            let rest = optics::light_numbers(self.document.extensions.punctual.lights.get(index)?).into();
            let names = ["intensity", "range", "spot/innerConeAngle", "spot/outerConeAngle"];
            let moved = if path == "color" { 0..3 } else { one_of(&names, path, 3)? };
            Some(Aim { targets: users(&self.lights, index), rest, moved })
        } else if let Some((index, path)) = indexed(pointer, "/cameras/") {
            let (kind, path) = path.split_once('/')?;
            let is_perspective = kind == "perspective";
            let rest = optics::lens_numbers(self.document.cameras.get(index)?, is_perspective)?.into();
            let [size, width] = if is_perspective { ["yfov", "aspectRatio"] } else { ["ymag", "xmag"] };
            Some(Aim {
                targets: users(&self.lenses, index),
                rest,
                moved: one_of(&[size, "znear", "zfar", width], path, 0)?,
            })
        } else {
            let (node, _) =
                indexed(pointer, "/nodes/").filter(|it| it.1 == "extensions/KHR_node_visibility/visible")?;
            let rest = vec![f32::from(self.document.nodes.get(node)?.extensions.visibility.visible != Some(false))];
            Some(Aim {
                targets: vec![Target::Visibility(self.hierarchy.place_of(Whole(node)).ok()?)],
                rest,
                moved: 0..1,
            })
        }
    }
}

fn one_of(names: &[&str], name: &str, first: usize) -> Option<Range<usize>> {
    names.iter().position(|it| *it == name).map(|place| first + place..first + place + 1)
}

fn in_material(source: &schema::Material, path: &str) -> Option<(MaterialPart, Vec<f32>, Range<usize>)> {
    let own = path.strip_prefix("extensions/").and_then(|it| it.split_once('/')).map(|(_, own)| own);
    let path = own.or(path.strip_prefix("pbrMetallicRoughness/")).unwrap_or(path);
    if let Some((name, member)) = path.split_once("/extensions/KHR_texture_transform/") {
        let (map, info) = material::maps(source).find(|(map, _)| is_called(*map, name))?;
        let moved = [("offset", 0..2), ("rotation", 2..3), ("scale", 3..5)].into_iter().find(|it| it.0 == member)?.1;
        return Some((MaterialPart::UvTransform(map), texture::uv_numbers(info).into(), moved));
    }
    let strength = source.extensions.emission.emissive_strength.unwrap_or(1.0);
    let emission = || [&source.emissive_factor[..], &[strength]].concat();
    Some(match path {
        "emissiveFactor" => (MaterialPart::Emission, emission(), 0..3),
        "emissiveStrength" => (MaterialPart::Emission, emission(), 3..4),
        "alphaCutoff" => (MaterialPart::AlphaCutoff, vec![source.alpha_cutoff.unwrap_or(0.5)], 0..1),
        "attenuationDistance" => (
            MaterialPart::AttenuationDistance,
            vec![source.extensions.volume.attenuation_distance.unwrap_or(0.0)],
            0..1,
        ),
        _ => {
            let (_, name) = FACTORS.iter().find(|(own, _)| *own == path)?;
            let index = PARAMETERS.iter().position(|it| it.name == *name).expect("a parameter");
            let rest = (PARAMETERS[index].channels)(&material::factors(source, String::new())).to_vec();
            (MaterialPart::Parameter(index), rest.clone(), 0..rest.len())
        }
    })
}

/// glTF has `baseColorTexture` for `Map::BaseColor`, and so on.
fn is_called(map: Map, name: &str) -> bool {
    format!("{map:?}Texture").eq_ignore_ascii_case(name)
}
