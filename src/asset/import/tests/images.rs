//! Images and panoramas.

use exr::meta::attribute::Chromaticities;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use glam::{UVec2, Vec3};
use image::{GrayImage, ImageBuffer, Luma, Rgb, Rgb32FImage};

use super::*;

/// Two rows: (1, 0.5, 0.25) above a sun of 2^20.
pub fn radiance_file(signature: &str) -> Vec<u8> {
    let header = format!("#?{signature}\n# made up\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n");
    let run_length_row = |pixel: [u8; 4]| [&[2, 2, 0, 8], pixel.map(|byte| [128 + 8, byte]).as_flattened()].concat();
    [header.into_bytes(), run_length_row([128, 64, 32, 129]), run_length_row([128, 128, 128, 149])].concat()
}

/// A white UASTC texture of 8 by 4 texels, with all four levels.
pub fn ktx2_file() -> Vec<u8> {
    // Mode 8, a solid colour: five bits that name the mode, then 32 of RGBA.
    let block = (0x17 | u128::from(u32::MAX) << 5).to_le_bytes();
    let header = [0u32, 1, 8, 4, 0, 0, 1, 4, 0, 176, 44, 0, 0, 0, 0, 0, 0];
    let levels = [[272u64, 32, 32], [256, 16, 16], [240, 16, 16], [224, 16, 16]];
    let format = [44u32, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 0x0303, 16, 0, 127 << 16, 0, 0, u32::MAX, 0];
    let (header, format): (&[u8], &[u8]) = (bytemuck::bytes_of(&header), bytemuck::bytes_of(&format));
    [&ktx2::MAGIC, header, bytemuck::bytes_of(&levels), format, &block.repeat(5)].concat()
}

fn image(name: &str, bytes: &[u8]) -> Result<ImageData, String> {
    load_image(&Folder::new().write(name, bytes)).inspect(contract::check_image).map_err(|error| error.to_string())
}

fn environment(bytes: &[u8]) -> Result<Environment, String> {
    let path = |folder: &Folder| folder.write("sky.hdr", bytes);
    load_environment(&path(&Folder::new())).inspect(contract::check_environment).map_err(|error| error.to_string())
}

#[test]
fn every_depth_and_format_becomes_rgba8() {
    let grey = GrayImage::from_fn(1, 3, |_, y| Luma([y as u8 * 100]));
    let deep = ImageBuffer::from_fn(1, 3, |_, y| Rgb([y as u16 * 100 * 257; 3]));
    let files = [
        ("grey.png", encode(grey.clone(), ImageFormat::Png)),
        ("misnamed.jpg", encode(deep, ImageFormat::Png)),
        ("grey.TGA", encode(grey.clone(), ImageFormat::Tga)),
        ("grey.tif", encode(grey.clone(), ImageFormat::Tiff)),
        ("grey.pgm", encode(grey.clone(), ImageFormat::Pnm)),
        ("grey.gif", encode(DynamicImage::from(grey.clone()).into_rgba8(), ImageFormat::Gif)),
        ("grey.qoi", encode(DynamicImage::from(grey.clone()).into_rgba8(), ImageFormat::Qoi)),
        ("palette.bmp", encode(grey, ImageFormat::Bmp)),
    ];
    for (name, bytes) in files {
        assert_eq!(texels(&image(name, &bytes).unwrap()), [0, 100, 200].map(|grey| [grey, grey, grey, 255]), "{name}");
    }
}

#[test]
fn a_basis_texture_keeps_its_levels() {
    let image = image("white.ktx2", &ktx2_file()).unwrap();
    let Pixels::Bc7(levels) = image.pixels.keep() else { panic!("{image:?}") };
    assert_eq!((image.size, Vec::from_iter(levels.iter().map(Vec::len))), (UVec2::new(8, 4), vec![32, 16, 16, 16]));
}

#[test]
fn a_size_over_the_limit_is_refused() {
    let wide = encode(GrayImage::new(16_385, 1), ImageFormat::Png);
    assert_mentions(&image("wide.png", &wide).unwrap_err(), &["wide.png", "`16385`"]);
    assert_mentions(&environment(b"#?RADIANCE\n\n-Y 90000 +X 90000\n").unwrap_err(), &["sky.hdr", "`90000`"]);
}

