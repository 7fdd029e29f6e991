//! Turns a table and its arrays into assets, in parallel. A checksum proves nothing about content, so all is checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::Pod;
use glam::{Affine2, Affine3A, Quat, Vec2, Vec3};
use rayon::prelude::*;

use super::container::Reader;
use super::contract::{self, find};
use super::levels;
use super::table::{self, Alpha, Array, Main, Sampler, Table, Texels};
use super::{Archive, Files, Named};
use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::import::limits;
use crate::asset::pointer::{MaterialPart, Pointer, Target};
use crate::asset::{
    AlphaMode, Alternative, Catalog, Channel, Clip, Curve, Environment, ImageData, Light, Map, Material, Mesh, Model,
    MorphTarget, Node, PARAMETERS, Pixels, Primitive, Sampling, Skin, Texture, Topology, Transform, UV_SETS, uv_sets,
};

pub fn archive(reader: &Reader, table: &Table) -> Result<Archive> {
    match &table.main {
        Main::Model(name) if table.models.contains_key(name) => {}
        Main::Scene(name) if table.texts.contains_key(name) => {}
        Main::Model(name) | Main::Scene(name) => return Err(format!("the main file {} is missing", quoted(name))),
    }
    let text = |array: &Array| String::from_utf8(reader.array(array)?).map_err(|error| error.to_string());
    let files = Files {
        texts: by_name("text", &table.texts, text)?,
        models: by_name("model", &table.models, |it| model(reader, it))?,
        images: by_name("picture", &table.images, |it| image(reader, it))?,
        environments: by_name("environment", &table.environments, |it| environment(reader, it))?,
    };
    Ok(Archive { main: table.main.clone(), files })
}

fn by_name<Entry: Sync, T: Send + Sync>(
    kind: &str,
    entries: &BTreeMap<String, Entry>,
    read: impl Fn(&Entry) -> Result<T> + Sync,
) -> Result<Named<T>> {
    entries.par_iter().map(|(name, entry)| Ok((name.clone(), Arc::new(read(entry).at(kind, quoted(name))?)))).collect()
}

fn by_index<Entry: Sync, T: Send>(
    kind: &str,
    entries: &[Entry],
    read: impl Fn(&Entry) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    entries.par_iter().enumerate().map(|(index, entry)| read(entry).at(kind, index)).collect()
}

/// Empty if it is left out.
fn optional<T: Pod>(reader: &Reader, name: &str, array: &Option<Array>) -> Result<Vec<T>> {
    array.as_ref().map_or(Ok(Vec::new()), |array| reader.array(array)).at("array", name)
}

fn matrices(reader: &Reader, name: &str, array: &Option<Array>) -> Result<Vec<Affine3A>> {
    Ok(optional(reader, name, array)?.iter().map(Affine3A::from_cols_array).collect())
}

fn model(reader: &Reader, model: &table::Model) -> Result<Model> {
    let (images, meshes) = rayon::join(
        || by_index("picture", &model.images, |it| image(reader, it).map(Arc::new)),
        || by_index("mesh", &model.meshes, |it| mesh(reader, it).map(Arc::new)),
    );
    let (images, meshes) = (images?, meshes?);
    let materials = by_index("material", &model.materials, |it| material(it, &images).map(Arc::new))?;
    let mut nodes = by_index("node", &model.nodes, |it| node(reader, it, &meshes, &materials))?;
    let model = Model {
        catalog: model.catalog.clone().unwrap_or_else(|| catalog_of(&mut nodes)),
        nodes,
        skins: by_index("skin", &model.skins, |it| skin(reader, it))?,
        clips: by_index("clip", &model.clips, |it| clip(reader, it))?,
        origin: model.origin.into(),
    };
    contract::model(&model).map(|()| model)
}

