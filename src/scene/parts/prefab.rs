//! An entity that is ready to be spawned any number of times.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::address::{Address, Adjustment};
use super::animation::Rig;
use super::assets::{Assets, MapId, MaterialId, MeshId};
use super::components::{Deformed, Lamp, LampName, Posed};
use super::cover::Ground;
use super::subject::{Standing, is_invisible};
use crate::asset::pointer::{MaterialPart, Target};
use crate::asset::{Aabb, Model, Node, Presence, Topology, Transform, find_named};
use crate::names::unknown_among_all;
use crate::scene::file::{Copies, Electricity, Emitter, Haze, Motion, Water};
use crate::sim::{Rigid, Weave};

/// A model's extent is found from this many moments of its clip.
const SAMPLED_POSES: u32 = 12;

/// Past this many vertices, a model's extent comes from its meshes' boxes.
const MEASURED_VERTICES: usize = 20_000_000;

/// By copy and node.
pub type Moved = BTreeMap<(u32, Option<u32>), Adjustment>;

#[derive(Default)]
pub struct Prefab {
    pub name: Option<String>,
    /// Counts the file's entities as they are written, and then those of its actions.
    pub number: u32,
    pub transform: Transform,
    pub moved: Moved,
    pub is_hidden: bool,
    pub motions: Vec<Motion>,
    pub copies: Option<Copies>,
    pub tints: Vec<Vec3>,
    pub body: Option<Body>,
    pub map: Option<MapId>,
    pub rigid: Option<Rigid>,
    pub lamp: Option<Lamp>,
    pub emitter: Option<Arc<Emitter>>,
    pub water: Option<Water>,
    pub arc: Option<Electricity>,
    pub haze: Option<Haze>,
    pub children: Vec<Prefab>,
    /// For the children that cover it.
    pub ground: Ground,
}

impl Prefab {
    /// Whether it is nothing but single bursts of particles, of which nothing is left once they have died.
    pub fn is_fleeting(&self) -> bool {
        let lasts = self.body.is_some() || self.lamp.is_some() || self.map.is_some() || self.rigid.is_some();
        let has_effect = self.water.is_some() || self.arc.is_some() || self.haze.is_some();
        let is_spent = self.emitter.as_ref().is_none_or(|emitter| emitter.is_one_shot());
        !lasts && !has_effect && is_spent && self.children.iter().all(Self::is_fleeting)
    }

    /// Whether the simulation holds any part of it.
    pub fn is_simulated(&self) -> bool {
        let is_cloth = self.body.as_ref().is_some_and(|body| body.weave.is_some());
        self.rigid.is_some() || is_cloth || self.children.iter().any(Self::is_simulated)
    }

    /// Among `prefabs` and all below them, which are numbered in their order.
    pub fn numbered(prefabs: &[Self], number: u32) -> Option<&Self> {
        let last = prefabs[..prefabs.partition_point(|it| it.number <= number)].last()?;
        if last.number == number { Some(last) } else { Self::numbered(&last.children, number) }
    }

    /// What the file does to one of its copies, or to a node of that.
    pub fn adjustment(&self, address: Address) -> Adjustment {
        self.moved.get(&(address.copy, address.node)).copied().unwrap_or_default()
    }

    /// Of its own lamp, or of that on a node of its model.
    pub fn lamp_name(&self, node: Option<usize>) -> LampName {
        let entity = self.name.clone().unwrap_or_else(|| self.number.to_string());
        LampName(node.map_or_else(|| entity.clone(), |node| format!("{entity}.{node}")))
    }

    pub fn lamps(&self) -> impl Iterator<Item = (LampName, Lamp)> {
        let of_model = self.body.iter().flat_map(|body| &body.lamps).map(|&(node, lamp)| (Some(node), lamp));
        self.lamp.map(|lamp| (None, lamp)).into_iter().chain(of_model).map(|(node, lamp)| (self.lamp_name(node), lamp))
    }

    /// This one and all below it.
    pub fn family(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::family)).collect()
    }
}

