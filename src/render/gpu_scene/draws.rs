//! What a pass binds to draw the scene, and what it can ask about a run.

use ash::vk;
use glam::Vec3;

use super::deformers::Deformers;
use super::details::Details;
use super::extract::Moment;
use super::joined::Joined;
use super::key::{Phase, RunKey};
use super::last_frame::LastFrame;
use super::material_row::HEIGHT_FEATURES;
use super::meshes::{self, Vertices};
use super::tables::GpuScene;
use crate::asset::Mesh;
use crate::graph::{Buffer, Geometry, GpuError, RasterState, Result};
use crate::render::shaders::material_glsl::{
    ANISOTROPY, BLENDED, CATCHER, CUT_OUT, DISPERSION, DITHERED, DOUBLE_SIDED, FILM, FROSTED, GLASS, OPAQUE_PART,
    OWN_SPECULAR, RELIEF, SOLID, THICK, TRANSLUCENT, TRANSMISSION, TRIPLANAR, UNLIT,
};
use crate::render::shaders::mesh_attributes_glsl::{NORMALS, UVS};
use crate::render::shaders::{DeformInputs, Deformer, GeometryInputs, InstanceInputs, LastInputs, MaterialInputs};
use crate::scene::MeshId;
use crate::settings::{EnvironmentSource, Exposure, Settings};

pub struct MovingDraw {
    pub last: LastInputs,
    pub state: RasterState,
    pub geometry: Geometry,
}

impl GpuScene {
    /// Different for every scene that is loaded.
    pub fn id(&self) -> u64 {
        self.tables.assets
    }

    pub fn instances(&self) -> InstanceInputs {
        self.tables.instances.inputs.clone()
    }

    /// The CPU's copy.
    pub fn mesh(&self, mesh: MeshId) -> &Mesh {
        &self.tables.meshes.sources[mesh.0 as usize]
    }

    /// Those at rest, and those that are posed.
    pub fn vertices(&self) -> [&Vertices; 2] {
        [&self.tables.meshes.vertices, &self.tables.posed.vertices]
    }

    /// For `lib/geometry.glsl`.
    pub fn geometry_inputs(&self) -> GeometryInputs {
        let [still, posed] = self.vertices();
        GeometryInputs {
            meshes: self.tables.meshes.table.clone(),
            indices: self.tables.meshes.indices.clone(),
            positions: still.positions.clone(),
            frames: still.frames.clone(),
            paints: still.paint.clone(),
            more_uv_pairs: still.more_uvs.clone(),
            posed_positions: posed.positions.clone(),
            posed_frames: posed.frames.clone(),
            posed_paints: posed.paint.clone(),
            posed_more_uv_pairs: posed.more_uvs.clone(),
            rest_positions: posed.rest_positions.clone(),
        }
    }

    /// Where a mesh at rest has its positions, and where its indices.
    pub fn mesh_buffers(&self, mesh: MeshId) -> [Buffer; 2] {
        let (meshes, range) = (&self.tables.meshes, self.tables.meshes.range(mesh));
        let span = |first: u32, count: usize| first as usize..first as usize + count;
        [
            meshes.vertices.positions.slice::<Vec3>(span(range.first_vertex, self.mesh(mesh).positions.len())),
            meshes.indices.slice::<u32>(span(range.first_index, range.index_count as usize)),
        ]
    }

    /// By their numbers.
    pub fn deformers(&self) -> &[Deformer] {
        &self.tables.deformers.numbers
    }

    pub fn strongest_emission(&self) -> f32 {
        self.tables.materials.strongest_emission
    }

    pub fn smoothest_metal(&self) -> f32 {
        self.tables.materials.smoothest_metal
    }

    pub fn has(&self, phase: Phase) -> bool {
        self.batches.runs.iter().any(|run| run.key.phase == phase)
    }

    pub fn has_unlit(&self) -> bool {
        self.batches.runs.iter().any(|run| self.has_feature(&run.key, UNLIT))
    }

    pub fn has_anisotropy(&self) -> bool {
        self.tables.materials.features() & ANISOTROPY != 0
    }

