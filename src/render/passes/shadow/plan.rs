//! Which maps a view needs, and how fine each can be within the atlas's budget.

use glam::{Mat4, Vec3, Vec4};

use super::atlas::DEEPEST_LEVEL;
use super::cascades;
use super::casters::Casters;
use super::views::{self, Face, MapView};
use crate::render::context::Frame;
use crate::render::gpu_scene::{MAX_LEADING_LIGHTS, Placed};
use crate::render::view::Frustum;
use crate::settings::ShadowTechnique;

const MAX_LIGHTS_IN_VIEW: usize = 4096;

/// Half of the least `maxImageArrayLayers`.
const MOST_PAGES: f64 = 128.0;

/// A lamp whose reach is as high as the picture asks for maps of this share of `shadows.size`.
const SIZE_AT_FULL_HEIGHT: f32 = 0.25;

/// A camera deep inside a lamp's reach counts as this share of it away.
const LEAST_DISTANCE: f32 = 1.0 / 16.0;

/// Cascades serve the whole picture, so they ask for this many times what they can get, and are the last to be cut.
const SUN_SHARE: f32 = 16.0;

/// The smallest map is this many kernels wide.
const LEAST_KERNELS: u32 = 8;

/// The view counts as this much wider, for the jitter of its sub-frames.
const VIEW_MARGIN: f32 = 1.1;

pub struct Request {
    pub light: Placed,
    pub casters: Casters,
    pub needs_maps: bool,
}

pub struct Plan {
    pub page_side: u32,
    pub maps: Vec<Map>,
}

pub struct Map {
    pub request: usize,
    /// Among its light's cascades or faces.
    pub index: usize,
    /// Of its tile.
    pub level: u32,
    pub view: MapView,
}

/// What one light would like.
struct Wish {
    request: usize,
    /// Each with its index. A directional light has none.
    faces: Vec<(usize, Face)>,
    map_count: usize,
    /// How many times `shadows.size` is halved: at least, and by what the light covers on the screen.
    least_halvings: u32,
    halvings: f32,
}

impl Plan {
    pub fn of(frame: &Frame, requests: &[Request]) -> Self {
        let (settings, wishes) = (frame.settings, wishes(frame, requests));
        let has_moments = settings.shadows_technique == ShadowTechnique::Variance;
        let pages = settings.shadows_pages.div_ceil(if has_moments { 2 } else { 1 });
        let smallest = LEAST_KERNELS * (settings.odd_kernel() + 1);
        let most = (settings.shadows_size / smallest).max(2).ilog2().min(DEEPEST_LEVEL);
        // The bias is added to the halvings that suns and lamps ask for.
        let halved = |wish: &Wish, [suns, lamps]: [f32; 2]| {
            let bias = if wish.faces.is_empty() { suns } else { lamps };
            ((wish.halvings + bias) as u32).clamp(wish.least_halvings, most)
        };
        let area = |biases| wishes.iter().map(|it| it.map_count as f64 * 0.25f64.powi(halved(it, biases) as i32)).sum();
        let least_area: f64 = area([f32::INFINITY; 2]);
        let least_bias = |biases: &dyn Fn(f32) -> [f32; 2]| {
            let mut steps = (0..100).map(|step| step as f32 / 4.0);
            steps.find(|&bias| area(biases(bias)) <= least_area.max(pages.into())).unwrap_or(f32::INFINITY)
        };
        let of_suns = least_bias(&|bias| [bias; 2]);
        // Halving the suns' maps may have made room for the lamps again.
        let biases = [of_suns, least_bias(&|bias| [of_suns, bias])];
        // The smallest maps may be past the budget, and even need larger pages.
        let doublings = (least_area / MOST_PAGES).log(4.0).ceil().max(0.0) as u32;

        let (page_side, mut maps) = (settings.shadows_size << doublings, Vec::new());
        for wish in &wishes {
            let level = (halved(wish, biases) + doublings).min(DEEPEST_LEVEL);
            let views = wish.views(frame, &requests[wish.request], page_side >> level);
            maps.extend(views.into_iter().map(|(index, view)| Map { request: wish.request, index, level, view }));
        }
        Self { page_side, maps }
    }
}