/// A model whose meshes and materials are among the scene's assets. A shape is a model of one node.
pub struct Body {
    pub model: Arc<Model>,
    /// From each node's space to the model's, at rest.
    pub rest: Vec<Affine3A>,
    pub parts: Vec<Part>,
    /// Each with its node.
    pub lamps: Vec<(usize, Lamp)>,
    pub camera_node: Option<usize>,
    /// Whether a clip changes the node, or one above it.
    pub animated_nodes: Vec<bool>,
    /// What clips change of materials, each with the number that they know it by.
    pub animated_materials: Arc<[(MaterialId, usize, MaterialPart)]>,
    /// Whether each node can be moved by itself. Empty if none can.
    pub pieces: Vec<bool>,
    /// Applied to the whole model.
    pub fit: Affine3A,
    pub clip: Option<usize>,
    pub casts_shadow: bool,
    pub lightmap: Option<u32>,
    pub is_decal: bool,
    pub deformed: Option<Deformed>,
    pub thin: Option<f32>,
    /// Makes its one part a cloth.
    pub weave: Option<Arc<Weave>>,
    /// Among its parts, at rest.
    pub largest: Presence,
}

pub struct Part {
    pub node: usize,
    pub mesh: MeshId,
    pub material: MaterialId,
    pub skin: Option<usize>,
    pub is_posed: bool,
}

impl Body {
    pub fn new(model: Arc<Model>, assets: &mut Assets) -> Self {
        let mut animated_nodes = vec![false; model.nodes.len()];
        model.clips.iter().flat_map(|clip| &clip.channels).for_each(|channel| animated_nodes[channel.node] = true);
        let targets = Vec::from_iter(model.clips.iter().flat_map(|clip| &clip.pointers).map(|pointer| pointer.target));
        targets.iter().filter_map(|target| target.node()).for_each(|node| animated_nodes[node] = true);
        let mut parts = Vec::new();
        for (index, node) in model.nodes.iter().enumerate() {
            animated_nodes[index] |= node.is_hidden || node.parent.is_some_and(|parent| animated_nodes[parent]);
            parts.extend(node.primitives.iter().map(|primitive| {
                let skin = node.skin.filter(|_| !primitive.mesh.joints.is_empty());
                let is_posed = skin.is_some() || !primitive.mesh.morph_targets.is_empty();
                let (mesh, material) = (assets.add_mesh(&primitive.mesh), assets.add_material(&primitive.material));
                Part { node: index, mesh, material, skin, is_posed }
            }));
        }
        let number = |part: &Part| Some((assets.materials[part.material.0 as usize].number?, part.material));
        let numbered = HashMap::<_, _>::from_iter(parts.iter().filter_map(number));
        let animated_materials = targets.iter().filter_map(|target| match *target {
            Target::Material(number, part) => Some((*numbered.get(&number)?, number, part)),
            _ => None,
        });
        let is_still = !needs_rig(&model, &parts);
        let rest = Rig::new(model.clone(), None, 0.0).nodes;
        let rigid_parts =
            parts.iter().filter(|part| part.skin.is_none() && model.nodes[part.node].instances.is_empty());
        let presences = rigid_parts.map(|part| Presence::of(assets.mesh(part.mesh).bounds, &rest[part.node]));
        Self {
            largest: presences.fold(Presence::default(), Presence::max),
            pieces: if is_still { pieces(&model) } else { Vec::new() },
            animated_materials: animated_materials.collect(),
            rest,
            parts,
            lamps: Vec::new(),
            camera_node: None,
            animated_nodes,
            fit: Affine3A::IDENTITY,
            clip: (!model.clips.is_empty()).then_some(0),
            casts_shadow: true,
            lightmap: None,
            is_decal: false,
            deformed: None,
            thin: None,
            weave: None,
            model,
        }
    }

    /// Switches the model's own lights on, with shadows. The brightest at its centre comes first.
    pub fn light_up(&mut self, assets: &Assets) {
        let lamp = |(index, node): (usize, &Node)| Some((index, Lamp { casts_shadow: true, ..Lamp::new(node.light?) }));
        self.lamps = self.model.nodes.iter().enumerate().filter_map(lamp).collect();
        if !self.lamps.is_empty() {
            let extent = self.extent(assets);
            let lux = |(node, lamp): &(usize, Lamp)| lamp.lux_at(extent, &self.rest[*node]);
            self.lamps.sort_by(|a, b| lux(b).total_cmp(&lux(a)));
        }
    }

