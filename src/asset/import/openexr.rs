//! Finds the image among an OpenEXR file's channels, and brings it to the primaries of sRGB.

use std::cell::Cell;
use std::io::Cursor;

use exr::meta::MetaData;
use exr::meta::attribute::Chromaticities;
use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel};
use glam::{IVec2, Mat3, UVec2, Vec2, Vec3};
use image::{Rgba, Rgba32FImage};

use super::cause::Result;
use super::job::{Job, reserve_pixels};
use super::limits;

/// Red, green, blue and white, as CIE x and y.
type Primaries = [Vec2; 4];

const SRGB: Primaries = [Vec2::new(0.64, 0.33), Vec2::new(0.3, 0.6), Vec2::new(0.15, 0.06), Vec2::new(0.3127, 0.329)];
/// Bradford's cone responses to X, Y and Z.
const CONES: Mat3 = Mat3::from_cols_array(&[0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296]);
/// What renderers call the layer with the finished image.
const MAIN_LAYERS: [&str; 5] = ["", "combined", "beauty", "rgba", "image"];

/// The channels of one layer.
struct Layer {
    is_grey: bool,
    /// Red or grey, green, blue and alpha. Any but the first may be missing from the file.
    channels: [String; 4],
}

pub fn decode(job: &Job, bytes: &[u8], pixel_bytes: usize) -> Result<Rgba32FImage> {
    let headers = MetaData::read_from_buffered(bytes, false).map_err(|error| error.to_string())?.headers;
    let layers = headers.iter().enumerate().flat_map(|(part, it)| layers(it).map(move |layer| (part, it, layer)));
    let best = layers.min_by_key(|(_, header, layer)| (layer.is_grey, !layer.is_main(header)));
    let (part, header, Layer { is_grey, channels }) = best.ok_or("has neither R, G and B channels nor a grey one")?;
    headers.iter().try_for_each(|it| limits::IMAGE_SIDE.check(it.layer_size.0.max(it.layer_size.1)))?;

    let window = header.shared_attributes.display_window;
    let size = UVec2::from([window.size.0, window.size.1].map(|side| side.try_into().unwrap_or(u32::MAX)));
    reserve_pixels(job, size, pixel_bytes)?;
    let corner = header.own_attributes.layer_position;
    let offset = IVec2::new(corner.0, corner.1).saturating_sub(IVec2::new(window.position.0, window.position.1));
    let to_srgb = header.shared_attributes.chromaticities.and_then(to_srgb);
    let set =
        move |image: &mut Option<Rgba32FImage>, at: exr::math::Vec2<usize>, (r, g, b, a): (f32, f32, f32, f32)| {
            let at = offset.saturating_add(IVec2::new(at.0 as i32, at.1 as i32)).as_uvec2();
            let color = match to_srgb {
                _ if is_grey => Vec3::splat(r),
                // A sun that overflowed must not spoil the sums.
                Some(matrix) => matrix * Vec3::new(r, g, b).map(|it| if it == f32::INFINITY { 65_504.0 } else { it }),
                None => Vec3::new(r, g, b),
            };
            if let Some(image) = image.as_mut().filter(|_| at.cmplt(size).all()) {
                image.put_pixel(at.x, at.y, Rgba(color.extend(a).into()));
            }
        };
    let [red, green, blue, alpha] = channels.each_ref().map(String::as_str);
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let reader = reader.optional(red, 0.0).optional(green, 0.0).optional(blue, 0.0).optional(alpha, 1.0);
    // Parts are set up in their order, and may have channels of the same names.
    let next_part = Cell::new(0);
    let is_wanted = || next_part.replace(next_part.get() + 1) == part;
    let reader = reader.collect_pixels(|_, _| is_wanted().then(|| Rgba32FImage::new(size.x, size.y)), set);
    let image = reader.all_layers().all_attributes().from_buffered(Cursor::new(bytes));
    let parts = image.map_err(|error| error.to_string())?.layer_data;
    Ok(parts.into_iter().find_map(|it| it.channel_data.pixels).expect("the wanted part"))
}

impl Layer {
    fn is_main(&self, header: &Header) -> bool {
        let part = header.own_attributes.layer_name.as_ref().map(ToString::to_string).unwrap_or_default();
        let name = self.channels[0].rsplit('.').nth(1).or(part.rsplit('.').next()).unwrap_or_default();
        MAIN_LAYERS.contains(&name.to_lowercase().as_str())
    }
}

fn layers(header: &Header) -> impl Iterator<Item = Layer> {
    let names = Vec::from_iter(header.channels.list.iter().map(|channel| channel.name.to_string()));
    let is_alone = names.iter().filter(|name| *name != "A").count() == 1;
    names.into_iter().filter_map(move |name| {
        let (layer, channel) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        let siblings = match channel {
            "r" => ["g", "b", "a"],
            "red" => ["green", "blue", "alpha"],
            "R" | "Y" => ["G", "B", "A"],
            _ if is_alone && channel != "A" => ["absent green", "absent blue", "A"],
            _ => return None,
        };
        let [green, blue, alpha] = siblings.map(|sibling| format!("{layer}{sibling}"));
        let is_grey = is_alone || channel == "Y";
        Some(Layer { is_grey, channels: [name, green, blue, alpha] })
    })
}

/// `None` for primaries that make no sense.
fn to_srgb(Chromaticities { red, green, blue, white }: Chromaticities) -> Option<Mat3> {
    let own = [red, green, blue, white].map(|point| Vec2::new(point.0, point.1));
    // A file that holds X, Y and Z themselves has no white to adapt from.
    let gains = if red.1 == 0.0 { Vec3::ONE } else { (CONES * white_of(SRGB)) / (CONES * white_of(own)) };
    let matrix = to_xyz(SRGB).inverse() * CONES.inverse() * Mat3::from_diagonal(gains) * CONES * to_xyz(own);
    matrix.is_finite().then_some(matrix)
}

fn to_xyz(primaries: Primaries) -> Mat3 {
    let [red, green, blue, _] = primaries.map(xyz);
    let unscaled = Mat3::from_cols(red, green, blue);
    unscaled * Mat3::from_diagonal(unscaled.inverse() * white_of(primaries))
}

fn white_of([.., white]: Primaries) -> Vec3 {
    xyz(white) / white.y
}

fn xyz(point: Vec2) -> Vec3 {
    point.extend(1.0 - point.element_sum())
}
