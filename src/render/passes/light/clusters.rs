//! Sorts lights into the clusters of the view, so that a pixel looks only at those that can reach it.

use glam::{UVec2, Vec3, Vec4};

use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::shaders::{self, ClusterGrid, ClusterInputs, ClusterLayout};
use crate::render::view::View;

/// Along the image's longer side.
const TILES: u32 = 40;
const SLICES: u32 = 32;

/// The lists have room for this many lights per cluster, on average.
const LIST_ROOM: usize = 48;

/// Buffers have room for all lights, so that they stay the same as some come into view.
pub fn clusters(graph: &mut Graph, frame: &Frame) -> Result<ClusterInputs> {
    let ((numbers_in_view, spheres), most) = (in_view(frame), frame.scene.lights.clustered.len());
    if spheres.is_empty() {
        // Its zeros make a grid without slices.
        let unused = || frame.placeholders.buffer.clone();
        return Ok(ClusterInputs {
            clustering: unused(),
            clusters: unused(),
            cluster_lists: unused(),
            has_clusters: most > 0,
        });
    }
    let grid = ClusterGrid { clustered_count: most as u32, ..grid_around(&spheres, frame.view) };
    let (cells, slabs) = (grid.size.element_product() as usize, grid.size.element_sum());
    let (layout, words) = (graph.stream(&[ClusterLayout { grid }])?, spheres.len().div_ceil(32));
    let (in_view, spheres) = (spheres, graph.buffer::<Vec4>("clusters.spheres", most)?);
    let numbers = graph.buffer::<u32>("clusters.numbers", most)?;
    let slab_masks = graph.buffer::<u32>("clusters.slabs", most.div_ceil(32) * slabs as usize)?;
    let ranges = graph.buffer::<UVec2>("clusters.ranges", cells)?;
    let lists = graph.buffer::<u32>("clusters.lists", cells * LIST_ROOM)?;
    let taken = graph.buffer::<u32>("clusters.taken", 1)?;

    graph.upload(&spheres, in_view)?;
    graph.upload(&numbers, numbers_in_view)?;
    graph.fill("clusters", &taken, 0)?;
    let mark =
        shaders::ClusterSlabs { clustering: layout.clone(), spheres: spheres.clone(), slab_masks: slab_masks.clone() };
    graph.compute("clusters", mark, [slabs, words as u32, 1])?;
    let list = shaders::ClusterLists {
        clustering: layout.clone(),
        spheres,
        slab_masks,
        clusters: ranges.clone(),
        lists: lists.clone(),
        taken,
        numbers,
    };
    graph.compute("clusters", list, grid.size.into())?;
    Ok(ClusterInputs { clustering: layout, clusters: ranges, cluster_lists: lists, has_clusters: true })
}

/// The numbers of the clustered lights that reach the view, and spheres around their reach. X is right, Y down, Z ahead.
fn in_view(frame: &Frame) -> (Vec<u32>, Vec<Vec4>) {
    let (lights, View { camera, projection, .. }) = (&frame.scene.lights, frame.view);
    let seen = (lights.first_clustered()..).zip(&lights.clustered).filter_map(|(number, reach)| {
        let center = reach.position - camera.eye + reach.to_center;
        let sphere = (camera.rotation.inverse() * center * Vec3::new(1.0, -1.0, -1.0)).extend(reach.radius);
        projection.frustum.touches_sphere(center, reach.radius).then_some((number, sphere))
    });
    seen.unzip()
}

/// The slices cover only the depths that lights reach, and grow with distance.
fn grid_around(spheres: &[Vec4], view: &View) -> ClusterGrid {
    let near = spheres.iter().map(|sphere| sphere.z - sphere.w).fold(f32::INFINITY, f32::min).max(0.0);
    let far = spheres.iter().map(|sphere| sphere.z + sphere.w).fold(near, f32::max) * 1.001 + f32::MIN_POSITIVE;
    let depth_shift = 4.0 * spheres.iter().map(|sphere| sphere.w).sum::<f32>() / spheres.len() as f32;
    let slice_scale = SLICES as f32 / ((far + depth_shift) / (near + depth_shift)).log2();
    // Even, so that no quad of fragments straddles two tiles.
    let tile_pixels = view.size.max_element().div_ceil(TILES).next_multiple_of(2);
    let view_offset = view.camera.half_extent(0.0, view.aspect());
    ClusterGrid {
        size: view.size.map(|side| side.div_ceil(tile_pixels)).extend(SLICES),
        tile_pixels,
        tile_extent: 2.0 * tile_pixels as f32 / view.size.as_vec2(),
        view_slope: view.camera.half_extent(1.0, view.aspect()) - view_offset,
        view_offset,
        depth_shift,
        slice_scale,
        slice_offset: -(near + depth_shift).log2() * slice_scale,
        light_count: spheres.len() as u32,
        ..ClusterGrid::default()
    }
}
