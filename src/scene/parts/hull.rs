//! The outermost points of a bare model over its clip, to which a camera is fitted.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assets::Assets;
use super::prefab::Body;
use super::subject::Standing;
use crate::asset::Aabb;

const POSES: u32 = 48;

/// Along each side of a cube around the model. Each cell keeps the farthest point that lies towards it.
const CELLS: usize = 16;

pub struct Hull {
    /// Like the points, it leaves out a floor that dwarfs the rest.
    pub bounds: Aabb,
    pub points: Vec<Vec3>,
}

impl Hull {
    /// `None` if the model is no more than a point.
    pub fn of(body: &Body, assets: &Assets, clip: Option<usize>) -> Option<Self> {
        let boxes = body.part_bounds(assets, clip, POSES);
        let standing = Standing::among(boxes.iter().copied());
        let counts = Vec::from_iter(boxes.iter().map(|&bounds| !standing.is_dwarfed_by(bounds)));
        let bounds = boxes.iter().zip(&counts).filter(|it| *it.1).map(|it| *it.0).fold(Aabb::EMPTY, Aabb::union);
        let radius = Some(bounds.half_size().length()).filter(|it| it.is_normal() && !bounds.is_empty())?;
        let (center, scale) = (bounds.center(), bounds.half_size().max(Vec3::splat(1e-6 * radius)).recip());
        let mut farthest = vec![(0.0, center); 6 * CELLS * CELLS];
        body.for_each_point(assets, (clip, POSES), |part, point| {
            let offset = (point - center) * scale;
            let kept = &mut farthest[cell_towards(offset)];
            if counts[part] && offset.length_squared() > kept.0 {
                *kept = (offset.length_squared(), point);
            }
        });
        Some(Self { bounds, points: farthest.into_iter().filter(|it| it.0 > 0.0).map(|it| it.1).collect() })
    }
}

fn cell_towards(offset: Vec3) -> usize {
    let axis = offset.abs().max_position();
    let turned = [offset.yzx(), offset.zxy(), offset][axis];
    let place = (0.5 * turned.xy() / turned.z.abs() + 0.5) * CELLS as f32;
    let [column, row] = place.min(Vec2::splat(CELLS as f32 - 1.0)).to_array().map(|it| it as usize);
    ((2 * axis + usize::from(turned.z < 0.0)) * CELLS + row) * CELLS + column
}