#[test]
fn both_radiance_signatures_load_with_a_bright_sun() {
    for signature in ["RADIANCE", "RGBE"] {
        let sky = environment(&radiance_file(signature)).unwrap();
        assert_eq!(sky.pixels, [[[1.0, 0.5, 0.25]; 8], [[1_048_576.0; 3]; 8]].concat());
    }
}

#[test]
fn an_exr_panorama_is_made_finite_and_not_negative() {
    let image = Rgb32FImage::from_raw(2, 1, vec![0.5, 1e6, 0.0, f32::NAN, f32::INFINITY, -1.0]).unwrap();
    assert_eq!(
        environment(&encode(image, ImageFormat::OpenExr)).unwrap().pixels,
        [[0.5, 1e6, 0.0], [0.0, 65504.0, 0.0]]
    );
}

/// One pixel.
fn exr_file(channels: &[(&str, f32)], primaries: Option<[(f32, f32); 4]>) -> Vec<u8> {
    let channels = channels.iter().map(|&(name, value)| AnyChannel::new(name, FlatSamples::F32(vec![value])));
    let (mut image, mut file) = (Image::from_channels((1, 1), AnyChannels::sort(channels.collect())), Vec::new());
    image.attributes.chromaticities = primaries.map(|points| {
        let [red, green, blue, white] = points.map(Into::into);
        Chromaticities { red, green, blue, white }
    });
    image.write().to_buffered(Cursor::new(&mut file)).unwrap();
    file
}

#[test]
fn an_exr_may_have_one_channel_layers_or_other_primaries() {
    let pixel = |channels: &[_], primaries| Vec3::from(environment(&exr_file(channels, primaries)).unwrap().pixels[0]);
    assert_eq!(pixel(&[("Y", 2.0)], None), Vec3::splat(2.0));
    assert_eq!(pixel(&[("G", 2.0)], None), Vec3::splat(2.0));
    let layers = [("View.Albedo.R", 9.0), ("View.Combined.B", 3.0), ("View.Combined.G", 2.0), ("View.Combined.R", 1.0)];
    assert_eq!(pixel(&layers, None), Vec3::new(1.0, 2.0, 3.0));
    // The published matrix from ACEScg takes (0.613, 0.070, 0.021) to sRGB's red.
    let aces = [(0.713, 0.293), (0.165, 0.83), (0.128, 0.044), (0.32168, 0.33767)];
    let red = pixel(&[("R", 0.6131), ("G", 0.0702), ("B", 0.0206)], Some(aces));
    assert!(red.abs_diff_eq(Vec3::X, 1e-3), "{red}");
}

#[test]
fn of_an_exrs_parts_the_finished_picture_is_read() {
    let part = |(name, value): (&str, f32)| {
        let channels = ["B", "G", "R"].map(|channel| AnyChannel::new(channel, FlatSamples::F32(vec![value])));
        let channels = AnyChannels::sort(channels.into_iter().collect());
        exr::image::Layer::new((1, 1), exr::prelude::LayerAttributes::named(name), Default::default(), channels)
    };
    let parts = [("albedo", 1.0), ("beauty", 2.0), ("normal", 3.0)].map(part).to_vec();
    let (attributes, mut file) = (exr::prelude::ImageAttributes::with_size((1, 1)), Vec::new());
    Image::from_layers(attributes, parts).write().to_buffered(Cursor::new(&mut file)).unwrap();
    assert_eq!(environment(&file).unwrap().pixels, [[2.0; 3]]);
}

#[test]
fn every_kind_of_image_means_the_same_light() {
    let exposed = radiance_file("RADIANCE\nEXPOSURE=2\nEXPOSURE=4");
    assert_eq!(environment(&exposed).unwrap().pixels[0], [0.125, 0.0625, 0.03125]);
    // Half the light is 188 in sRGB.
    assert!((environment(&solid_png([188; 4])).unwrap().pixels[0][0] - 0.5).abs() < 0.005);
    assert_eq!(texels(&image("half.exr", &exr_file(&[("Y", 0.5)], None)).unwrap()), [[188, 188, 188, 255]]);
}
