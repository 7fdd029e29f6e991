//! Shadow rays from the G-buffer, whose penumbras follow from the lights' sizes.

use ash::vk::{Format, ImageUsageFlags};
use glam::UVec2;

use crate::graph::{Graph, Image, ImageDesc, Result, Work};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::blur::bilateral_blur;
use crate::render::passes::geometry::GBuffer;
use crate::render::passes::rays::RayInputs;
use crate::render::shaders::sampled_shadows_comp::{SAMPLED_LAYERS, SAMPLES_LIT, SAMPLES_TAKEN};
use crate::render::shaders::{self, AmbientInputs, ClusterInputs, ShadowInputs};

/// Returns a layer for each leading light, as `shadow/shadow_rays.comp` describes it.
pub fn render(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    rays: RayInputs,
    ambient: AmbientInputs,
) -> Result<Image> {
    let (Frame { scene, view, settings, .. }, lights) = (*frame, frame.scene.lights.leading as u32);
    let desc = ImageDesc::storage(view.size, Format::R8G8B8A8_UNORM).array(lights);
    let first = shaders::ShadowRays {
        view: view.uniform(),
        depths: gbuffer.depth.clone(),
        materials: gbuffer.material.clone(),
        survey: frame.placeholders.array.clone(),
        lit: graph.image("shadow.rays", desc)?,
        lights: scene.lights.inputs.clone(),
        ambient,
        material: rays.material,
        instances: scene.instances(),
        geometry: scene.geometry_inputs(),
        deformed: rays.deformed,
        trace: rays.trace,
        has_translucent: scene.has_translucent(),
        first_row_and_light: UVec2::ZERO,
        row_end: 0,
        ray_count: 0,
    };
    let mut rounds = vec![("shadow.rays", first.clone())];
    if scene.lights.casting[..scene.lights.leading].iter().any(|light| light.lamp.size > 0.0) {
        let (survey, lit) = (first.lit.clone(), graph.image("shadow.penumbras", desc)?);
        rounds.push((
            "shadow.penumbras",
            shaders::ShadowRays { survey, lit, ray_count: settings.shadows_penumbra_rays, ..first },
        ));
    }
    for (name, shader) in &rounds {
        let per_row = view.size.x * shader.ray_count.max(1);
        let band = (Work::Ray.most_in_a_pass() / per_row).max(1);
        for (light, first_row) in
            (0..lights).flat_map(|light| (0..view.size.y).step_by(band as usize).map(move |row| (light, row)))
        {
            let rows = band.min(view.size.y - first_row);
            graph.expect(rows * per_row, Work::Ray);
            let (first_row_and_light, row_end) = (UVec2::new(first_row, light), first_row + rows);
            graph.compute(
                name,
                shaders::ShadowRays { first_row_and_light, row_end, ..shader.clone() },
                [view.size.x, rows, 1],
            )?;
        }
    }
    Ok(rounds[rounds.len() - 1].1.lit.clone())
}

/// Returns a layer for each leading light, as `shadow/contact_rays.comp` describes it.
pub fn contacts(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    rays: RayInputs,
    (ambient, shadows): (AmbientInputs, ShadowInputs),
) -> Result<Image> {
    let (Frame { scene, view, .. }, lights) = (*frame, frame.scene.lights.leading as u32);
    let lit = graph.image("shadow.contacts", ImageDesc::storage(view.size, Format::R8G8B8A8_UNORM).array(lights))?;
    let shader = shaders::ContactRays {
        view: view.uniform(),
        depths: gbuffer.depth.clone(),
        materials: gbuffer.material.clone(),
        lit: lit.clone(),
        lights: scene.lights.inputs.clone(),
        ambient,
        shadows,
        material: rays.material,
        instances: scene.instances(),
        geometry: scene.geometry_inputs(),
        deformed: rays.deformed,
        trace: rays.trace,
        level_lift: view.level_lift(),
    };
    graph.expect(view.size.extend(lights).as_u64vec3().element_product(), Work::Ray);
    graph.compute("shadow.contacts", shader, view.size.extend(lights).into()).map(|()| lit)
}

/// For all other casting lights together, as `shadow/sampled_shadows.comp` describes it.
pub fn sample(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    rays: RayInputs,
    (ambient, clusters): (AmbientInputs, ClusterInputs),
) -> Result<Image> {
    let Frame { scene, view, settings, .. } = *frame;
    let desc = ImageDesc::target(view.size, HDR_FORMAT).array(SAMPLED_LAYERS);
    let sampled = graph.image("shadow.sampled", ImageDesc { usage: desc.usage | ImageUsageFlags::STORAGE, ..desc })?;
    let shader = shaders::SampledShadows {
        view: view.uniform(),
        sampled: sampled.clone(),
        gbuffer: gbuffer.inputs(),
        lights: scene.lights.inputs.clone(),
        ambient,
        clusters,
        material: rays.material,
        instances: scene.instances(),
        geometry: scene.geometry_inputs(),
        deformed: rays.deformed,
        trace: rays.trace,
        first_row: 0,
        row_end: 0,
        ray_count: settings.shadows_light_rays,
    };
    let band = (Work::Ray.most_in_a_pass() / (view.size.x * shader.ray_count)).max(1);
    for first_row in (0..view.size.y).step_by(band as usize) {
        let row_end = (first_row + band).min(view.size.y);
        let shader = shaders::SampledShadows { first_row, row_end, ..shader.clone() };
        graph.expect(view.size.x * (row_end - first_row) * shader.ray_count, Work::Ray);
        graph.compute("shadow.sampled", shader, [view.size.x, row_end - first_row, 1])?;
    }
    for layer in [SAMPLES_LIT, SAMPLES_TAKEN] {
        bilateral_blur(graph, "shadow.sampled.blur", &sampled.layer(layer), &gbuffer.depth)?;
    }
    Ok(sampled)
}
