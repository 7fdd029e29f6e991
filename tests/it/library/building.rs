//! `SceneBuilder`.

use std::f64::consts::PI;

use ashlight::{Entity, Light, Material, Mesh, SceneBuilder};
use glam::{DVec3, UVec2, dvec3};

use super::{CORNERS, square};
use crate::support::{Camera, Lab, Tolerance};

#[test]
fn a_mesh_and_a_texture_from_slices_are_lit_by_the_inverse_square_and_give_layers() {
    let mut builder = SceneBuilder::new();
    builder.mesh("square", square().colors(&[[1.0, 0.5, 1.0, 1.0]; 4])).unwrap();
    let texels =
        Vec::from_iter((0..64 * 64).flat_map(|it| if it < 32 * 64 { [255, 255, 0, 255] } else { [0, 255, 255, 255] }));
    builder.texture("halves", [64, 64], &texels).unwrap();
    builder.material("a \"b\"), c", Material::new().color_map("halves").field("specular", "0"));
    builder.entity(Entity::new("wall").mesh("square").material("a \"b\"), c"));
    builder.entity(Entity::new("lamp").light(Light::point(5.0)).position([0.5, 0.0, 2.0]));
    builder.camera([0.0, 0.0, 3.0], [0.0; 3], 45.0);
    let (mut scene, mut lab) = (builder.build().unwrap(), Lab::new(Camera::front(3.0)));
    scene.set_plain();
    let camera = lab.camera;
    lab.renderer.draw_layers(true);
    lab.render_own_view(&mut scene, 0.0).assert_matches(Tolerance::relative(0.01), |pixel| {
        let point =
            camera.on_plane(pixel, DVec3::Z).filter(|it| it.x.abs() < 0.95 && (0.1..0.9).contains(&it.y.abs()))?;
        let albedo = if point.y > 0.0 { dvec3(1.0, 0.5, 0.0) } else { dvec3(0.0, 0.5, 1.0) };
        Some(albedo / PI * 5.0 * 2.0 / point.distance(dvec3(0.5, 0.0, 2.0)).powi(3))
    });

    let layers = lab.renderer.layers().unwrap();

    let [corner, middle] =
        [UVec2::ZERO, camera.size / 2].map(|it| layers.surfaces()[(it.y * camera.size.x + it.x) as usize]);
    assert!((middle.depth - 3.0).abs() < 3e-3 && middle.normal[2] > 0.999 && corner.depth.is_infinite());
    assert_eq!((layers.object_name(middle.object), layers.object_name(corner.object)), (Some("wall"), None));
    assert_eq!(layers.material_name(middle.material), Some("a \"b\"), c"));
}

#[test]
fn mistakes_are_values_that_name_their_cause() {
    let mut builder = SceneBuilder::new();
    let mut refusal = |mesh| builder.mesh("it", mesh).unwrap_err().to_string();
    assert!(refusal(Mesh::new(&CORNERS, &[0, 1, 4])).contains("indices[2] is `4`"));
    assert!(refusal(Mesh::new(&CORNERS, &[0, 1])).contains("`2` indices"));
    assert!(refusal(Mesh::new(&[[f32::NAN; 3]], &[0, 0, 0])).contains("finite"));
    assert!(refusal(square().normals(&[[0.0, 0.0, 1.0]])).contains("`1` normals"));
    assert!(builder.texture("it", [2, 2], &[0; 12]).unwrap_err().to_string().contains("16"));

    let refusal = |entity: Entity| {
        let mut builder = SceneBuilder::new();
        builder.material("gold", Material::new());
        builder.entity(Entity::new("first"));
        builder.entity(entity);
        builder.build().err().expect("a refusal").to_string()
    };
    for (entity, words) in [
        (Entity::new("odd").field("shape", "Sphere(radius: 1)").material("gild"), ["`gold`", "\"odd\""]),
        (Entity::new("odd").light(Light::point(-1.0)), ["`candela", "\"odd\""]),
        (Entity::new("odd").position([f32::NAN; 3]), ["position", "\"odd\""]),
        (Entity::new("odd").mesh("nothing.glb"), ["nothing.glb", "\"odd\""]),
    ] {
        let message = refusal(entity);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}