/// Versions 1 and 2 have none, so their cameras and lights are numbered as they come.
fn catalog_of(nodes: &mut [Node]) -> Catalog {
    let mut catalog = Catalog::default();
    for node in nodes {
        node.camera = catalog.cameras.len();
        catalog.cameras.extend(node.lens.map(|_| format!("camera {}", node.camera)));
        catalog.lights.extend(node.light.map(|_| format!("light {}", catalog.lights.len())));
    }
    catalog
}

fn node(reader: &Reader, node: &table::Node, meshes: &[Arc<Mesh>], materials: &[Arc<Material>]) -> Result<Node> {
    let primitive = |it: &table::Primitive| -> Result<_> {
        let (mesh, material) = (find(meshes, "mesh", it.mesh)?, find(materials, "material", it.material)?);
        Ok(Primitive { mesh: mesh.clone(), material: material.clone() })
    };
    let light = |it: &table::Light| Light { kind: it.kind.into(), intensity: it.intensity.into(), range: it.range };
    let alternative = |it: &table::Alternative| {
        Ok(Alternative { variants: it.variants.clone(), place: it.place, primitive: primitive(&it.primitive)? })
    };
    Ok(Node {
        name: node.name.clone().unwrap_or_default(),
        scenes: node.scenes.clone(),
        alternatives: node.alternatives.iter().map(alternative).collect::<Result<_>>()?,
        is_hidden: node.is_hidden.unwrap_or_default(),
        camera: node.camera.unwrap_or_default(),
        parent: node.parent,
        transform: Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
        primitives: node.primitives.iter().map(primitive).collect::<Result<_>>()?,
        instances: matrices(reader, "instances", &node.instances)?,
        skin: node.skin,
        morph_weights: node.morph_weights.clone(),
        light: node.light.as_ref().map(light),
        lens: node.lens.map(Into::into),
        aspect: node.aspect,
    })
}

fn mesh(reader: &Reader, mesh: &table::Mesh) -> Result<Mesh> {
    let levels = &mesh.levels;
    limits::MORPH_TARGETS.check(mesh.morph_targets.len())?;
    let target = |target: &table::MorphTarget| {
        Ok(MorphTarget {
            positions: optional(reader, "positions", &target.positions)?,
            normals: optional(reader, "normals", &target.normals)?,
            tangents: optional(reader, "tangents", &target.tangents)?,
            uvs: uvs(reader, &target.uvs)?,
            colors: optional(reader, "colors", &target.colors)?,
        })
    };
    let mesh = Mesh {
        topology: mesh.topology.map_or(Topology::Triangles, Into::into),
        indices: optional(reader, "indices", &mesh.indices)?,
        positions: optional(reader, "positions", &mesh.positions)?,
        normals: optional(reader, "normals", &mesh.normals)?,
        tangents: optional(reader, "tangents", &mesh.tangents)?,
        uvs: uvs(reader, [&mesh.uv0, &mesh.uv1].into_iter().chain(&mesh.more_uvs))?,
        colors: optional(reader, "colors", &mesh.colors)?,
        joints: optional(reader, "joints", &mesh.joints)?,
        weights: optional(reader, "weights", &mesh.weights)?,
        morph_targets: by_index("morph target", &mesh.morph_targets, target)?,
        hierarchy: Default::default(),
    };
    contract::mesh(&mesh)?;
    levels::read(reader, levels, &mesh).map(|()| mesh)
}

fn uvs<'a>(reader: &Reader, sets: impl IntoIterator<Item = &'a Option<table::Array>>) -> Result<[Vec<Vec2>; UV_SETS]> {
    let sets = Vec::from_iter(sets);
    limits::UV_SETS.check(sets.len())?;
    let read = sets.into_iter().enumerate().map(|(set, array)| optional(reader, &format!("uv{set}"), array));
    read.collect::<Result<Vec<_>>>().map(uv_sets)
}

