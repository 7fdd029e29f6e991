//! Effects on the finished picture. Each returns the picture that it was given if it is off.

use crate::graph::{Graph, Image, Result};
use crate::render::shaders;
use crate::settings::{AntiAliasing, Settings, ViewMode};

pub fn fxaa(graph: &mut Graph, settings: &Settings, picture: Image) -> Result<Image> {
    // It would only smear the lines between tiles.
    if settings.aa != AntiAliasing::Fxaa || settings.view != ViewMode::Final || settings.tiles_size > 1 {
        return Ok(picture);
    }
    let smoothed = graph.image("fxaa", picture.desc())?;
    graph.fullscreen("fxaa", shaders::Fxaa { picture: picture.bilinear() }, &smoothed).map(|()| smoothed)
}

pub fn vignette(graph: &mut Graph, settings: &Settings, picture: Image) -> Result<Image> {
    if settings.vignette == 0.0 || settings.view != ViewMode::Final {
        return Ok(picture);
    }
    let darkened = graph.image("vignette", picture.desc())?;
    let shader = shaders::Vignette { picture: picture.nearest(), corner_slope: settings.vignette };
    graph.fullscreen("vignette", shader, &darkened).map(|()| darkened)
}
