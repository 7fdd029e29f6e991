//! Bounced light against a closed form, and reflections against parry's rays.

use glam::{DVec3, IVec2, UVec2, dvec3};

use crate::cli::check::lab::{Lab, scene};
use crate::cli::check::reference::{Camera, Solids, Tolerance};
use crate::error::Result;

/// Inside a closed surface that emits 1 and has an albedo of a, radiance is 1 + a + a² and so on.
pub fn closed_sphere(lab: &mut Lab, gi: &str) -> Result<()> {
    let fields = r#"materials: {"wall": (color: (0.2, 0.5, 0.8), specular: 0, emissive: (1, 1, 1), double_sided: true)},
        entities: [(shape: Sphere(radius: 3), material: "wall")]"#;
    let image = lab.render(&mut scene(fields, &[("gi", gi)])?, Camera::front(1.0).sized(64, 36), 0.0)?;
    let expected = 1.0 / (1.0 - dvec3(0.2, 0.5, 0.8));
    lab.expect_image("all bounces", &image, Tolerance { relative: 0.08, absolute: 0.0 }, |_| Some(expected));
    Ok(())
}

/// A white mirror shows two unlit boxes. Only rays find the one that hangs above the picture.
pub fn mirror_floor(lab: &mut Lab, reflections: &str) -> Result<()> {
    let standing = Solids::default().cuboid([-1.0, 0.5, 0.0], [1.0, 1.0, 1.0], 0.0);
    let hanging = Solids::default().cuboid([1.0, 2.2, 0.0], [1.0, 0.6, 1.0], 0.0);
    let fields = format!(
        r#"materials: {{
            "mirror": (metallic: 1, roughness: 0),
            "red": (color: (1, 0, 0), unlit: true), "green": (color: (0, 1, 0), unlit: true),
        }},
        entities: [(shape: Plane(size: (40, 40)), material: "mirror"), {}, {}]"#,
        standing.entities(r#"material: "red""#),
        hanging.entities(r#"material: "green""#)
    );
    let camera = Camera::new([0.0, 1.0, 6.0], [0.0, -0.9, 0.0]).sized(160, 90);
    let image = lab.render(&mut scene(&fields, &[("reflections", reflections)])?, camera, 0.0)?;
    let seen = |pixel: UVec2| {
        let (point, ray) = (camera.on_plane(pixel, DVec3::Y)?, camera.ray(pixel));
        let mirrors = |solids: &Solids| solids.cast(point, ray * dvec3(1.0, -1.0, 1.0)).is_some();
        let is_red = standing.cast(camera.eye, ray).is_some() || mirrors(&standing);
        // The depth buffer cannot tell what is behind a box.
        (point.z > 0.5).then(|| dvec3(is_red.into(), (mirrors(&hanging) && reflections == "rays").into(), 0.0))
    };
    // A march's steps can pass over an edge.
    let margin = if reflections == "rays" { 2 } else { 4 };
    lab.expect_image("in the floor", &image, Tolerance::absolute(0.1), |pixel| {
        let around =
            [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|it| pixel.saturating_add_signed(margin * IVec2::from(it)));
        seen(pixel).filter(|&own| around.iter().all(|&other| seen(other) == Some(own)))
    });
    Ok(())
}
