//! A mesh in clusters, at every level of detail (Karis and others, "Nanite: A Deep Dive", 2021).
//!
//! Neighbouring clusters form a group, which is simplified with its border kept and split into the next level's
//! clusters. So any group can stand in for its simplified self without a crack.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The full mesh included.
pub const MOST_LEVELS: usize = 16;
/// Of a cluster, and so its vertices too.
pub const CLUSTER_TRIANGLES: usize = 128;
/// With fewer triangles, a mesh or a level of it is drawn whole, since its clusters would not pay for their draws.
pub const LEAST_CLUSTERED: usize = 4096;
pub const NO_GROUP: u32 = u32::MAX;

#[derive(Debug, Default, PartialEq)]
pub struct Hierarchy {
    /// Each covers the whole mesh. The first has all of its triangles.
    pub levels: Vec<Level>,
    /// Level after level, for all but the last.
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub clusters: Vec<Cluster>,
    /// The mesh's, cluster after cluster.
    pub vertices: Vec<u32>,
    /// Among their cluster's vertices.
    pub triangles: Vec<[u8; 3]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    pub vertices: Range<u32>,
    pub triangles: Range<u32>,
    /// The one that it is in. The last level has none.
    pub group: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The next level's clusters that it was simplified to. Those of a level's groups follow each other.
    pub simplified: Range<u32>,
    /// How far those lie from the full mesh, in its units.
    pub stray: f32,
    /// No less than `stray`. It also counts their shading and their size.
    pub error: f32,
}

/// Where a mesh keeps its hierarchy. A clone is made to be changed, and so starts without one.
#[derive(Default)]
pub struct KeptHierarchy(pub OnceLock<Arc<Hierarchy>>);

impl Clone for KeptHierarchy {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// It follows from the mesh, and so says nothing of it.
impl fmt::Debug for KeptHierarchy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl Level {
    pub fn vertices_of(&self, cluster: &Cluster) -> &[u32] {
        &self.vertices[span(&cluster.vertices)]
    }

    pub fn corners_of(&self, cluster: &Cluster) -> &[[u8; 3]] {
        &self.triangles[span(&cluster.triangles)]
    }

    /// With the mesh's vertices.
    pub fn triangles_of(&self, cluster: &Cluster) -> impl Iterator<Item = [u32; 3]> {
        let vertices = self.vertices_of(cluster);
        self.corners_of(cluster).iter().map(|corners| corners.map(|corner| vertices[usize::from(corner)]))
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.clusters.iter().flat_map(|cluster| self.triangles_of(cluster)).flatten()
    }

    pub fn push(&mut self, vertices: impl IntoIterator<Item = u32>, triangles: &[[u8; 3]]) {
        let (first_vertex, first_triangle) = (self.vertices.len() as u32, self.triangles.len() as u32);
        self.vertices.extend(vertices);
        self.triangles.extend(triangles);
        self.clusters.push(Cluster {
            vertices: first_vertex..self.vertices.len() as u32,
            triangles: first_triangle..self.triangles.len() as u32,
            group: NO_GROUP,
        });
    }

    /// The clusters of all parts, in their order.
    pub fn joined(parts: Vec<Self>) -> Self {
        let total = |count: fn(&Self) -> usize| parts.iter().map(count).sum();
        let mut all = Self {
            clusters: Vec::with_capacity(total(|part| part.clusters.len())),
            vertices: Vec::with_capacity(total(|part| part.vertices.len())),
            triangles: Vec::with_capacity(total(|part| part.triangles.len())),
        };
        for part in parts {
            part.clusters.iter().for_each(|it| all.push(part.vertices_of(it).iter().copied(), part.corners_of(it)));
        }
        all
    }
}

pub fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
