// Every numeric parameter of a material. `build.rs` includes this file too.

macro_rules! material_parameters {
    ($then:ident) => {
        $then! {
            base_color: Vec4 {}
            metallic: f32 {}
            roughness: f32 {}
            emissive: Vec3 {}
            normal_scale: f32 {}
            occlusion_strength: f32 {}
            ior: f32 {}
            specular: f32 {}
            specular_color: Vec3 {}
            clearcoat: f32 {}
            clearcoat_roughness: f32 {}
            clearcoat_normal_scale: f32 {}
            sheen_color: Vec3 {}
            sheen_roughness: f32 {}
            transmission: f32 {}
            thickness: f32 {}
            attenuation_color: Vec3 {}
        }
    };
}
