//! Traces the built-in map's light: the sun and the lamps with their shadows, then the sky and one bounce.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;
use rayon::prelude::*;

use super::parts::{Plan, holds};
use super::plan::{SKYLIGHT, SUNLIGHT, TO_SUN};
use super::sheet::Sheet;

/// In map units, between samples. Light that has bounced changes slowly.
const DIRECT_SPACING: f32 = 8.0;
const INDIRECT_SPACING: f32 = 28.0;

/// Samples keep this far from their surface and from its edges.
const CLEARANCE: f32 = 1.5;

const INDIRECT_RAYS: u32 = 32;
const ALBEDO: Vec3 = vec3(0.6, 0.48, 0.34);

/// Stands for all further bounces.
const AMBIENT: Vec3 = vec3(0.014, 0.013, 0.016);

/// Less than this from a lamp is not worth a shadow ray.
const FAINTEST: f32 = 0.004;

/// Linear light, in rows. The outermost samples lie on the sheet's edges.
pub struct Chart {
    pub size: UVec2,
    pub light: Vec<Vec3>,
}

/// A chart for each sheet that takes light.
pub fn bake(plan: &Plan) -> Vec<Option<Chart>> {
    let tracer = Tracer::of(plan);
    let charts = |spacing: f32, light: &(dyn Fn(Vec3, Vec3) -> Vec3 + Sync)| -> Vec<_> {
        let chart = |sheet: &Sheet| sheet.finish.is_lit().then(|| Chart::sampled(plan, sheet, spacing, light));
        plan.sheets.par_iter().map(chart).collect()
    };
    let direct = charts(DIRECT_SPACING, &|position, normal| tracer.direct(position, normal));
    let indirect = charts(INDIRECT_SPACING, &|position, normal| tracer.indirect(&direct, position, normal));
    let sum = |(direct, indirect): (Option<Chart>, Option<Chart>)| {
        let (direct, indirect) = (direct?, indirect?);
        let light = direct.places().zip(&direct.light).map(|(place, light)| light + indirect.at(place) + AMBIENT);
        Some(Chart { size: direct.size, light: light.collect() })
    };
    direct.into_iter().zip(indirect).map(sum).collect()
}

impl Chart {
    /// Blurred, which hides the steps in shadows. Samples inside a block do not count, so no dark leaks out of it.
    fn sampled(plan: &Plan, sheet: &Sheet, spacing: f32, light: impl Fn(Vec3, Vec3) -> Vec3) -> Self {
        let (size, margin) = (sheet.samples(spacing), (CLEARANCE / sheet.lengths()).min(Vec2::splat(0.5)));
        let chart = Self { size, light: Vec::new() };
        let sample = |place: Vec2| {
            let (position, normal) = sheet.at(place.clamp(margin, 1.0 - margin));
            let position = position + normal * CLEARANCE;
            let is_free = plan.is_open(position) && !plan.blocks.iter().any(|block| holds(block, position));
            if is_free { light(position, normal).extend(1.0) } else { glam::Vec4::ZERO }
        };
        let samples: Vec<_> = chart.places().map(sample).collect();
        let blurred = |index: u32| {
            let taps = (0..9).map(|tap| {
                let step = uvec2(tap % 3, tap / 3);
                let at = (uvec2(index % size.x, index / size.x) + step).clamp(UVec2::ONE, size) - 1;
                samples[(at.y * size.x + at.x) as usize] * (step % 2 + 1).element_product() as f32
            });
            let sum: glam::Vec4 = taps.sum();
            sum.truncate() / sum.w.max(1.0)
        };
        Self { size, light: (0..size.element_product()).map(blurred).collect() }
    }

    fn places(&self) -> impl Iterator<Item = Vec2> {
        let Self { size, .. } = *self;
        (0..size.element_product())
            .map(move |index| uvec2(index % size.x, index / size.x).as_vec2() / (size - 1).as_vec2())
    }

    fn at(&self, place: Vec2) -> Vec3 {
        let place = place.clamp(Vec2::ZERO, Vec2::ONE) * (self.size - 1).as_vec2();
        let first = place.as_uvec2().min(self.size - 2);
        let share = place - first.as_vec2();
        let row = |y: u32| &self.light[(y * self.size.x + first.x) as usize..];
        let [upper, lower] = [first.y, first.y + 1].map(|y| row(y)[0].lerp(row(y)[1], share.x));
        upper.lerp(lower, share.y)
    }
}

struct Tracer<'a> {
    plan: &'a Plan,
    /// Without the sky, so a ray that hits nothing has reached it.
    mesh: TriMesh,
    /// For each triangle, its sheet and where in that its middle lies.
    owners: Vec<(usize, Vec2)>,
}

impl<'a> Tracer<'a> {
    fn of(plan: &'a Plan) -> Self {
        let (mut points, mut triangles, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (index, sheet) in plan.sheets.iter().enumerate().filter(|(_, sheet)| sheet.finish.is_lit()) {
            let (mesh, first) = (sheet.triangles(), points.len() as u32);
            points.extend(mesh.vertices.iter().map(|vertex| vertex.position));
            for corners in mesh.indices.as_chunks::<3>().0 {
                triangles.push(corners.map(|corner| first + corner));
                owners.push((index, corners.iter().map(|&it| mesh.vertices[it as usize].lightmap_uv / 3.0).sum()));
            }
        }
        Self { plan, mesh: TriMesh::new(points, triangles).expect("the map has faces"), owners }
    }

    fn direct(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let lamps = self.plan.lamps.iter().map(|lamp| {
            let (direction, distance) = (lamp.position - position).normalize_and_length();
            // A flame is no point, so its light stops growing near it.
            (direction, distance, lamp.strength / (distance * distance + 2500.0))
        });
        let arriving = |(direction, distance, strength): (Vec3, f32, Vec3)| {
            let light = strength * normal.dot(direction);
            let is_hidden = || self.mesh.intersects_local_ray(&Ray::new(position, direction), distance);
            (light.max_element() > FAINTEST && !is_hidden()).then_some(light)
        };
        lamps.chain([(TO_SUN.normalize(), f32::MAX, SUNLIGHT)]).filter_map(arriving).sum()
    }

    /// The rays lie on a sunflower's spiral, whose density is the cosine. Each sample turns it differently.
    fn indirect(&self, direct: &[Option<Chart>], position: Vec3, normal: Vec3) -> Vec3 {
        let ((u, v), turn) = (normal.any_orthonormal_pair(), position.dot(vec3(0.7549, 0.5698, 0.4302)) % TAU);
        let arriving = |ray: u32| {
            let share = (ray as f32 + 0.5) / INDIRECT_RAYS as f32;
            let across = Vec2::from_angle(turn + 2.399_963 * ray as f32) * vec2(share, share).map(f32::sqrt);
            let ray = Ray::new(position, u * across.x + v * across.y + normal * (1.0 - share).sqrt());
            let Some(hit) = self.mesh.cast_local_ray_and_get_normal(&ray, f32::MAX, false) else { return SKYLIGHT };
            // Back faces are numbered after the fronts.
            let (sheet, place) = self.owners[hit.feature.unwrap_face() as usize % self.owners.len()];
            direct[sheet].as_ref().map_or(Vec3::ZERO, |chart| ALBEDO * chart.at(place))
        };
        (0..INDIRECT_RAYS).map(arriving).sum::<Vec3>() / INDIRECT_RAYS as f32
    }
}
