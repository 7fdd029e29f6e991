//! The GPU's copy of a scene. Meshes and materials go up once; instances, only when they change.

mod batches;
mod instances;
mod materials;
mod meshes;
mod placeholders;
mod posed;

use std::rc::Rc;
use std::sync::mpsc;

use ash::vk;
use hecs::Entity;

use super::shaders::{DrawCommand, MaterialInputs};
use crate::graph::{Buffer, Geometry, Graph, RasterState, Result};
use crate::scene::{Drawable, Posed, Revisions, Scene};
pub use batches::{Batches, RunKey};
use batches::{Entry, Sorted};
use instances::Instances;
use materials::Materials;
pub use materials::Phase;
use meshes::Meshes;
pub use placeholders::Placeholders;
use posed::PosedMeshes;

pub struct Store {
    pub batches: Rc<Batches>,
    assets: u64,
    seen: Revisions,
    meshes: Meshes,
    materials: Materials,
    instances: Instances,
    posed: PosedMeshes,
}

/// Batches that another thread is sorting.
pub struct Batching(Option<mpsc::Receiver<Sorted>>);

impl Store {
    /// What `kept` holds, if that is this scene's; otherwise a new copy.
    pub fn of<'a>(
        kept: &'a mut Option<Self>,
        graph: &mut Graph,
        scene: &Scene,
        placeholders: &Placeholders,
    ) -> Result<&'a mut Self> {
        let assets = scene.assets();
        let store = match kept.take().filter(|store| store.assets == assets.id) {
            Some(store) => store,
            None => Self {
                batches: Rc::new(Batches::upload(graph, Sorted::default())?),
                assets: assets.id,
                seen: Revisions::default(),
                meshes: Meshes::upload(graph, assets)?,
                materials: Materials::upload(graph, assets, placeholders)?,
                instances: Instances::new(graph)?,
                posed: PosedMeshes::upload(graph, assets)?,
            },
        };
        Ok(kept.insert(store))
    }

    /// Uploads what has changed, and poses meshes. The result goes to `adopt_batches` before anything is drawn.
    pub fn update(&mut self, graph: &mut Graph, scene: &Scene) -> Result<Batching> {
        let seen = std::mem::replace(&mut self.seen, scene.stage().revisions);
        let mut batching = Batching(None);
        if seen.roster != self.seen.roster {
            self.posed.allocate(graph, scene)?;
            let mut drawables = scene.stage().world.query::<(Entity, &Drawable, Option<&Posed>)>();
            let entries = drawables
                .iter()
                .map(|(entity, drawable, posed)| self.entry(entity, drawable, posed.is_some()))
                .collect();
            let (sender, receiver) = mpsc::channel();
            // If the frame fails first, nobody is left to tell.
            rayon::spawn(move || drop(sender.send(batches::sort(entries))));
            batching = Batching(Some(receiver));
        }
        self.instances.update(graph, scene.stage(), seen)?;
        self.posed.pose(graph, scene, seen)?;
        Ok(batching)
    }

    pub fn adopt_batches(&mut self, graph: &mut Graph, batching: Batching) -> Result<()> {
        if let Some(receiver) = batching.0 {
            self.batches = Rc::new(Batches::upload(graph, receiver.recv().expect("sorting does not fail"))?);
        }
        Ok(())
    }

    pub fn instances(&self) -> Buffer {
        self.instances.buffer.clone()
    }

    pub fn material(&self, key: &RunKey) -> MaterialInputs {
        let inputs = self.materials.inputs(key.material);
        // Without normals, lines and points have nothing to be lit by.
        let is_unlit = inputs.is_unlit || (key.flat && key.topology != vk::PrimitiveTopology::TRIANGLE_LIST);
        MaterialInputs { is_unlit, is_flat: key.flat, ..inputs.clone() }
    }

    pub fn is_cut_out(&self, key: &RunKey) -> bool {
        self.materials.inputs(key.material).is_cut_out
    }

    /// `slots` says which instance each of a draw's instances is.
    pub fn geometry(&self, key: &RunKey, slots: &Buffer) -> Geometry {
        let vertices = if key.posed { &self.posed.vertices } else { &self.meshes.vertices };
        Geometry { vertices: vertices.streams(slots), indices: Some(self.meshes.indices.clone()) }
    }

    /// Tests and writes depth, and culls back faces unless the material has two sides.
    pub fn state(&self, key: &RunKey) -> RasterState {
        RasterState {
            vertex_streams: &meshes::STREAMS,
            topology: key.topology,
            cull_mode: if key.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK },
            front_face: if key.mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE },
            depth_test: Some(vk::CompareOp::GREATER_OR_EQUAL),
            depth_write: true,
            ..RasterState::PLAIN
        }
    }

    fn entry(&self, entity: Entity, drawable: &Drawable, posed: bool) -> Entry {
        let (mesh, (phase, double_sided)) =
            (self.meshes.range(drawable.mesh), self.materials.traits(drawable.material));
        let key = RunKey {
            phase,
            material: drawable.material,
            double_sided,
            topology: mesh.topology,
            flat: mesh.flat,
            posed,
            mirrored: drawable.mirrored,
            casts_shadow: drawable.casts_shadow,
        };
        let first_vertex = if posed { self.posed.first_vertex(drawable.slot) } else { mesh.first_vertex };
        let draw = DrawCommand {
            index_count: mesh.index_count,
            first_index: mesh.first_index,
            vertex_offset: first_vertex as i32,
            ..DrawCommand::default()
        };
        Entry { key, draw, slot: drawable.slot, entity }
    }
}