    pub fn has_own_specular(&self) -> bool {
        self.tables.materials.features() & OWN_SPECULAR != 0
    }

    pub fn has_translucent(&self) -> bool {
        self.tables.materials.features() & TRANSLUCENT != 0
    }

    pub fn has_dispersion(&self) -> bool {
        self.tables.materials.features() & DISPERSION != 0
    }

    /// Whether time alone changes what both raster and rays see.
    pub fn surfaces_follow_time(&self, settings: &Settings) -> bool {
        let has_snippet = |key: &RunKey| self.tables.materials.class(key.material).surface_snippet != 0;
        self.batches.runs.iter().any(|run| run.key.deformer.is_some() || has_snippet(&run.key))
            || (settings.environment == EnvironmentSource::Clouds && settings.clouds_wind > 0.0)
            || self.now.shake_degrees > 0.0
    }

    /// The same for what only raster shows. Focus eases, and unlit colours follow an adapting exposure.
    pub fn effects_follow_time(&self, settings: &Settings) -> bool {
        let Moment { emitters, arcs, waters, .. } = &self.now;
        !(emitters.is_empty() && arcs.is_empty() && waters.is_empty() && self.levels.is_empty())
            || self.baking.is_some()
            || settings.finds_focus()
            || self.batches.runs.iter().any(|run| self.has_feature(&run.key, FILM))
            || (settings.exposure == Exposure::Auto && self.has_unlit())
    }

    /// Without what a view adds; see `Frame::material`.
    pub fn material(&self, key: &RunKey) -> MaterialInputs {
        let inputs = self.tables.materials.inputs(key.material).clone();
        // Its raster state has these, and its shaders are the same either way.
        MaterialInputs {
            features: self.features(key) & !(BLENDED | DOUBLE_SIDED),
            attributes: key.attributes,
            ..inputs
        }
    }

    /// As a light sees it.
    pub fn caster_material(&self, key: &RunKey) -> MaterialInputs {
        MaterialInputs { features: self.features(key) & !HEIGHT_FEATURES, ..self.material(key) }
    }

    /// For a shader that may meet any material on any mesh.
    pub fn any_material(&self) -> Result<MaterialInputs> {
        let cause = || GpuError::Unsupported("the table of materials is past maxStorageBufferRange".into());
        let attributes = self.batches.runs.iter().fold(0, |all, run| all | run.key.attributes);
        Ok(MaterialInputs { attributes, ..self.tables.materials.any().ok_or_else(cause)?.clone() })
    }

    pub fn deform(&self, key: &RunKey) -> DeformInputs {
        let (inputs, class) = (self.tables.deformers.get(key.deformer), self.tables.materials.class(key.material));
        DeformInputs {
            is_thinned: key.thinned,
            varied: key.attributes,
            varies_solid_position: self.has_feature(key, SOLID | TRIPLANAR | FILM)
                || class.surface_snippet != 0
                || Deformers::are_waves(&inputs),
            // Waves stay with the world, and their pixels have to know where in it they are.
            carries_solid: key.moves && !Deformers::are_waves(&inputs),
            deform_snippet: class.deform_snippet,
            ..inputs
        }
    }

    pub fn has_holes(&self, key: &RunKey) -> bool {
        self.has_feature(key, CUT_OUT | DITHERED | OPAQUE_PART)
    }

    /// It is blended, and counts as opaque where its alpha is 1.
    pub fn has_opaque_part(&self, key: &RunKey) -> bool {
        key.phase == Phase::Blended && self.has_feature(key, OPAQUE_PART)
    }

    /// What shows through it may be shifted or blurred.
    pub fn refracts(&self, key: &RunKey) -> bool {
        self.has_feature(key, THICK | FROSTED) || self.may_be_water(key)
    }

    pub fn is_solid_glass(&self, key: &RunKey) -> bool {
        self.has_feature(key, THICK) && !self.has_waves(key)
    }

    pub fn is_catcher(&self, key: &RunKey) -> bool {
        self.has_feature(key, CATCHER)
    }

    pub fn may_be_water(&self, key: &RunKey) -> bool {
        self.transmits(key) && self.has_waves(key)
    }

