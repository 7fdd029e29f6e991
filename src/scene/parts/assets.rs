//! The meshes and materials that a scene can show, each once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parry3d::shape::TriMesh;

use super::posing::PoseBounds;
use crate::asset::{Aabb, ImageData, Material, Mesh, quake3};
use crate::glsl::Uniform;
use crate::scene::file::Deformer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeformerId(pub u32);

/// As a component, it places that map.
#[derive(Clone, Copy)]
pub struct MapId(pub usize);

pub struct MeshAsset {
    pub mesh: Arc<Mesh>,
    pub bounds: Aabb,
    pub(in crate::scene) pose_bounds: PoseBounds,
    /// Built for the first ray that reaches the mesh's box.
    pub(in crate::scene) triangles: OnceLock<Option<TriMesh>>,
}

pub struct Assets {
    /// Different for every scene that is loaded, and after more has been added.
    pub id: u64,
    pub meshes: Vec<MeshAsset>,
    pub materials: Vec<Arc<Material>>,
    pub deformers: Vec<Deformer>,
    /// The textures that spot lights project.
    pub cookies: Vec<Arc<ImageData>>,
    pub maps: Vec<Arc<quake3::Map>>,
    /// Of the materials' snippets, in the order of their values.
    pub uniforms: Vec<Uniform>,
    indices_by_address: HashMap<usize, u32>,
}

impl Assets {
    pub(in crate::scene) fn new() -> Self {
        Self {
            id: unique_number(),
            meshes: Vec::new(),
            materials: Vec::new(),
            deformers: Vec::new(),
            cookies: Vec::new(),
            maps: Vec::new(),
            uniforms: Vec::new(),
            indices_by_address: HashMap::new(),
        }
    }

    pub(in crate::scene) fn counts(&self) -> [usize; 5] {
        [self.meshes.len(), self.materials.len(), self.deformers.len(), self.cookies.len(), self.maps.len()]
    }

    pub fn mesh(&self, id: MeshId) -> &MeshAsset {
        &self.meshes[id.0 as usize]
    }

    pub(in crate::scene) fn add_mesh(&mut self, mesh: &Arc<Mesh>) -> MeshId {
        MeshId(*self.indices_by_address.entry(Arc::as_ptr(mesh).addr()).or_insert_with(|| {
            let (bounds, pose_bounds) = (Aabb::around(mesh.positions.iter().copied()), PoseBounds::of(mesh));
            self.meshes.push(MeshAsset { mesh: mesh.clone(), bounds, pose_bounds, triangles: OnceLock::new() });
            self.meshes.len() as u32 - 1
        }))
    }

    pub(in crate::scene) fn add_map(&mut self, map: quake3::Map) -> MapId {
        self.maps.push(Arc::new(map));
        MapId(self.maps.len() - 1)
    }

    pub(in crate::scene) fn add_deformer(&mut self, deformer: Deformer) -> DeformerId {
        let known = self.deformers.iter().position(|known| *known == deformer);
        self.deformers.extend(known.is_none().then_some(deformer));
        DeformerId(known.unwrap_or(self.deformers.len() - 1) as u32)
    }

    pub(in crate::scene) fn add_material(&mut self, material: &Arc<Material>) -> MaterialId {
        MaterialId(*self.indices_by_address.entry(Arc::as_ptr(material).addr()).or_insert_with(|| {
            self.materials.push(material.clone());
            self.materials.len() as u32 - 1
        }))
    }
}

/// Larger at each call, in whichever scene. A renderer compares these to see what has changed.
pub fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
