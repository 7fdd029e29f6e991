// A material's numeric parameters, each with its help, default and range. From this list come the fields of `Material`,
// their place in archives and in the shaders' table, and the means to edit them. `build.rs` includes this file too.
//
// Archives rely on these names and defaults, which are glTF's: add to them, and change none.

macro_rules! material_parameters {
    ($then:ident) => {
        $then! {
            /// The albedo of a non-metal or the reflectance of a metal, and alpha
            base_color: Vec4 { Vec4::ONE, FRACTION }
            /// 0 for a non-metal, 1 for a metal
            metallic: f32 { 1.0, FRACTION }
            /// 0 for a mirror
            roughness: f32 { 1.0, FRACTION }
            /// Radiance, with any emissive strength multiplied in
            emissive: Vec3 { Vec3::ZERO, AMOUNT }
            /// Scales the normal map's slopes
            normal_scale: f32 { 1.0, SIGNED }
            /// How much of the occlusion map applies
            occlusion_strength: f32 { 1.0, FRACTION }
            /// The index of refraction
            ior: f32 { 1.5, 1.0..=LARGEST_IOR }
            /// Scales the reflection of a non-metal
            specular: f32 { 1.0, FRACTION }
            /// Tints that reflection, seen straight on
            specular_color: Vec3 { Vec3::ONE, AMOUNT }
            /// The strength of a layer of varnish
            clearcoat: f32 { 0.0, FRACTION }
            /// The varnish's roughness
            clearcoat_roughness: f32 { 0.0, FRACTION }
            /// Scales the slopes of the varnish's normal map
            clearcoat_normal_scale: f32 { 1.0, SIGNED }
            /// The colour of a cloth's rim
            sheen_color: Vec3 { Vec3::ZERO, FRACTION }
            /// How far that rim spreads
            sheen_roughness: f32 { 0.0, FRACTION }
            /// The share of light that passes through
            transmission: f32 { 0.0, FRACTION }
            /// How far refracted light travels inside, in the mesh's units; 0 is a thin wall
            thickness: f32 { 0.0, AMOUNT }
            /// What white light turns into over the attenuation distance
            attenuation_color: Vec3 { Vec3::ONE, FRACTION }
            /// How far a solid parts colours: 20 over its Abbe number
            dispersion: f32 { 0.0, 0.0..=LARGEST_DISPERSION }
            /// How much rougher it is along its tangent, as if brushed across that
            anisotropy: f32 { 0.0, FRACTION }
            /// Turns that direction towards the bitangent, in radians
            anisotropy_rotation: f32 { 0.0, SIGNED }
            /// The strength of a thin film, whose interference colours the reflection
            iridescence: f32 { 0.0, FRACTION }
            /// The film's index of refraction
            iridescence_ior: f32 { 1.3, 1.0..=LARGEST_IOR }
            /// The film's thickness in nanometres
            iridescence_thickness: f32 { 400.0, AMOUNT }
            /// Its thickness where its map is black
            iridescence_min_thickness: f32 { 100.0, AMOUNT }
            /// The share of diffuse light that comes out on the far side, as through paper
            diffuse_transmission: f32 { 0.0, FRACTION }
            /// The colour of that light
            diffuse_transmission_color: Vec3 { Vec3::ONE, FRACTION }
        }
    };
}