    /// Its near side stands for the whole way through it.
    pub fn is_volume(&self, key: &RunKey) -> bool {
        self.has_feature(key, THICK) && !key.open && !self.has_waves(key)
    }

    /// Whether time alone may change its shadow.
    pub fn shadow_follows_time(&self, key: &RunKey) -> bool {
        let has_snippet = self.tables.materials.class(key.material).surface_snippet != 0;
        key.deformer.is_some() || (has_snippet && (key.phase.is_transparent() || self.has_holes(key)))
    }

    pub fn has_relief(&self, key: &RunKey) -> bool {
        self.has_feature(key, RELIEF)
    }

    /// It writes the depth of its relief.
    pub fn is_relief(&self, key: &RunKey) -> bool {
        (key.phase.is_opaque() || self.has_opaque_part(key)) && self.has_relief(key)
    }

    /// It shows the scene through the probe.
    pub fn is_mirror(&self, key: &RunKey) -> bool {
        self.has_feature(key, GLASS | FILM)
    }

    pub fn transmits(&self, key: &RunKey) -> bool {
        self.has_feature(key, TRANSMISSION)
    }

    /// An unlit surface emits its base colour.
    pub fn emits(&self, key: &RunKey) -> bool {
        self.tables.materials.class(key.material).emits || self.has_feature(key, UNLIT)
    }

    /// `slots` says which instance each of a draw's instances is.
    pub fn geometry(&self, key: &RunKey, slots: &Buffer) -> Geometry {
        let vertices = self.vertices()[usize::from(key.posed)].streams(slots, key);
        Geometry { vertices, indices: Some(self.tables.meshes.indices.clone()) }
    }

    /// For the draws of `Batches::levels`, and of clusters.
    pub fn geometry_of_levels(&self, key: &RunKey, slots: &Buffer) -> Geometry {
        if key.is_joined {
            let Joined { indices, slots } = &self.batches.joined;
            return Geometry { indices: Some(indices.clone()), ..self.geometry(key, slots) };
        }
        let geometry = self.geometry(key, slots);
        let own = self.details().filter(|_| key.has_levels).map(|details| details.indices.clone());
        Geometry { indices: own.or(geometry.indices), ..geometry }
    }

    /// Once a frame has wanted levels of detail.
    pub fn details(&self) -> Option<&Details> {
        self.tables.details.as_ref()
    }

    /// For `lib/motion_vertex.glsl`, with the state and the streams that it needs.
    pub fn in_last_frame(&self, last: &LastFrame, key: &RunKey, mut geometry: Geometry) -> MovingDraw {
        let [still, _] = self.vertices();
        geometry.vertices.extend(if key.posed {
            last.posed.clone()
        } else {
            [&still.positions, &still.frames].map(Clone::clone)
        });
        let DeformInputs { deformer: last_deformer, field: last_field, .. } = last.deformers.get(key.deformer);
        MovingDraw {
            last: LastInputs { last_rows: last.transforms.clone(), last_deformer, last_field, is_mover: key.moves },
            state: RasterState { vertex_streams: meshes::moving_layout(key), ..self.state(key) },
            geometry,
        }
    }

    pub fn has_waves(&self, key: &RunKey) -> bool {
        Deformers::are_waves(&self.tables.deformers.get(key.deformer))
    }

    /// Tests and writes depth, and culls back faces unless the material has two sides.
    pub fn state(&self, key: &RunKey) -> RasterState {
        RasterState {
            vertex_streams: meshes::layout(key),
            topology: key.topology,
            cull_mode: if key.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK },
            front_face: if key.mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE },
            depth_test: Some(vk::CompareOp::GREATER_OR_EQUAL),
            depth_write: true,
            ..RasterState::PLAIN
        }
    }

    fn has_feature(&self, key: &RunKey, any: u32) -> bool {
        self.features(key) & any != 0
    }

    fn features(&self, key: &RunKey) -> u32 {
        let class = self.tables.materials.class(key.material);
        let own = if key.has(UVS) { class.features } else { class.features_without_uvs };
        // Without normals, lines and points have nothing to be lit by.
        if key.has(NORMALS) || key.is_triangles() { own } else { own | UNLIT }
    }
}