fn wishes(frame: &Frame, requests: &[Request]) -> Vec<Wish> {
    let camera = frame.view.camera.clip_from_relative(frame.view.aspect());
    let frustum = Frustum::of(Mat4::from_scale(Vec3::new(VIEW_MARGIN, VIEW_MARGIN, 1.0).recip()) * camera);
    // A few keep all of their maps at full size, whatever the camera does.
    let are_few = requests.len().min(frame.scene.lights.casting.len()) <= MAX_LEADING_LIGHTS;
    let seen = (!are_few && !frame.view.sees_everything).then_some(&frustum);
    let needed = requests.iter().enumerate().filter(|(_, it)| it.needs_maps && !it.casters.bounds(frame).is_empty());
    let wish = |(number, request): (usize, &Request)| match request.light.is_directional() {
        true => Wish::of_sun(frame, number, request),
        false => Wish::of_lamp(frame, number, request, seen),
    };
    let mut wishes = Vec::from_iter(needed.map(wish).filter(|wish| wish.map_count > 0));
    if wishes.len() > MAX_LIGHTS_IN_VIEW {
        let limit = MAX_LIGHTS_IN_VIEW;
        frame.warnings.once(format!("over {limit} lights in view ask for shadows; only the {limit} largest get maps"));
        wishes.sort_by(|a, b| a.halvings.total_cmp(&b.halvings));
        wishes.truncate(limit);
    }
    wishes
}

impl Wish {
    fn of_sun(frame: &Frame, request: usize, Request { light, casters, .. }: &Request) -> Self {
        let map_count =
            cascades::fit(frame, casters.bounds(frame), light.direction(), frame.settings.shadows_size).len();
        Self { request, faces: Vec::new(), map_count, least_halvings: 0, halvings: -SUN_SHARE.log2() }
    }

    /// Without a frustum, it does not depend on the view.
    fn of_lamp(
        frame: &Frame,
        request: usize,
        Request { light, casters, .. }: &Request,
        seen: Option<&Frustum>,
    ) -> Self {
        let (camera, all) = (frame.view.camera, Face::all_of(light));
        let (offset, reach) = (light.position() - camera.eye, views::reach(light, Casters::ALL.bounds(frame)));
        let height = camera.half_extent(offset.length().max(LEAST_DISTANCE * reach), 1.0).y;
        let share = seen.map_or(1.0, |_| SIZE_AT_FULL_HEIGHT * reach * all[0].slope() / height);
        let is_needed = |(_, face): &(usize, Face)| {
            let is_lit = !light.is_flat() || face.edges().iter().any(|edge| edge.dot(light.direction()) > 0.0);
            let is_seen = |frustum| frame.view.is_cube_face || is_in_view(frustum, offset, light, *face);
            let has_casters =
                || face.view(frame, light, reach, frame.settings.shadows_size / 2).touching()(casters.bounds(frame));
            is_lit && seen.is_none_or(is_seen) && has_casters()
        };
        let least_halvings = u32::from(all.len() > 1);
        let faces = Vec::from_iter(all.into_iter().enumerate().filter(is_needed));
        Self { request, map_count: faces.len(), faces, least_halvings, halvings: -share.log2() }
    }

    fn views(&self, frame: &Frame, Request { light, casters, .. }: &Request, side: u32) -> Vec<(usize, MapView)> {
        if light.is_directional() {
            let prisms = cascades::fit(frame, casters.bounds(frame), light.direction(), side);
            return prisms.iter().map(|prism| prism.view()).enumerate().collect();
        }
        let far = views::reach(light, Casters::ALL.bounds(frame));
        self.faces.iter().map(|&(index, face)| (index, face.view(frame, light, far, side))).collect()
    }
}

/// Whether a point in view may read that face of a lamp at `offset` from the eye.
fn is_in_view(frustum: &Frustum, offset: Vec3, light: &Placed, face: Face) -> bool {
    let range = light.lamp.light.range.unwrap_or(f32::MAX);
    let reaches = |plane: &Vec4| {
        let approach = face.edges().into_iter().map(|edge| edge.dot(plane.truncate())).fold(0.0, f32::max);
        plane.dot(offset.extend(1.0)) + approach * range >= 0.0
    };
    // An area light's penumbra reads the faces next to its own.
    frustum.touches_sphere(offset, range) && (light.lamp.area.is_some() || frustum.planes.iter().all(reaches))
}
