//! Turns assets into a table and arrays.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Affine2, Affine3A, Quat, Vec2, Vec3};

use super::container::Writer;
use super::levels;
use super::table::{self, Alpha, Array, Factors, Sampler, Table, Texels};
use super::{Archive, Files, Named};
use crate::asset::import::cause::Result;
use crate::asset::pointer::{MaterialPart, Target};
use crate::asset::{
    AlphaMode, Alternative, Clip, Curve, ImageData, Map, Material, Mesh, Model, Node, PARAMETERS, Pixels, Primitive,
    Sampling, Skin, Texture,
};

pub fn archive(Archive { main, files }: &Archive) -> Result<Vec<u8>> {
    let Files { models, images, environments, texts } = files;
    let mut writer = Writer::default();
    let table = Table {
        main: main.clone(),
        texts: each(texts, |text| writer.array(text.as_bytes())),
        models: each(models, |it| model(&mut writer, it)),
        images: each(images, |it| image(&mut writer, it)),
        environments: each(environments, |it| table::Environment {
            size: it.size.into(),
            radiance: writer.array(&it.pixels),
        }),
    };
    writer.finish(&table)
}

fn each<'a, T, Entry>(files: &'a Named<T>, mut write: impl FnMut(&'a T) -> Entry) -> BTreeMap<String, Entry> {
    files.iter().map(|(name, file)| (name.clone(), write(file))).collect()
}

/// Numbers what is shared through an `Arc`, so that it is written once, and shared again when it is read.
struct Shared<'a, T> {
    items: Vec<&'a T>,
    indices: HashMap<*const T, usize>,
}

impl<'a, T> Shared<'a, T> {
    fn new() -> Self {
        Self { items: Vec::new(), indices: HashMap::new() }
    }

    fn index(&mut self, item: &'a Arc<T>) -> usize {
        *self.indices.entry(Arc::as_ptr(item)).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}

fn model<'a>(writer: &mut Writer<'a>, Model { nodes, skins, clips, origin, catalog }: &'a Model) -> table::Model {
    let (mut meshes, mut materials, mut images) = (Shared::new(), Shared::new(), Shared::new());
    let nodes = nodes.iter().map(|it| node(writer, it, &mut meshes, &mut materials)).collect();
    levels::make(&meshes.items);
    table::Model {
        nodes,
        meshes: meshes.items.into_iter().map(|it| mesh(writer, it)).collect(),
        materials: materials.items.into_iter().map(|it| material(it, &mut images)).collect(),
        images: images.items.into_iter().map(|it| image(writer, it)).collect(),
        skins: skins.iter().map(|it| skin(writer, it)).collect(),
        clips: clips.iter().map(|it| clip(writer, it)).collect(),
        origin: origin.to_array(),
        catalog: Some(catalog.clone()),
    }
}

fn node<'a>(
    writer: &mut Writer,
    node: &'a Node,
    meshes: &mut Shared<'a, Mesh>,
    materials: &mut Shared<'a, Material>,
) -> table::Node {
    let Node {
        name,
        parent,
        scenes,
        transform,
        primitives,
        alternatives,
        is_hidden,
        instances,
        skin,
        morph_weights,
        light,
        lens,
        aspect,
        camera,
    } = node;
    let mut primitive =
        |it: &'a Primitive| table::Primitive { mesh: meshes.index(&it.mesh), material: materials.index(&it.material) };
    let primitives = primitives.iter().map(&mut primitive).collect();
    let alternative = |it: &'a Alternative| table::Alternative {
        variants: it.variants.clone(),
        place: it.place,
        primitive: primitive(&it.primitive),
    };
    table::Node {
        name: Some(name.clone()).filter(|name| !name.is_empty()),
        scenes: scenes.clone(),
        alternatives: alternatives.iter().map(alternative).collect(),
        is_hidden: is_hidden.then_some(true),
        camera: Some(*camera).filter(|&index| index > 0),
        parent: *parent,
        translation: unless(transform.translation.into(), Vec3::ZERO.into()),
        rotation: unless(transform.rotation.into(), Quat::IDENTITY.into()),
        scale: unless(transform.scale.into(), Vec3::ONE.into()),
        primitives,
        instances: matrices(writer, instances),
        skin: *skin,
        morph_weights: morph_weights.clone(),
        light: light.map(|it| table::Light { kind: it.kind.into(), intensity: it.intensity.into(), range: it.range }),
        lens: lens.map(Into::into),
        aspect: *aspect,
    }
}

/// Compares bits, so that even the sign of a zero survives.
fn unless<const N: usize>(value: [f32; N], default: [f32; N]) -> Option<[f32; N]> {
    (value.map(f32::to_bits) != default.map(f32::to_bits)).then_some(value)
}

fn matrices(writer: &mut Writer, matrices: &[Affine3A]) -> Option<Array> {
    let bytes = matrices.iter().flat_map(Affine3A::to_cols_array).flat_map(f32::to_le_bytes);
    (!matrices.is_empty()).then(|| writer.add(bytes.collect()))
}

