//! One view, pass by pass: a sub-frame of the camera's, the meter's, or a face of the probe.

use super::context::Frame;
use super::pace::Slice;
use super::passes::geometry::{self, GBuffer, Occlusion, Visible};
use super::passes::indirect::{self, Gather, Probes, Tracer};
use super::passes::level::{self, VisibleSurfaces};
use super::passes::light::{self, Environment, Lighting, matte};
use super::passes::motion::{self, Drawn};
use super::passes::noise::NoiseVolumes;
use super::passes::particle::Particles;
use super::passes::rays::Rays;
use super::passes::rendered::Rendered;
use super::passes::shadow::{Lightmaps, Shadows};
use super::shaders::LayerInputs;
use crate::graph::{Graph, Image, Result};
use crate::settings::{BloomMode, Transparency, ViewMode};

/// What a frame has worked out for all of its views.
#[derive(Default)]
pub struct Shared {
    pub environment: Environment,
    pub lightmaps: Lightmaps,
    pub particles: Particles,
    pub noise: NoiseVolumes,
    pub rays: Rays,
    tracer: Option<Tracer>,
    probes: Probes,
}

impl Shared {
    /// Before raster's views of a moment.
    pub fn prepare(&mut self, graph: &mut Graph, frame: &Frame, slice: Slice, caches: &mut ViewCaches) -> Result<()> {
        self.lightmaps.bake(graph, frame)?;
        caches.camera.gather.begin_moment(frame);
        self.tracer = Tracer::new(graph, frame, &self.rays, &self.environment, self.tracer.take())?;
        if slice.is_first() {
            self.probes.update(graph, frame, self.tracer.as_ref(), &self.environment)?;
        }
        Ok(())
    }
}

/// What a view keeps from one frame to the next, to save work.
#[derive(Default)]
pub struct ViewCaches {
    pub shadows: Shadows,
    pub camera: CameraCaches,
}

/// The other views cull by their frustums, and have their bounced light from the probes alone.
#[derive(Default)]
pub struct CameraCaches {
    occlusion: Occlusion,
    gather: Gather,
}

/// A view's surfaces, and all that lighting them needs.
struct Prepared {
    gbuffer: GBuffer,
    visible: Visible,
    levels: VisibleSurfaces,
    lighting: Lighting,
}

/// Only the camera's view has `camera`, and only it gets motion vectors.
pub fn whole(
    graph: &mut Graph,
    frame: &Frame,
    shared: &mut Shared,
    shadows: &mut Shadows,
    camera: Option<&mut CameraCaches>,
    probe: Option<&Image>,
) -> Result<Rendered> {
    let is_cameras = camera.is_some();
    if level::stands_alone(frame) {
        return levels_alone(graph, frame, is_cameras);
    }
    let prepared = prepare(graph, frame, shared, shadows, camera)?;
    let clouds = light_opaque(graph, frame, shared, &prepared)?;
    let Prepared { gbuffer, levels, lighting, visible } = &prepared;
    let opaque = || matte::of_opaque(graph, frame, (gbuffer, visible), lighting);
    let mut matte = frame.settings.has_matte().then(opaque).transpose()?;
    let bright =
        matte.as_ref().map(|it| matte::over_bright(graph, frame, gbuffer, lighting, it)).transpose()?.flatten();
    // Fog comes first, since sorted glass writes depth.
    light::fog(graph, frame, gbuffer, lighting)?;
    if let Some((gbuffer, lighting)) = &bright {
        light::fog(graph, frame, gbuffer, lighting)?;
        let layers = draw_transparent(graph, frame, &prepared, (gbuffer, lighting), probe)?;
        shared.particles.draw(graph, frame, gbuffer, lighting, &layers)?;
    }
    let layers = draw_transparent(graph, frame, &prepared, (gbuffer, lighting), probe)?;
    let before_glow = if is_cameras { motion::before_glow(graph, frame, &gbuffer.hdr)? } else { None };
    shared.particles.draw(graph, frame, gbuffer, lighting, &layers)?;
    if let Some((bright, _)) = &bright {
        matte = Some(matte::difference(graph, [&bright.hdr, &gbuffer.hdr])?);
    }
    light::arcs(graph, frame, gbuffer, &layers, &mut shared.noise)?;
    light::flares(graph, frame, (&gbuffer.hdr, &gbuffer.depth), &levels.halos)?;
    if frame.settings.transparency == Transparency::Exact {
        light::glass_depth(graph, frame, gbuffer, visible)?;
    }
    let glow = before_glow.as_ref().map(|before| [before, &gbuffer.hdr]);
    let drawn = Drawn { depth: &gbuffer.depth, visible, clouds: clouds.as_ref(), glow };
    let motion = if is_cameras { motion::vectors(graph, frame, drawn)? } else { None };
    let hdr = light::underwater(graph, frame, gbuffer, lighting)?;
    Ok(Rendered { motion, matte, ..prepared.into_rendered(hdr) })
}

