//! Finds the strong, small sources in a panorama, so that lights which cast shadows can take their place.
//! A sun is exactly the light that is cut out of the panorama, so the sum stays the same.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DVec3, UVec2, Vec3};
use rayon::prelude::*;

use super::Environment;

const MOST_SUNS: usize = 3;

/// Of all the panorama's light. A weaker source would cost maps for a shadow that hardly shows.
const LEAST_SHARE: f64 = 0.015;

/// In radians: a sun lies within the first of its middle, and what is behind it is judged out to the second.
const RADIUS: f64 = 0.1;
const SURROUNDINGS: f64 = 0.15;

/// What is this many times as bright as its surroundings belongs to the sun.
const CONTRAST: f64 = 2.0;

/// The search adds the panorama up in a grid of this many rows, and looks at the brightest cells.
const ROWS: u32 = 45;
const CANDIDATES: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Sun {
    /// Towards it, before the panorama is turned.
    pub direction: Vec3,
    pub lux: Vec3,
    /// Across a disc that spreads as widely.
    pub degrees: f32,
    cut: Cut,
}

/// All that is brighter than `ceiling`, within `RADIUS` of `middle`.
#[derive(Clone, Copy, Debug)]
struct Cut {
    middle: DVec3,
    ceiling: f64,
}

struct Texel {
    index: usize,
    direction: DVec3,
    solid_angle: f64,
    radiance: DVec3,
}

/// The strongest first.
pub fn find_suns(panorama: &Environment) -> Vec<Sun> {
    let mut cells = Vec::from_par_iter((0..ROWS).into_par_iter().flat_map_iter(|row| row_of_cells(panorama, row)));
    let total: f64 = cells.iter().map(|(flux, _)| flux).sum();
    cells.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let mut suns = Vec::<Sun>::new();
    for &(_, start) in cells.iter().take(CANDIDATES) {
        // A cell may hold only the rim of a source, so the second try starts from the middle of what the first found.
        let sun = sun_around(panorama, start).and_then(|first| sun_around(panorama, first.direction.as_dvec3()));
        let is_apart = |sun: &Sun| suns.iter().all(|it| it.cut.middle.angle_between(sun.cut.middle) > 2.0 * RADIUS);
        suns.extend(sun.filter(|sun| f64::from(sun.lux.element_sum()) >= LEAST_SHARE * total && is_apart(sun)));
    }
    suns.sort_by(|a, b| b.lux.element_sum().total_cmp(&a.lux.element_sum()));
    suns.truncate(MOST_SUNS);
    suns
}

/// The texels that the suns are cut out of: the index of each, and what is left of it.
pub fn without_suns(panorama: &Environment, suns: &[Sun]) -> impl Iterator<Item = (usize, Vec3)> {
    suns.iter().flat_map(move |sun| {
        let left = move |texel: Texel| (texel.index, (texel.radiance - sun.cut.excess(&texel)).as_vec3());
        texels_within(panorama, sun.cut.middle, RADIUS).map(left)
    })
}

impl Cut {
    fn excess(self, texel: &Texel) -> DVec3 {
        let brightness = texel.radiance.element_sum();
        if brightness > self.ceiling { texel.radiance * (1.0 - self.ceiling / brightness) } else { DVec3::ZERO }
    }
}

/// The light in each, and where that comes from.
fn row_of_cells(panorama: &Environment, row: u32) -> Vec<(f64, DVec3)> {
    let (mut cells, UVec2 { x: width, y: height }) = (vec![(0.0, DVec3::ZERO); 2 * ROWS as usize], panorama.size);
    for texel in texels(panorama, row * height / ROWS..(row + 1) * height / ROWS) {
        let (flux, moment) = &mut cells[texel.index % width as usize * 2 * ROWS as usize / width as usize];
        *flux += texel.radiance.element_sum() * texel.solid_angle;
        *moment += texel.direction * texel.radiance.element_sum() * texel.solid_angle;
    }
    cells.into_iter().map(|(flux, moment)| (flux, moment.normalize_or(DVec3::Y))).collect()
}

fn sun_around(panorama: &Environment, middle: DVec3) -> Option<Sun> {
    let (inner, outer): (Vec<_>, Vec<_>) =
        texels_within(panorama, middle, SURROUNDINGS).partition(|it| is_within(it, middle, RADIUS));
    let mean = outer.iter().map(|it| it.radiance.element_sum()).sum::<f64>() / outer.len() as f64;
    let (cut, mut lux, mut moment) = (Cut { middle, ceiling: CONTRAST * mean }, DVec3::ZERO, DVec3::ZERO);
    for texel in &inner {
        let light = cut.excess(texel) * texel.solid_angle;
        (lux, moment) = (lux + light, moment + texel.direction * light.element_sum());
    }
    // Over an even disc of radius r, the mean direction has a length of about 1 - r^2 / 4.
    let radius = 2.0 * (1.0 - moment.length() / lux.element_sum()).max(0.0).sqrt();
    let (direction, degrees) = (moment.try_normalize()?.as_vec3(), (2.0 * radius).to_degrees() as f32);
    Some(Sun { direction, lux: lux.as_vec3(), degrees, cut })
}

fn is_within(texel: &Texel, middle: DVec3, radius: f64) -> bool {
    texel.direction.dot(middle) > radius.cos()
}

fn texels_within(panorama: &Environment, middle: DVec3, radius: f64) -> impl Iterator<Item = Texel> {
    let (height, from_top) = (f64::from(panorama.size.y), middle.y.clamp(-1.0, 1.0).acos());
    let row = |angle: f64| (angle / PI * height).clamp(0.0, height);
    let rows = row(from_top - radius) as u32..row(from_top + radius).ceil() as u32;
    texels(panorama, rows).filter(move |texel| is_within(texel, middle, radius))
}

/// As `lib/directions.glsl` lays them out.
fn texels(panorama: &Environment, rows: Range<u32>) -> impl Iterator<Item = Texel> {
    let (width, size) = (panorama.size.x as usize, panorama.size.as_dvec2());
    let longitudes = (0..width).map(|column| (TAU * ((column as f64 + 0.5) / size.x - 0.5)).sin_cos());
    let longitudes: std::rc::Rc<[_]> = longitudes.collect();
    rows.flat_map(move |row| {
        let ((across, y), longitudes) = ((PI * (f64::from(row) + 0.5) / size.y).sin_cos(), longitudes.clone());
        (0..width).map(move |column| {
            let (index, (z, x)) = (row as usize * width + column, longitudes[column]);
            let (direction, radiance) = (DVec3::new(x * across, y, z * across), Vec3::from(panorama.pixels[index]));
            Texel {
                index,
                direction,
                solid_angle: across * TAU * PI / (size.x * size.y),
                radiance: radiance.as_dvec3(),
            }
        })
    })
}