    /// From the space of the node's parent to the model's, at rest.
    pub fn above(&self, node: usize) -> Affine3A {
        self.model.nodes[node].parent.map_or(Affine3A::IDENTITY, |parent| self.rest[parent])
    }

    /// With its step in the space of the node's parent, so that it goes where the parent goes.
    pub fn localized(&self, node: usize, adjustment: Adjustment) -> Adjustment {
        let by = self.above(node).inverse().transform_vector3(adjustment.by);
        Adjustment { by: if by.is_finite() { by } else { Vec3::ZERO }, ..adjustment }
    }

    pub fn needs_rig(&self) -> bool {
        needs_rig(&self.model, &self.parts)
    }

    /// The tight box that the model stays in while it plays its clip, before `fit`. It leaves out what is hidden, and a
    /// floor that dwarfs the rest.
    pub fn extent(&self, assets: &Assets) -> Aabb {
        self.measure(assets).0
    }

    /// The extent, and whether it leaves a floor out.
    pub fn measure(&self, assets: &Assets) -> (Aabb, bool) {
        let boxes = self.part_bounds(assets, self.clip, SAMPLED_POSES);
        let standing = Standing::among(boxes.iter().copied());
        let (floors, rest): (Vec<_>, _) = boxes.into_iter().partition(|&bounds| standing.is_dwarfed_by(bounds));
        (rest.into_iter().fold(Aabb::EMPTY, Aabb::union), !floors.is_empty())
    }

    /// Of each part, over so many moments of a clip.
    pub fn part_bounds(&self, assets: &Assets, clip: Option<usize>, poses: u32) -> Vec<Aabb> {
        let mut boxes = vec![Aabb::EMPTY; self.parts.len()];
        self.for_each_point(assets, (clip, poses), |part, point| {
            boxes[part] = boxes[part].union(Aabb::around([point]))
        });
        boxes
    }

    /// Gives the part and the place of each vertex that can be seen, at so many moments of a clip.
    pub fn for_each_point(
        &self,
        assets: &Assets,
        (clip, poses): (Option<usize>, u32),
        mut visit: impl FnMut(usize, Vec3),
    ) {
        let (mut rig, mut budget) = (Rig::new(self.model.clone(), clip, 0.0), MEASURED_VERTICES);
        let duration = f64::from(self.model.clips_at(clip).iter().map(|clip| clip.duration).fold(0.0, f32::max));
        for pose in 0..if duration > 0.0 { poses } else { 1 } {
            rig.update(duration * f64::from(pose) / f64::from(poses));
            let is_new = |part: &Part| pose == 0 || part.is_posed || self.animated_nodes[part.node];
            for (index, part) in self.parts.iter().enumerate().filter(|(_, it)| is_new(it) && !rig.is_hidden[it.node]) {
                let asset = assets.mesh(part.mesh);
                let deformation = rig.deformation(Posed { rig: 0, node: part.node, skin: part.skin });
                for offset in self.offsets(part) {
                    let transform = if part.skin.is_some() { *offset } else { rig.nodes[part.node] * *offset };
                    if self.hides(part, &transform, assets) {
                        continue;
                    }
                    budget = budget.saturating_sub(asset.mesh.positions.len());
                    let placed = |point| visit(index, transform.transform_point3(point));
                    match budget {
                        0 => asset.pose_bounds.posed(asset.bounds, deformation).corners().into_iter().for_each(placed),
                        _ => deformation.positions(&asset.mesh).for_each(placed),
                    }
                }
            }
        }
    }

    /// Whether the part cannot be seen where `transform` puts it in the model.
    pub fn hides(&self, part: &Part, transform: &Affine3A, assets: &Assets) -> bool {
        let is_negligible = Presence::of(assets.mesh(part.mesh).bounds, transform).is_negligible_beside(self.largest);
        let may_appear = || self.animated_materials.iter().any(|(material, ..)| *material == part.material);
        (is_negligible && part.skin.is_none())
            || (is_invisible(&assets.materials[part.material.0 as usize]) && !may_appear())
    }

    pub fn triangle_count(&self, assets: &Assets) -> usize {
        self.parts.iter().map(|part| self.offsets(part).len() * (assets.mesh(part.mesh).mesh.indices.len() / 3)).sum()
    }

