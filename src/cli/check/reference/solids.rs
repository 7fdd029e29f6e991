//! Boxes and balls, both as a scene file's entities and as shapes that parry casts rays against.

use glam::{DVec2, DVec3, Quat, UVec2, dvec3};
use parry3d::math::Pose;
use parry3d::query::Ray;
use parry3d::shape::SharedShape;

use super::{Camera, pixels, ron};

/// Edges are avoided by this share of a pixel, which covers snapped vertices and a ball's flat triangles.
const EDGE_MARGIN: f64 = 0.5;

#[derive(Default)]
pub struct Solids {
    shapes: Vec<(Pose, SharedShape)>,
    /// For each, the fields of its entity.
    fields: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    /// In the order in which they were added.
    pub solid: usize,
    pub point: DVec3,
    pub normal: DVec3,
}

impl Solids {
    /// Turned by `degrees` about Y.
    pub fn cuboid(self, center: impl Into<DVec3>, size: impl Into<DVec3>, degrees: f32) -> Self {
        let size = size.into();
        let [x, y, z] = (size / 2.0).as_vec3().to_array();
        self.push(center.into(), degrees, SharedShape::cuboid(x, y, z), &format!("Box(size: {})", ron(size)))
    }

    pub fn ball(self, center: impl Into<DVec3>, radius: f32) -> Self {
        self.push(center.into(), 0.0, SharedShape::ball(radius), &format!("Sphere(radius: {radius}, segments: 96)"))
    }

    /// Only rays meet these. They have no entity.
    pub fn triangles(mut self, vertices: &[DVec3], indices: Vec<[u32; 3]>) -> Self {
        let vertices = vertices.iter().map(|vertex| vertex.as_vec3()).collect();
        self.shapes.push((Pose::IDENTITY, SharedShape::trimesh(vertices, indices).unwrap()));
        self
    }

    /// A list of entities, without its brackets. Each also gets the `extra` fields.
    pub fn entities(&self, extra: &str) -> String {
        self.fields.iter().map(|fields| format!("({fields}, {extra})")).collect::<Vec<_>>().join(", ")
    }

    /// A ray that starts inside a solid hits it at once.
    pub fn cast(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let ray = Ray::new(origin.as_vec3(), direction.as_vec3());
        let hits = self.shapes.iter().enumerate().filter_map(|(solid, (pose, shape))| {
            Some((solid, shape.cast_ray_and_get_normal(pose, &ray, f32::MAX, true)?))
        });
        let (solid, hit) = hits.min_by(|(_, a), (_, b)| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        Some(Hit { solid, point: origin + direction * f64::from(hit.time_of_impact), normal: hit.normal.as_dvec3() })
    }

    /// Whether the way from `origin` is free for that distance.
    pub fn is_clear(&self, origin: DVec3, direction: DVec3, distance: f64) -> bool {
        let ray = Ray::new(origin.as_vec3(), direction.as_vec3());
        !self.shapes.iter().any(|(pose, shape)| shape.intersects_ray(pose, &ray, distance as f32))
    }

    /// Where a pixel sees the plane y = 0, unless a solid is in front of it.
    pub fn floor_at(&self, camera: &Camera, pixel: UVec2) -> Option<DVec3> {
        let point = camera.on_plane(pixel, DVec3::Y)?;
        self.seen(camera, pixel)?.is_none().then_some(point)
    }

    /// What a pixel shows: `Some(None)` for the background, and `None` if an outline or a crease is too near to say.
    pub fn seen(&self, camera: &Camera, pixel: UVec2) -> Option<Option<Hit>> {
        let ray = camera.ray(pixel);
        let (hit, (a, b)) = (self.cast(camera.eye, ray), ray.any_orthonormal_pair());
        let agrees = |side: DVec3| match (hit, self.cast(camera.eye, ray + side * EDGE_MARGIN / camera.focal_length()))
        {
            (Some(hit), Some(other)) => hit.solid == other.solid && hit.normal.dot(other.normal) > 0.99,
            (hit, other) => hit.is_none() && other.is_none(),
        };
        [a, b, -a, -b].into_iter().all(agrees).then_some(hit)
    }

    fn push(mut self, center: DVec3, degrees: f32, shape: SharedShape, source: &str) -> Self {
        self.shapes.push((Pose::from_parts(center.as_vec3(), Quat::from_rotation_y(degrees.to_radians())), shape));
        self.fields.push(format!("position: {}, rotation: (0, {degrees}, 0), shape: {source}", ron(center)));
        self
    }
}

/// A dozen boxes that stand on y = 0, or hover a little over it. They may overlap.
pub fn random_boxes(seed: u64) -> Solids {
    // Lehmer's generator, with Park and Miller's constants.
    let mut state = 123_456_789 * seed;
    let mut between = |low: f64, high: f64| {
        state = state * 48_271 % 0x7fff_ffff;
        low + (high - low) * state as f64 / f64::from(0x7fff_ffff)
    };
    (0..12).fold(Solids::default(), |solids, _| {
        let size = dvec3(between(0.2, 1.0), between(0.2, 1.4), between(0.2, 1.0));
        let center = dvec3(between(-3.0, 3.0), size.y / 2.0 + between(-0.6, 0.6).max(0.0), between(-2.5, 2.0));
        solids.cuboid(center, size, between(0.0, 90.0) as f32)
    })
}

/// The triangles of a `Grid` or a `Strip`. `vertex` is given a place from (0, 0) to (1, 1).
pub fn sheet(cells: UVec2, vertex: impl Fn(DVec2) -> DVec3) -> Solids {
    let vertices: Vec<_> = pixels(cells + 1).map(|at| vertex(at.as_dvec2() / cells.as_dvec2())).collect();
    let cell = |at: UVec2| {
        let [above, below] = [at.y, at.y + 1].map(|row| row * (cells.x + 1) + at.x);
        [[above, below, below + 1], [above, below + 1, above + 1]]
    };
    Solids::default().triangles(&vertices, pixels(cells).flat_map(cell).collect())
}
