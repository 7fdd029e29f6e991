//! Every option, declared once. Flags, scene files and the reference page derive from this list.

mod declare;
mod value;

pub use declare::{Assignment, Description};
use declare::{choice, settings};
pub use value::{EnvironmentSource, Exposure};

settings! {
    /// Smooths edges after tone mapping.
    aa "aa": AntiAliasing = "fxaa";
    /// The clip that models play in a loop: a name, an index, or `none`. `auto` is the scene's choice, or the first.
    animation "animation": String = "auto";
    /// Seconds over which a change of clip cross-fades.
    animation_fade "animation.fade": f32 = "0.3", 0.0..=60.0;
    /// Skips instances that a view cannot see. It never changes the picture.
    culling "culling": Culling = "frustum";
    /// Light from all around, and the background: `none`, `sky`, or the path of an equirectangular `.hdr` or `.exr`.
    environment "environment": EnvironmentSource = "sky";
    /// Scales the environment's light.
    environment_intensity "environment.intensity": f32 = "1", 0.0..=1e9;
    /// Turns an environment image about the vertical, in degrees.
    environment_rotation "environment.rotation": f32 = "0", -360.0..=360.0;
    /// Shows the environment behind the scene. Without it the background is black.
    environment_visible "environment.visible": bool = "true";
    /// A linear factor on all light, or `auto` to meter the picture. At 1, a radiance of 1 is display white.
    exposure "exposure": Exposure = "1";
    /// Lays a floor under the scene. On for a bare model.
    ground "ground": bool = "false";
    /// Shades each pixel with the lights that reach its cluster, not with all. It never changes the picture.
    lights_clustered "lights.clustered": bool = "true";
    /// Adds noise of about one 8-bit step to the finished picture, which hides banding.
    output_dither "output.dither": bool = "true";
    /// Scales all emitters so that this many particles are alive, at the same total brightness. 0 leaves them alone.
    particles_count "particles.count": u32 = "0", 0..=20_000_000;
    /// Keeps a shadow map for as long as its light and its casters stay as they are.
    shadows_cache "shadows.cache": bool = "true";
    /// The most maps that a directional light spreads over the view. With 1, a single map covers all casters.
    shadows_cascades "shadows.cascades": u32 = "4", 1..=4;
    /// How far from the camera cascades reach, in metres. 0 is as far as there are casters.
    shadows_distance "shadows.distance": f32 = "0", 0.0..=1e7;
    /// Texels along a shadow map's side.
    shadows_size "shadows.size": u32 = "2048", 16..=32_768;
    /// How shadows are made.
    shadows_technique "shadows.technique": ShadowTechnique = "pcf";
    /// Adds a sun if the scene has no lights. On for a bare model.
    sun "sun": bool = "false";
    /// Renders this many samples along each side of a pixel.
    supersample "supersample": u32 = "1", 1..=4;
    /// The curve from light to display values.
    tonemap "tonemap": ToneCurve = "neutral";
    /// Shows one ingredient of the picture, for all geometry, on black and without tone mapping.
    view "view": ViewMode = "final";
    /// Makes the window wait for the display.
    vsync "vsync": bool = "true";
}

/// What `--plain` sets: the file's own lights on black, and nothing else.
pub const PLAIN: [(&str, &str); 10] = [
    ("aa", "off"),
    ("environment", "none"),
    ("exposure", "1"),
    ("ground", "false"),
    ("output.dither", "false"),
    ("shadows.cache", "false"),
    ("shadows.technique", "off"),
    ("sun", "false"),
    ("supersample", "1"),
    ("tonemap", "none"),
];

// Shaders number these choices in the same order.
choice!(AntiAliasing { Off "off", Fxaa "fxaa" });
choice!(Culling { Off "off", Frustum "frustum" });
choice!(ShadowTechnique { Off "off", Hard "hard", Pcf "pcf" });
choice!(ToneCurve { None "none", Neutral "neutral", Agx "agx", Aces "aces", Reinhard "reinhard" });
choice!(ViewMode {
    Final "final", Albedo "albedo", Normal "normal", Roughness "roughness", Depth "depth", Shadow "shadow", Ao "ao",
    Lights "lights", Cascades "cascades", Wireframe "wireframe", Overdraw "overdraw"
});