    /// Points and the triangles between them, in the entity's space, at the start of its clip.
    pub fn triangles(&self, assets: &Assets) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let mut rig = Rig::new(self.model.clone(), self.clip, 0.0);
        rig.update(0.0);
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let mesh = &assets.mesh(part.mesh).mesh;
            let deformation = rig.deformation(Posed { rig: 0, node: part.node, skin: part.skin });
            for offset in self.offsets(part).iter().filter(|_| mesh.topology == Topology::Triangles) {
                let transform = self.fit * if part.skin.is_some() { *offset } else { rig.nodes[part.node] * *offset };
                let first = points.len() as u32;
                let is_mirrored = transform.matrix3.determinant() < 0.0;
                let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
                triangles.extend(mesh.indices.as_chunks().0.iter().map(|it| wound(it).map(|index| first + index)));
                points.extend(deformation.positions(mesh).map(|point| transform.transform_point3(point)));
            }
        }
        (points, triangles)
    }

    /// In the entity's space, at rest. `None` if nothing faces up.
    pub fn ground(&self, assets: &Assets) -> Option<Ground> {
        Ground::of(self.parts.iter().flat_map(|part| {
            let (mesh, node) = (&*assets.mesh(part.mesh).mesh, self.fit * self.rest[part.node]);
            self.offsets(part).iter().map(move |offset| (mesh, node * *offset))
        }))
    }

    /// The scale that the skin's first joint gives its vertices at rest.
    pub fn rest_scale(&self, skin: usize) -> f32 {
        let skin = &self.model.skins[skin];
        let bound = |(&joint, inverse_bind): (&usize, &Affine3A)| self.rest[joint] * *inverse_bind;
        skin.joints
            .iter()
            .zip(&skin.inverse_binds)
            .map(bound)
            .next()
            .map_or(1.0, |it| it.matrix3.determinant().abs().cbrt())
    }

    /// Where, in its node's space, each instance of a part stands.
    pub fn offsets(&self, part: &Part) -> &[Affine3A] {
        match &self.model.nodes[part.node].instances[..] {
            [] => &[Affine3A::IDENTITY],
            instances => instances,
        }
    }
}

fn needs_rig(model: &Model, parts: &[Part]) -> bool {
    !model.clips.is_empty() || parts.iter().any(|part| part.is_posed) || model.nodes.iter().any(|node| node.is_hidden)
}

/// The nodes that draw something or join branches that do, but that are less than the whole model.
fn pieces(model: &Model) -> Vec<bool> {
    let mut drawn: Vec<_> = model.nodes.iter().map(|node| usize::from(!node.primitives.is_empty())).collect();
    let (total, mut branches) = (drawn.iter().sum::<usize>(), vec![0; drawn.len()]);
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent.filter(|_| drawn[index] > 0) {
            drawn[parent] += drawn[index];
            branches[parent] += 1;
        }
    }
    let is_piece =
        |node: usize| drawn[node] < total && (branches[node] > 1 || !model.nodes[node].primitives.is_empty());
    if total > 1 { (0..drawn.len()).map(is_piece).collect() } else { Vec::new() }
}

/// By name or index, for `Model::clips_at`. `none` is the rest pose, and `all` is every clip at once.
pub fn find_clip(model: &Model, wanted: &str) -> Result<Option<usize>, String> {
    let names = Vec::from_iter(model.clips.iter().map(|clip| &*clip.name));
    match find_named(&names, wanted) {
        None if wanted == "all" => Ok(Some(names.len())),
        None if wanted != "none" => Err(unknown_among_all("clip", wanted, names)),
        found => Ok(found),
    }
}

/// Says which entity a refusal is about.
pub fn blame(name: Option<&str>, cause: String) -> String {
    name.map_or_else(|| format!("an entity without a `name`: {cause}"), |name| format!("entity `{name}`: {cause}"))
}

/// Succeeds if any of the models has that clip.
pub fn clip_among<'a>(models: impl Iterator<Item = &'a Model>, wanted: &str) -> Result<(), String> {
    let attempts = models.filter(|model| !model.clips.is_empty()).map(|model| find_clip(model, wanted));
    attempts.reduce(Result::or).unwrap_or_else(|| find_clip(&Model::default(), wanted)).map(drop)
}