fn mesh<'a>(writer: &mut Writer<'a>, mesh: &'a Mesh) -> table::Mesh {
    let Mesh {
        topology,
        indices,
        positions,
        normals,
        tangents,
        uvs,
        colors,
        joints,
        weights,
        morph_targets,
        hierarchy: _,
    } = mesh;
    table::Mesh {
        topology: Some((*topology).into()),
        indices: writer.optional(indices),
        positions: writer.optional(positions),
        normals: writer.optional(normals),
        tangents: writer.optional(tangents),
        uv0: writer.optional(&uvs[0]),
        uv1: writer.optional(&uvs[1]),
        more_uvs: uv_sets(writer, &uvs[2..]),
        colors: writer.optional(colors),
        joints: writer.optional(joints),
        weights: writer.optional(weights),
        levels: levels::write(writer, mesh),
        morph_targets: Vec::from_iter(morph_targets.iter().map(|target| table::MorphTarget {
            positions: writer.optional(&target.positions),
            normals: writer.optional(&target.normals),
            tangents: writer.optional(&target.tangents),
            uvs: uv_sets(writer, &target.uvs),
            colors: writer.optional(&target.colors),
        })),
    }
}

/// Up to the last that is not empty.
fn uv_sets<'a>(writer: &mut Writer<'a>, sets: &'a [Vec<Vec2>]) -> Vec<Option<Array>> {
    let count = sets.iter().rposition(|set| !set.is_empty()).map_or(0, |last| last + 1);
    sets[..count].iter().map(|set| writer.optional(set)).collect()
}

/// Only scene files give a material a style, and they are stored as text.
fn material<'a>(material: &'a Material, images: &mut Shared<'a, ImageData>) -> table::Material {
    let texture = |map: Map| {
        let Texture { image, sampling, uv_set, uv_transform } = material.maps[map as usize].as_ref()?;
        let Sampling { wrap, magnify, minify, mipmap } = *sampling;
        let (wrap, mipmap) = (wrap.map(Into::into), mipmap.map(Into::into));
        Some(table::Texture {
            map: map.into(),
            image: images.index(image),
            sampler: Sampler { wrap, magnify: magnify.into(), minify: minify.into(), mipmap },
            uv_set: *uv_set,
            uv_transform: unless(uv_transform.to_cols_array(), Affine2::IDENTITY.to_cols_array()),
        })
    };
    table::Material {
        name: material.name.clone(),
        number: material.number,
        factors: Factors::of(material),
        alpha: match material.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask(cutoff) => Alpha::Mask(cutoff),
            AlphaMode::Blend => Alpha::Blend,
            AlphaMode::Dither => Alpha::Dither,
        },
        double_sided: material.double_sided,
        unlit: material.unlit,
        attenuation_distance: Some(material.attenuation_distance).filter(|metres| metres.is_finite()),
        textures: Map::ALL.into_iter().filter_map(texture).collect(),
    }
}

fn image<'a>(writer: &mut Writer<'a>, ImageData { name, size, pixels }: &'a ImageData) -> table::ImageData {
    let texels = match pixels.keep() {
        Pixels::Rgba8(bytes) => Texels::Rgba8(writer.array(bytes)),
        Pixels::Bc7(levels) => Texels::Bc7(levels.iter().map(|level| writer.array(level)).collect()),
    };
    table::ImageData { name: name.clone(), size: (*size).into(), texels }
}

fn skin(writer: &mut Writer, Skin { joints, inverse_binds }: &Skin) -> table::Skin {
    let joints = joints.iter().flat_map(|&node| (node as u32).to_le_bytes());
    table::Skin { joints: Some(writer.add(joints.collect())), inverse_binds: matrices(writer, inverse_binds) }
}

fn clip<'a>(writer: &mut Writer<'a>, clip: &'a Clip) -> table::Clip {
    let mut curve = |Curve { interpolation, times, values }: &'a Curve| table::Curve {
        interpolation: (*interpolation).into(),
        times: writer.array(times),
        values: writer.array(values),
    };
    let channels = Vec::from_iter(clip.channels.iter().map(|it| table::Channel {
        node: it.node,
        property: it.property.into(),
        curve: curve(&it.curve),
    }));
    let pointers = clip.pointers.iter().map(|it| table::Pointer {
        target: target(it.target),
        rest: it.rest.clone(),
        first: it.first,
        curve: curve(&it.curve),
    });
    table::Clip { name: clip.name.clone(), channels, pointers: pointers.collect() }
}

fn target(target: Target) -> table::Target {
    match target {
        Target::Material(number, part) => match part {
            MaterialPart::Parameter(index) => table::Target::Parameter(number, PARAMETERS[index].name.into()),
            MaterialPart::Emission => table::Target::Emission(number),
            MaterialPart::AlphaCutoff => table::Target::AlphaCutoff(number),
            MaterialPart::AttenuationDistance => table::Target::AttenuationDistance(number),
            MaterialPart::UvTransform(map) => table::Target::UvTransform(number, map.into()),
        },
        Target::Light(node) => table::Target::Light(node),
        Target::Lens(node) => table::Target::Lens(node),
        Target::Visibility(node) => table::Target::Visibility(node),
    }
}
