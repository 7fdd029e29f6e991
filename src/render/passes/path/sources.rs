//! What `path/sources.glsl` samples light from: the environment by its brightness, and trees of lights and emitters.

use std::collections::HashMap;

use glam::{UVec2, Vec3, Vec3A};

use crate::asset::{Aabb, Mesh};
use crate::graph::{Buffer, Graph, Result, Sampled};
use crate::render::context::Frame;
use crate::render::gpu_scene::TracedInstance;
use crate::render::passes::light::Panorama;
use crate::render::passes::rays::{corners, triangle_count};
use crate::render::shaders::light_tree_glsl::NO_EMITTER;
use crate::render::shaders::{self, AmbientInputs, Light, LightNode, PathSources};
use crate::scene::MeshId;

/// Of the grid over a panorama. A cell is then smaller than the sun.
const WIDEST_GRID: u32 = 1024;
const SKY_GRID: UVec2 = UVec2::new(128, 64);

pub struct Sources {
    pub block: PathSources,
    pub panorama: Sampled,
    pub light_nodes: Buffer,
    pub emitter_leaves: Buffer,
    pub has_suns: bool,
    pub has_lamps: bool,
    pub has_emitters: bool,
    pub weights: Weights,
}

/// Running sums: the panorama's, and then those of the areas of each emissive mesh's triangles.
pub struct Weights {
    pub running_sums: Buffer,
    panorama_revision: Option<u64>,
    meshes: Vec<MeshId>,
    /// Where each mesh's start, and how much area it shows along each axis.
    areas: HashMap<MeshId, (u32, Vec3)>,
}

impl Sources {
    /// `earlier` is of the same scene. With `sky`, it is sampled in the panorama's place, and its suns are lights.
    pub fn new(
        graph: &mut Graph,
        frame: &Frame,
        panorama: Option<Panorama>,
        sky: Option<AmbientInputs>,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let traced = frame.scene.traced.as_ref().expect("the settings ask for rays");
        let emitters = Vec::from_iter(traced.all().filter(|it| it.emission > 0.0));
        let mut meshes = Vec::from_iter(emitters.iter().map(|it| it.mesh));
        meshes.sort_unstable();
        meshes.dedup();
        let cells = panorama.as_ref().map(|it| if sky.is_some() { SKY_GRID } else { it.mip_within(WIDEST_GRID).1 });
        let revision = panorama.as_ref().map(|it| it.revision);
        let weights =
            match earlier.map(|it| it.weights).filter(|it| it.panorama_revision == revision && it.meshes == meshes) {
                Some(weights) => weights,
                None => Weights::new(graph, frame, panorama.as_ref().zip(cells), sky.as_ref(), meshes)?,
            };

        let table = &frame.scene.lights;
        let is_own = |number: u32| sky.is_some() || !table.placed[number as usize].is_of_panorama();
        let lights = (0..).zip(&table.rows).filter(|&(number, light)| light.intensity != Vec3::ZERO && is_own(number));
        let (mut suns, mut nearby): (Vec<_>, Vec<_>) = lights.map(light_leaf).partition(|leaf| leaf.radius < 0.0);
        // The table's order follows settings that must not change the noise.
        let place = |leaf: &LightNode| [leaf.center.x, leaf.center.y, leaf.center.z, leaf.power].map(f32::to_bits);
        [&mut suns, &mut nearby].into_iter().for_each(|leaves| leaves.sort_by_key(place));
        let has_lamps = !nearby.is_empty();
        nearby.extend(emitters.iter().map(|it| emitter_leaf(it, frame.scene.mesh(it.mesh), weights.areas[&it.mesh])));
        let mut nodes = Vec::new();
        add_tree(&mut nearby, &mut nodes);
        let first_sun_node = nodes.len() as u32;
        add_tree(&mut suns, &mut nodes);
        let first_area_node = nodes.len() as u32;
        nodes.extend(table.areas.iter().map(|&source| LightNode { source, ..LightNode::default() }));
        let slots = traced.all().map(|it| it.slot as usize + 1).max().filter(|_| !emitters.is_empty());
        let mut leaves = vec![NO_EMITTER; slots.unwrap_or(0)];
        for (place, leaf) in (0..).zip(&nearby).filter(|(_, leaf)| leaf.triangle_count > 0) {
            leaves[leaf.source as usize] = place;
        }
        Ok(Self {
            block: PathSources {
                cells: cells.unwrap_or_default(),
                intensity: panorama.as_ref().map_or(0.0, |it| it.intensity),
                turn: panorama.as_ref().map_or(0.0, |it| it.turn),
                nearby_count: nearby.len() as u32,
                first_sun_node,
                sun_count: suns.len() as u32,
                first_area_node,
                area_count: table.areas.len() as u32,
                visible_area_count: table.visible_areas as u32,
            },
            panorama: panorama.map_or_else(|| frame.placeholders.texture.nearest(), |it| it.mip_within(u32::MAX).0),
            light_nodes: graph.transient_with("lights", &nodes)?,
            emitter_leaves: graph.transient_with("emitters", &leaves)?,
            has_suns: !suns.is_empty(),
            has_lamps,
            has_emitters: !emitters.is_empty(),
            weights,
        })
    }
}

