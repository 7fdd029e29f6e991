//! Effects on the finished image. Each returns the image that it was given if it is off.

use crate::graph::{Graph, Image, Result};
use crate::render::shaders;
use crate::settings::{AntiAliasing, Settings, ViewMode};

pub fn fxaa(graph: &mut Graph, settings: &Settings, image: Image) -> Result<Image> {
    // It would only smear the lines between tiles.
    if settings.aa != AntiAliasing::Fxaa || settings.view != ViewMode::Final || settings.tiles_size > 1 {
        return Ok(image);
    }
    let smoothed = graph.image("fxaa", image.desc())?;
    graph.fullscreen("fxaa", shaders::Fxaa { image: image.bilinear() }, &smoothed).map(|()| smoothed)
}

pub fn vignette(graph: &mut Graph, settings: &Settings, image: Image) -> Result<Image> {
    if settings.vignette == 0.0 || settings.view != ViewMode::Final {
        return Ok(image);
    }
    let darkened = graph.image("vignette", image.desc())?;
    let shader = shaders::Vignette { image: image.nearest(), corner_slope: settings.vignette };
    graph.fullscreen("vignette", shader, &darkened).map(|()| darkened)
}