/// What glass and films see. With exact transparency, that has the other transparent surfaces in it.
pub fn probe_face(graph: &mut Graph, frame: &Frame, shared: &Shared, shadows: &mut Shadows) -> Result<Image> {
    let prepared = prepare(graph, frame, shared, shadows, None)?;
    light_opaque(graph, frame, shared, &prepared)?;
    light::fog(graph, frame, &prepared.gbuffer, &prepared.lighting)?;
    if frame.settings.transparency == Transparency::Exact {
        light::forward_sorted(graph, frame, &prepared.gbuffer, &prepared.lighting, None)?;
    }
    Ok(prepared.gbuffer.hdr)
}

/// The views other than `final`.
pub fn inspect(graph: &mut Graph, frame: &Frame, shared: &Shared, caches: &mut ViewCaches) -> Result<Rendered> {
    if matches!(frame.settings.view, ViewMode::Wireframe | ViewMode::Overdraw | ViewMode::Detail | ViewMode::Hits) {
        let levels = VisibleSurfaces::of(graph, frame)?;
        let visible = geometry::cull(graph, frame, "camera", &frame.view.for_culling())?;
        let hdr = match frame.settings.view {
            ViewMode::Hits => {
                shared.environment.ambient(graph, frame).and_then(|it| geometry::hits(graph, frame, it))?
            }
            _ => geometry::diagnose(graph, frame, (&visible, &levels))?,
        };
        // No effect reads the depth of these views.
        let (depth, level_triangles) = (hdr.clone(), levels.triangles());
        return Ok(Rendered { hdr, matte: None, depth, motion: None, visible, shadow_tiles: 0, level_triangles });
    }
    let prepared = prepare(graph, frame, shared, &mut caches.shadows, Some(&mut caches.camera))?;
    if frame.settings.view == ViewMode::Motion {
        let (Prepared { gbuffer, visible, .. }, glow) = (&prepared, None);
        let clouds = shared.environment.draw_background(graph, frame, gbuffer)?;
        let motion =
            motion::vectors(graph, frame, Drawn { depth: &gbuffer.depth, visible, clouds: clouds.as_ref(), glow })?;
        let shown = motion::show(graph, &motion.expect("the view asks for them"))?;
        return Ok(prepared.into_rendered(shown));
    }
    light::inspect(graph, frame, &prepared.gbuffer, &prepared.lighting)?;
    caches.shadows.show_volumes(graph, frame, &prepared.gbuffer)?;
    let hdr = prepared.gbuffer.hdr.clone();
    Ok(prepared.into_rendered(hdr))
}

/// For a path-traced view, whose effects may need its depth as raster has it.
pub fn depth_alone(graph: &mut Graph, frame: &Frame) -> Result<(Image, Visible)> {
    let settings = frame.settings;
    if settings.finds_focus() || settings.bloom_mode == BloomMode::Omni || !frame.scene.now.hazes.is_empty() {
        let levels = VisibleSurfaces::of(graph, frame)?;
        return geometry::gbuffer_in_frustum(graph, frame, &levels).map(|(gbuffer, visible)| (gbuffer.depth, visible));
    }
    Ok((frame.placeholders.texture.clone(), Visible::everything(frame.scene)))
}