fn material(stored: &table::Material, images: &[Arc<ImageData>]) -> Result<Material> {
    let mut material = Material {
        name: stored.name.clone(),
        number: stored.number,
        alpha_mode: match stored.alpha {
            Alpha::Opaque => AlphaMode::Opaque,
            Alpha::Mask(cutoff) => AlphaMode::Mask(cutoff),
            Alpha::Blend => AlphaMode::Blend,
            Alpha::Dither => AlphaMode::Dither,
        },
        double_sided: stored.double_sided,
        unlit: stored.unlit,
        attenuation_distance: stored.attenuation_distance.unwrap_or(f32::INFINITY),
        ..stored.factors.checked()?
    };
    for texture in &stored.textures {
        let Sampler { wrap, magnify, minify, mipmap } = texture.sampler;
        let (wrap, mipmap) = (wrap.map(Into::into), mipmap.map(Into::into));
        material.maps[Map::from(texture.map) as usize] = Some(Texture {
            image: find(images, "picture", texture.image)?.clone(),
            sampling: Sampling { wrap, magnify: magnify.into(), minify: minify.into(), mipmap },
            uv_set: texture.uv_set,
            uv_transform: texture.uv_transform.as_ref().map_or(Affine2::IDENTITY, Affine2::from_cols_array),
        });
    }
    contract::material(&material).map(|()| material)
}

fn image(reader: &Reader, image: &table::ImageData) -> Result<ImageData> {
    let pixels = match &image.texels {
        Texels::Rgba8(array) => Pixels::Rgba8(reader.array(array)?),
        Texels::Bc7(levels) => Pixels::Bc7(by_index("level", levels, |level| reader.array(level))?),
    };
    let image = ImageData { name: image.name.clone(), size: image.size.into(), pixels: pixels.into() };
    contract::image(&image).map(|()| image)
}

fn environment(reader: &Reader, environment: &table::Environment) -> Result<Environment> {
    let environment = Environment { size: environment.size.into(), pixels: reader.array(&environment.radiance)? };
    contract::environment(&environment).map(|()| environment)
}

fn skin(reader: &Reader, skin: &table::Skin) -> Result<Skin> {
    let joints = optional::<u32>(reader, "joints", &skin.joints)?.into_iter().map(|node| node as usize).collect();
    Ok(Skin { joints, inverse_binds: matrices(reader, "inverse_binds", &skin.inverse_binds)? })
}

fn clip(reader: &Reader, clip: &table::Clip) -> Result<Clip> {
    let curve = |curve: &table::Curve| -> Result<_> {
        Ok(Curve {
            interpolation: curve.interpolation.into(),
            times: reader.array(&curve.times).at("array", "times")?,
            values: reader.array(&curve.values).at("array", "values")?,
        })
    };
    let channels = by_index("channel", &clip.channels, |it| {
        Ok(Channel { node: it.node, property: it.property.into(), curve: curve(&it.curve)? })
    })?;
    let pointers = by_index("pointer", &clip.pointers, |it| {
        Ok(Pointer { target: target(&it.target)?, rest: it.rest.clone(), first: it.first, curve: curve(&it.curve)? })
    })?;
    Ok(Clip::new(clip.name.clone(), channels, pointers))
}

fn target(target: &table::Target) -> Result<Target> {
    Ok(match *target {
        table::Target::Parameter(number, ref name) => {
            let index = PARAMETERS.iter().position(|it| it.name == name);
            let index = index.ok_or_else(|| format!("there is no parameter {}", quoted(name)))?;
            Target::Material(number, MaterialPart::Parameter(index))
        }
        table::Target::Emission(number) => Target::Material(number, MaterialPart::Emission),
        table::Target::AlphaCutoff(number) => Target::Material(number, MaterialPart::AlphaCutoff),
        table::Target::AttenuationDistance(number) => Target::Material(number, MaterialPart::AttenuationDistance),
        table::Target::UvTransform(number, map) => Target::Material(number, MaterialPart::UvTransform(map.into())),
        table::Target::Light(node) => Target::Light(node),
        table::Target::Lens(node) => Target::Lens(node),
        table::Target::Visibility(node) => Target::Visibility(node),
    })
}
