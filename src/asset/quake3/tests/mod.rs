//! The readers, without a renderer.

mod geometry;
mod mutation;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use super::files::Files;
use super::*;
use crate::asset::import::job::Job;
use crate::asset::{AssetError, Pixels};
use crate::watch::FilesRead;

const BSP: &str = "maps/cloister.bsp";
const SCRIPT: &str = "scripts/cloister.shader";

static CLOISTER: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(builtin::files);

/// Without images, which are a library's work to read.
fn load(bsp: &[u8], script: &[u8]) -> Result<Map, AssetError> {
    let files = Files::in_memory([(BSP.into(), bsp.into()), (SCRIPT.into(), script.into())].into());
    Job::run(Path::new("test"), &FilesRead::default(), |job| open::load(job, &files, builtin::NAME))
        .inspect(check_contract)
}

fn check_contract(map: &Map) {
    assert!(!map.indices.is_empty() && map.indices.len().is_multiple_of(3) && !map.starts.is_empty());
    assert!(map.indices.iter().all(|&index| (index as usize) < map.vertices.len()));
    let is_finite = |it: &Vertex| (it.position + it.normal).is_finite() && (it.uv + it.lightmap_uv).is_finite();
    assert!(map.vertices.iter().all(is_finite));
    assert!(map.collision.iter().flatten().all(|point| point.abs().max_element() <= 2.0 * limits::FARTHEST));
    for batch in &map.batches {
        assert!(batch.shader < map.shaders.len());
        for surface in &map.surfaces[batch.surfaces.clone()] {
            assert!(surface.indices.end <= map.indices.len() && surface.bounds.half_size().is_finite());
        }
    }
    for start in &map.starts {
        assert!(start.eye.is_finite() && start.yaw.is_finite());
        if let Some(faces) = map.visibility.faces_from(start.eye) {
            let listed = map.surfaces.iter().map(|it| it.face).chain(map.flares.iter().map(|it| it.face));
            assert!(listed.max() < Some(faces.len()));
        }
    }
    for shader in &map.shaders {
        assert!(shader.stages.len() <= shader::MAX_STAGES && shader.sort.is_finite());
        for (stage, time) in shader.stages.iter().flat_map(|stage| [(stage, 0.0), (stage, 86_400.0)]) {
            let (uv_map, waves) = stage.uv_map(time);
            assert!(uv_map.is_finite() && waves.iter().all(|wave| wave.is_finite()) && stage.tint(time).is_finite());
            if let shader::Source::Images { names, .. } = &stage.source {
                assert!(!names.is_empty() && names.iter().all(|name| map.images.contains_key(name)));
            }
        }
    }
    let ImageData { size, pixels, .. } = &*map.atlas.image;
    let Pixels::Rgba8(bytes) = pixels.keep() else { panic!("compressed") };
    assert_eq!(bytes.len(), 4 * size.element_product() as usize);
}