fn levels_alone(graph: &mut Graph, frame: &Frame, is_cameras: bool) -> Result<Rendered> {
    let levels = VisibleSurfaces::of(graph, frame)?;
    let visible = geometry::cull(graph, frame, "camera", &frame.view.projection)?;
    let (hdr, depth) = levels.draw_alone(graph, frame)?;
    light::flares(graph, frame, (&hdr, &depth), &levels.halos)?;
    let drawn = Drawn { depth: &depth, visible: &visible, clouds: None, glow: None };
    let motion = if is_cameras { motion::vectors(graph, frame, drawn)? } else { None };
    Ok(Rendered { hdr, matte: None, depth, motion, visible, shadow_tiles: 0, level_triangles: levels.triangles() })
}

fn prepare(
    graph: &mut Graph,
    frame: &Frame,
    shared: &Shared,
    shadows: &mut Shadows,
    mut camera: Option<&mut CameraCaches>,
) -> Result<Prepared> {
    let levels = VisibleSurfaces::of(graph, frame)?;
    let (mut gbuffer, visible) = match &mut camera {
        Some(camera) => camera.occlusion.draw_gbuffer(graph, frame, &levels)?,
        None => geometry::gbuffer_in_frustum(graph, frame, &levels)?,
    };
    geometry::decals(graph, frame, &gbuffer, &visible)?;
    geometry::polygon_depth(graph, frame, &mut gbuffer, &visible)?;
    let clusters = light::clusters(graph, frame)?;
    let ambient = shared.environment.ambient_with(graph, frame, shared.probes.for_shading())?;
    let medium = light::medium(graph, frame)?;
    let shadows = shadows.render(graph, frame, (&shared.lightmaps, &shared.rays), (&ambient, &clusters), &gbuffer)?;
    let ssao = light::ssao(graph, frame, &gbuffer, shared.probes.spacing())?;
    let indirect = match camera.zip(shared.tracer.as_ref()) {
        Some((camera, tracer)) => {
            let for_paths = shared.environment.ambient_with(graph, frame, shared.probes.for_paths())?;
            camera.gather.render(graph, frame, (&gbuffer, &visible), tracer, [&for_paths, &ambient])?
        }
        None => indirect::none(frame),
    };
    let lighting = Lighting::new(clusters, shadows, ssao, (ambient, indirect), medium);
    Ok(Prepared { gbuffer, visible, levels, lighting })
}

/// Returns the layer of clouds.
fn light_opaque(graph: &mut Graph, frame: &Frame, shared: &Shared, prepared: &Prepared) -> Result<Option<Image>> {
    let Prepared { gbuffer, visible, levels, lighting } = prepared;
    light::deferred(graph, frame, gbuffer, lighting)?;
    let clouds = shared.environment.draw_background(graph, frame, gbuffer)?;
    light::forward_layered(graph, frame, gbuffer, lighting, visible)?;
    light::screen_reflections(graph, frame, gbuffer, lighting)?;
    levels.draw_opaque(graph, frame, gbuffer)?;
    light::light_faces(graph, frame, gbuffer).map(|()| clouds)
}

fn draw_transparent(
    graph: &mut Graph,
    frame: &Frame,
    Prepared { visible, levels, .. }: &Prepared,
    (gbuffer, lighting): (&GBuffer, &Lighting),
    probe: Option<&Image>,
) -> Result<LayerInputs> {
    levels.draw_blended(graph, frame, gbuffer)?;
    match frame.settings.transparency {
        Transparency::Exact => light::transparent_layers(graph, frame, (gbuffer, visible), lighting, probe),
        Transparency::Sorted => {
            light::forward_sorted(graph, frame, gbuffer, lighting, probe).map(|()| light::no_layers(frame))
        }
    }
}

impl Prepared {
    fn into_rendered(self, hdr: Image) -> Rendered {
        let (shadow_tiles, level_triangles) = (self.lighting.shadow_tiles, self.levels.triangles());
        Rendered {
            hdr,
            matte: None,
            depth: self.gbuffer.depth,
            motion: None,
            visible: self.visible,
            shadow_tiles,
            level_triangles,
        }
    }
}