impl Weights {
    fn new(
        graph: &mut Graph,
        frame: &Frame,
        grid: Option<(&Panorama, UVec2)>,
        sky: Option<&AmbientInputs>,
        meshes: Vec<MeshId>,
    ) -> Result<Self> {
        let first_area = grid.as_ref().map_or(0, |(_, size)| (size.x + 1) * size.y) as usize;
        let (mut sums, mut areas) = (Vec::new(), HashMap::new());
        for &id in &meshes {
            let (mesh, first) = (frame.scene.mesh(id), (first_area + sums.len()) as u32);
            let (mut sum, mut shown) = (0.0, glam::DVec3::ZERO);
            for triangle in 0..triangle_count(mesh) {
                let [a, b, c] = corners(mesh, triangle).map(Vec3A::as_dvec3);
                let area = 0.5 * (b - a).cross(c - a);
                // Its length is then shared out among the axes.
                shown += area * area / area.length().max(f64::MIN_POSITIVE);
                sum += area.length();
                sums.push(sum as f32);
            }
            areas.insert(id, (first, shown.as_vec3()));
        }
        // A sun that moves asks for this in every frame, so the name keeps the memory.
        let running_sums = graph.buffer::<f32>("weights", first_area + sums.len())?;
        graph.scatter(&running_sums, (first_area..).zip(sums))?;
        if let Some((panorama, size @ UVec2 { x: width, y: height })) = grid {
            let (cells, name, threads) = (running_sums.clone(), "path.panorama", [width, height, 1]);
            match sky.cloned() {
                Some(ambient) => {
                    graph.compute(name, shaders::SkyCells { cells, ambient, size, turn: panorama.turn }, threads)
                }
                None => graph.compute(
                    name,
                    shaders::PanoramaCells { panorama: panorama.mip_within(WIDEST_GRID).0, cells },
                    threads,
                ),
            }?;
            let numbers = running_sums.clone();
            let rows = shaders::RunningSums {
                numbers,
                row_count: height,
                row_length: width,
                first_read: 0,
                read_stride: 1,
                first_written: 0,
            };
            graph.compute("path.panorama", rows.clone(), [height, 1, 1])?;
            let (first_read, first_written) = (width - 1, width * height);
            let of_rows = shaders::RunningSums {
                row_count: 1,
                row_length: height,
                first_read,
                read_stride: width,
                first_written,
                ..rows
            };
            graph.compute("path.panorama", of_rows, [1, 1, 1])?;
        }
        Ok(Self { running_sums, panorama_revision: grid.map(|(it, _)| it.revision), meshes, areas })
    }
}

fn light_leaf((source, light): (u32, &Light)) -> LightNode {
    LightNode {
        center: light.position,
        radius: if light.is_directional() { -1.0 } else { 0.0 },
        power: light.intensity.max_element(),
        reach: if light.inverse_range_squared > 0.0 { light.inverse_range_squared.sqrt().recip() } else { f32::MAX },
        source,
        ..LightNode::default()
    }
}

fn emitter_leaf(instance: &TracedInstance, mesh: &Mesh, (first_area, shown): (u32, Vec3)) -> LightNode {
    let (bounds, axes) = (instance.bounds_from(Vec3::ZERO), instance.transform.matrix3);
    let growth = [0, 1, 2].map(|axis| axes.col((axis + 1) % 3).cross(axes.col((axis + 2) % 3)).length());
    LightNode {
        center: bounds.center(),
        radius: bounds.half_size().length(),
        power: instance.emission * shown.dot(growth.into()) / 4.0,
        reach: f32::MAX,
        source: instance.slot,
        first_area,
        triangle_count: triangle_count(mesh),
        ..LightNode::default()
    }
}

/// Halves `leaves` along their longest axis, again and again, which leaves them in the tree's order.
fn add_tree(leaves: &mut [LightNode], nodes: &mut Vec<LightNode>) {
    if leaves.len() <= 1 {
        return nodes.extend_from_slice(leaves);
    }
    let bounds = Aabb::around(leaves.iter().map(|leaf| leaf.center));
    let (center, axis) = (bounds.center(), bounds.half_size().max_position());
    let farthest =
        |own: fn(&LightNode) -> f32| leaves.iter().map(|it| it.center.distance(center) + own(it)).fold(0.0, f32::max);
    nodes.push(LightNode {
        center,
        radius: if leaves[0].radius < 0.0 { -1.0 } else { farthest(|leaf| leaf.radius) },
        power: leaves.iter().map(|leaf| leaf.power).sum(),
        reach: farthest(|leaf| leaf.reach),
        ..LightNode::default()
    });
    leaves.select_nth_unstable_by(leaves.len() / 2, |a, b| a.center[axis].total_cmp(&b.center[axis]));
    let (left, right) = leaves.split_at_mut(leaves.len() / 2);
    add_tree(left, nodes);
    add_tree(right, nodes);
}
