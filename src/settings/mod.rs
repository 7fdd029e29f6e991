//! Every option, declared once. Flags, scene files and the reference page derive from this list.

mod assignment;
mod declare;
mod user;
mod value;

pub use assignment::Assignment;
pub use declare::Description;
use declare::{choice, settings};
pub use user::{MOST_USER_NUMBERS, USER_PREFIX, UserSettings, list};
pub use value::{Background, EnvironmentSource, Exposure, MapEye, Settle, parse_numbers};

settings! {
    /// `fxaa` smooths edges after tone mapping. `taa` samples each pixel at another place in each sub-frame.
    aa "aa": AntiAliasing = "taa";
    /// Roughens highlights where the normal changes within a pixel, so that they do not sparkle.
    aa_specular "aa.specular": bool = "true";
    /// The lamps that light fog and glow: `all`, or those `casting` shadows. Other point lights glow either way.
    air_lamps "air.lamps": AirLamps = "all";
    /// The clip that models play in a loop: a name, an index, `all` or `none`. `auto` is the scene's choice, or the first.
    animation "animation": String = "auto";
    /// Seconds over which a change of clip cross-fades.
    animation_fade "animation.fade": f32 = "0.3", 0.0..=60.0;
    /// Behind the scene: the `environment`, `transparent` or a colour. With those two, the `ground` shows only shadows.
    background "background": Background = "environment";
    /// Another seed gives other interference.
    bad_tv_seed "bad_tv.seed": u32 = "0", 0..=65_535 => "bad_tv.strength>0";
    /// Rolls, tears and disturbs the picture, like a badly tuned television. 0 is off.
    bad_tv_strength "bad_tv.strength": f32 = "0", 0.0..=1.0;
    /// Keeps lone bright pixels from flickering in `physical` bloom, at the cost of their energy.
    bloom_firefly_suppression "bloom.firefly_suppression": bool = "false" => "bloom.mode=physical";
    /// `physical` spreads a share of all light. `omni` brightens the picture around each lamp in sight.
    bloom_mode "bloom.mode": BloomMode = "off";
    /// In `omni` bloom, how much brighter the picture gets at the middle of a lamp's disc, before the blur.
    bloom_omni_gain "bloom.omni.gain": f32 = "8", 0.0..=1000.0 => "bloom.mode=omni";
    /// The radius of each lamp's disc in `omni` bloom, in metres. 0 suits the camera's distance from its subject.
    bloom_omni_size "bloom.omni.size": f32 = "0", 0.0..=1e6 => "bloom.mode=omni";
    /// How far bloom spreads, as a share of the picture's height.
    bloom_radius "bloom.radius": f32 = "0.15", 0.01..=0.5 => "bloom.mode=physical|omni";
    /// The share of the light that `physical` bloom spreads.
    bloom_strength "bloom.strength": f32 = "0.08", 0.0..=1.0 => "bloom.mode=physical";
    /// Only the luminance above this, after exposure, enters `physical` bloom.
    bloom_threshold "bloom.threshold": f32 = "0", 0.0..=1e4 => "bloom.mode=physical";
    /// Dithers away the shadow casters that are nearer to the camera than this, in metres. 0 is off.
    camera_fade "camera.fade": f32 = "0", 0.0..=1e6;
    /// How much thin, high cloud there is, with `environment=clouds`.
    clouds_cirrus "clouds.cirrus": f32 = "0.4", 0.0..=1.0 => "environment=clouds";
    /// The share of the ground that has cumulus overhead. Towards the horizon it hides more of the sky.
    clouds_coverage "clouds.coverage": f32 = "0.25", 0.0..=1.0 => "environment=clouds";
    /// Where the wind blows to, in degrees from +X towards +Z.
    clouds_direction "clouds.direction": f32 = "0", -360.0..=360.0 => "environment=clouds";
    /// Traces one ray through the clouds for each 2 by 2 pixels, not for each pixel.
    clouds_half_resolution "clouds.half_resolution": bool = "true" => "environment=clouds";
    /// The height of the cumulus bases, in metres.
    clouds_height "clouds.height": f32 = "1200", 300.0..=5000.0 => "environment=clouds";
    /// How far the wind has carried the clouds at time 0, in metres. It picks another sky.
    clouds_offset "clouds.offset": f32 = "0", -1e6..=1e6 => "environment=clouds";
    /// The speed of the clouds, in metres per second.
    clouds_wind "clouds.wind": f32 = "15", 0.0..=1000.0 => "environment=clouds";
    /// Skips what is out of view or hidden, with no change to the picture. `auto` is `pyramid` from a million triangles.
    culling "culling": Culling = "auto";
    /// The lens's diameter in metres. 0 suits the camera's distance from its subject.
    dof_aperture "dof.aperture": f32 = "0", 0.0..=1e4 => "dof.enabled=true";
    /// Blurs what is out of focus.
    dof_enabled "dof.enabled": bool = "false";
    /// The distance in focus, in metres. 0 focuses on what is in the middle of the view.
    dof_focus "dof.focus": f32 = "0", 0.0..=1e7 => "dof.enabled=true";
    /// The time in which the focus goes all but 1/e of the way to a new distance. 0 is at once.
    dof_seconds "dof.seconds": f32 = "0.3", 0.0..=60.0 => "dof.enabled=true";
    /// Light from all around, and the background: `none`, `sky`, `clouds`, `studio`, or a panorama's image file.
    environment "environment": EnvironmentSource = "sky";
    /// Scales the environment's light.
    environment_intensity "environment.intensity": f32 = "1", 0.0..=1e9 => "environment=sky|clouds|studio|FILE";
    /// Turns an environment image about the vertical, in degrees.
    environment_rotation "environment.rotation": f32 = "0", -360.0..=360.0 => "environment=studio|FILE";
    /// Shows the environment behind the scene. Without it the background is black.
    environment_visible "environment.visible": bool = "true" => "environment=sky|clouds|studio|FILE";
    /// A linear factor on all light, or `auto` to meter the picture. At 1, a radiance of 1 is display white.
    exposure "exposure": Exposure = "1";
    /// Stops that `auto` exposure adds to what it meters.
    exposure_compensation "exposure.compensation": f32 = "0", -16.0..=16.0 => "exposure=auto";
    /// How much the picture blurs while `auto` exposure is still too high. 0 is off.
    exposure_dazzle "exposure.dazzle": f32 = "0", 0.0..=1.0 => "exposure=auto";
    /// The time in which `auto` exposure goes all but 1/e of the way to a new level. 0 is at once.
    exposure_seconds "exposure.seconds": f32 = "1", 0.0..=60.0 => "exposure=auto";
    /// A model's camera, by its name or index. `auto` is a bare model's first, and `fitted` shows the whole scene.
    file_camera "file.camera": String = "auto";
    /// A model's scene, by its name or index. `auto` is its default.
    file_scene "file.scene": String = "auto";
    /// A variant of a model's materials, by its name or index. `auto` is none.
    file_variant "file.variant": String = "auto";
    /// The share of the light that fog takes out of a ray which it scatters, and does not absorb.
    fog_albedo "fog.albedo": f32 = "0.9", 0.0..=1.0 => "fog.density>0";
    /// How much of the sun's light fog scatters onwards: 0 is evenly all round.
    fog_anisotropy "fog.anisotropy": f32 = "0.5", -0.95..=0.95 => "fog.density>0";
    /// Fog's extinction per metre, at y = 0. 0 is off.
    fog_density "fog.density": f32 = "0", 0.0..=1e4;
    /// The climb, in metres, over which fog thins to 1/e. 0 is the same at all heights, which hides the sky.
    fog_height "fog.height": f32 = "0", 0.0..=1e7 => "fog.density>0";
    /// Steps along each pixel's ray with which shadows cut shafts into fog and glow. 0 is off, and so is `air.lamps`.
    fog_shaft_steps "fog.shaft_steps": u32 = "8", 0..=128;
    /// Bounced light: from a grid of `probes`, or by `rays` from the surfaces in view, which end in those probes.
    gi "gi": GlobalIllumination = "rays";
    /// The most probes in the grid. A picture gets at most one for each 32 pixels.
    gi_probes "gi.probes": u32 = "1024", 27..=8192 => "gi=probes|rays";
    /// Paths for each block of a written frame, 2 by 2 pixels at 1280×720: for bounces, and again for reflections.
    gi_samples "gi.samples": u32 = "4", 1..=256;
    /// Makes the air glow around lamps: its scattering coefficient per metre. 0 is off.
    glow_density "glow.density": f32 = "0", 0.0..=1e4;
    /// The radius of a glowing light in metres, inside which the glow grows no brighter.
    glow_radius "glow.radius": f32 = "0.05", 1e-6..=1e4 => "glow.density>0";
    /// Lays a floor under the scene. On for a bare model.
    ground "ground": bool = "false";
    /// Keeps light in floats. Otherwise it goes to an 8-bit target, which clips at 1.
    hdr "hdr": bool = "true";
    /// How materials with a `height` show it. `auto` leaves that to each material.
    height_mode "height.mode": HeightMode = "auto";
    /// Lets the bumps of materials that ask for it shadow each other.
    height_shadows "height.shadows": bool = "true";
    /// The most steps that relief mapping takes through a height map before it refines the hit.
    height_steps "height.steps": u32 = "16", 1..=256 => "height.mode=auto|relief";
    /// Points on a baked light that each key of a lightmap tries.
    lightmap_samples "lightmap.samples": u32 = "32", 4..=1024;
    /// Shades each pixel with the lights that reach its cluster, not with all. It never changes the picture.
    lights_clustered "lights.clustered": bool = "true";
    /// A mesh is drawn with fewer triangles where that is wrong by less than this many pixels. 0 is never.
    lod_error "lod.error": f32 = "1", 0.0..=16.0;
    /// The share of a frame's time for which the shutter stays open. 0 is off.
    motion_blur_shutter "motion_blur.shutter": f32 = "0", 0.0..=1.0;
    /// Adds noise of about one 8-bit step to the finished picture, which hides banding.
    output_dither "output.dither": bool = "true";
    /// Scales all emitters so that this many particles are alive, at the same total brightness. 0 leaves them alone.
    particles_count "particles.count": u32 = "0", 0..=20_000_000;
    /// The most times that a path bounces after its first surface. 0 is direct light only.
    path_bounces "path.bounces": u32 = "256", 0..=1024;
    /// Limits the bounced light of one path to this, after exposure. That removes fireflies, and loses light. 0 is off.
    path_clamp "path.clamp": f32 = "0", 0.0..=1e6;
    /// Paths for each pixel of a written frame.
    path_samples "path.samples": u32 = "128", 1..=65_536;
    /// Another seed gives the path tracer other noise.
    path_seed "path.seed": u32 = "0", 0..=u32::MAX;
    /// Texels along a side of the cube in which `glass` and `film` see the scene. With 0 they see only the environment.
    probe_size "probe.size": u32 = "256", 0..=2048;
    /// The camera in a Quake level: `X,Y,Z,YAW` in its own units and axes, a spawn point's number, or `auto`.
    quake3_eye "quake3.eye": MapEye = "auto";
    /// Draws halos where a Quake level has flares.
    quake3_flares "quake3.flares": bool = "true";
    /// Lets the scene's lights add to a Quake level's baked light, and the level cast shadows.
    quake3_lit "quake3.lit": bool = "false";
    /// Skips the parts of a Quake level that its visibility sets hide from the camera.
    quake3_visibility "quake3.visibility": bool = "true";
    /// Picks the defaults of other settings, and any that is set wins. `fast` traces no rays, and has `aa=fxaa`.
    quality "quality": Quality = "high";
    /// How rays are traced: through our own BVH in compute, or by the driver's ray queries. `auto` takes a GPU's.
    rays "rays": RayKind = "auto";
    /// What shiny surfaces show: the `environment`, also what is on the `screen`, or by `rays` all that is there.
    reflections "reflections": Reflections = "rays";
    /// Draws at this share of the width and height, and rebuilds the full size from sub-frames.
    render_scale "render.scale": f32 = "1", 0.25..=1.0 => "aa=taa";
    /// `path` is the path tracer, which always has shadows and ignores the settings of raster's techniques.
    renderer "renderer": RendererKind = "raster";
    /// Sub-frames in a written frame, up to 4096. `auto` is 32 with a shutter, 16 with `taa`, or else 1. 0 is live.
    settle "settle": Settle = "auto";
    /// Picks from each material's lists of `surface` and `deform` snippets, counting from 0 and round again.
    shader "shader": u32 = "0", 0..=255;
    /// Darkens the light that bleeds into `variance` shadows where they overlap, and hardens their edges. 0 is off.
    shadows_bleed_control "shadows.bleed_control": f32 = "0.3", 0.0..=0.95 => "shadows.technique=variance";
    /// Keeps a shadow map for as long as its light and its casters stay as they are.
    shadows_cache "shadows.cache": bool = "true";
    /// The most maps that a directional light spreads over the view. With 1, a single map covers all casters.
    shadows_cascades "shadows.cascades": u32 = "4", 1..=4 => "shadows.technique=hard|pcf|variance|virtual";
    /// How far from the camera cascades reach, in metres. 0 is as far as there are casters.
    shadows_distance "shadows.distance": f32 = "0", 0.0..=1e7 => "shadows.technique=hard|pcf|variance|virtual";
    /// Texels across the filter of `pcf` and `variance`, made odd. `pcf` takes 5 taps at 3, and the square above that.
    shadows_kernel "shadows.kernel": u32 = "3", 3..=31 => "shadows.technique=pcf|variance|virtual";
    /// With more than four casting lights, the shadow rays that a pixel shares out among them.
    shadows_light_rays "shadows.light_rays": u32 = "16", 2..=256 => "shadows.technique=rays";
    /// The budget of the shadow atlas, in pages of `shadows.size`. Past it, maps get coarser. `variance` takes half.
    shadows_pages "shadows.pages": u32 = "16", 1..=128;
    /// Shadow rays for each pixel in a penumbra. Other pixels take one.
    shadows_penumbra_rays "shadows.penumbra_rays": u32 = "24", 1..=256 => "shadows.technique=rays";
    /// Texels along the side of the finest shadow map. A point light's cube has half as many.
    shadows_size "shadows.size": u32 = "2048", 64..=32_768 => "shadows.technique=hard|pcf|variance|virtual";
    /// How shadows are made. `virtual` is for directional lights; the others then use `pcf`.
    shadows_technique "shadows.technique": ShadowTechnique = "pcf";
    /// Texels along a side of the cube through which translucent casters tint a light. Flat maps have double.
    shadows_tint_size "shadows.tint_size": u32 = "512", 16..=4096 => "shadows.technique=hard|pcf|variance|virtual";
    /// Splits a tile of a `virtual` map only while that changes the picture. Otherwise all tiles in view are drawn.
    shadows_virtual_adaptive "shadows.virtual.adaptive": bool = "true" => "shadows.technique=virtual";
    /// An adaptive tile is split if it changed more pixels than this.
    shadows_virtual_threshold "shadows.virtual.threshold": u32 = "64", 0..=100_000_000 => "shadows.technique=virtual";
    /// Tiles along a side of a `virtual` map. Adaptive maps round it up to a power of two.
    shadows_virtual_tiles "shadows.virtual.tiles": u32 = "4", 1..=32 => "shadows.technique=virtual";
    /// Shows the mean of 8 views, turned about the camera's subject by up to this many degrees. 0 is off.
    shake_degrees "shake.degrees": f32 = "0", 0.0..=45.0;
    /// Lights the sky by the first directional light. Otherwise it is always midday.
    sky_follows_sun "sky.follows_sun": bool = "true" => "environment=sky|clouds";
    /// Darkens the light from all around in creases. `gi=rays` does that itself, and leaves this out.
    ssao_enabled "ssao.enabled": bool = "false";
    /// How far a surface looks for what covers it, in metres. 0 suits the camera's distance from its subject.
    ssao_radius "ssao.radius": f32 = "0", 0.0..=1e6 => "ssao.enabled=true";
    /// Points tried for each pixel.
    ssao_samples "ssao.samples": u32 = "8", 1..=64 => "ssao.enabled=true";
    /// Scales the darkening.
    ssao_strength "ssao.strength": f32 = "1", 0.0..=8.0 => "ssao.enabled=true";
    /// Adds a sun if the scene has no lights. On for a bare model.
    sun "sun": bool = "false";
    /// Renders this many samples along each side of a pixel.
    supersample "supersample": u32 = "1", 1..=4;
    /// The most memory for materials' textures, in MiB. Past it the largest lose mips. 0 is two thirds of the device's.
    textures_mib "textures.mib": u32 = "0", 0..=1_048_576;
    /// Makes a mosaic of tiles this many pixels wide. 0 and 1 are off.
    tiles_size "tiles.size": u32 = "0", 0..=4096;
    /// The curve from light to display values.
    tonemap "tonemap": ToneCurve = "neutral";
    /// `sorted` draws transparent instances in the order of their centres. `exact` orders the layers of each pixel.
    transparency "transparency": Transparency = "exact";
    /// How many of a pixel's nearest layers are kept in order. Those behind them are mixed.
    transparency_layers "transparency.layers": u32 = "8", 1..=30 => "transparency=exact";
    /// The most memory for those layers, in MiB. A picture too large for it gets fewer, and at least one.
    transparency_mib "transparency.mib": u32 = "1024", 1..=65_536 => "transparency=exact";
    /// Seconds for one turn of the camera about its subject. 0 is off.
    turntable "turntable": f32 = "0", 0.0..=86_400.0;
    /// Shows one ingredient of the picture, without tone mapping. `error` is its FLIP against the path tracer's.
    view "view": ViewMode = "final";
    /// Darkens the corners, as a lens does where the tangent of the angle to its axis is this. 0 is off.
    vignette "vignette": f32 = "0", 0.0..=4.0;
    /// Makes the window wait for the display.
    vsync "vsync": bool = "true";
    /// Gathers the light in boxes of `water` into caustics.
    water_caustics "water.caustics": bool = "true";
    /// Distorts and blurs the picture while the camera is in `water`.
    water_wobble "water.wobble": bool = "true";
}

impl Settings {
    /// The defaults of that quality.
    fn of_quality(quality: Quality) -> Self {
        match quality {
            Quality::High => Self::default(),
            Quality::Fast => Self {
                quality,
                aa: AntiAliasing::Fxaa,
                air_lamps: AirLamps::Casting,
                gi: GlobalIllumination::Off,
                reflections: Reflections::Environment,
                shadows_tint_size: 256,
                transparency: Transparency::Sorted,
                ..Self::default()
            },
        }
    }

    /// Whether raster's picture is made of samples at many places in each pixel.
    pub fn jitters(&self) -> bool {
        self.aa == AntiAliasing::Taa && self.shows_light()
    }

    pub fn has_shutter(&self) -> bool {
        self.motion_blur_shutter > 0.0 && self.shows_light()
    }

    /// Whether a live frame needs the one before it, and a settled one needs sub-frames.
    pub fn is_temporal(&self) -> bool {
        self.jitters() || self.has_shutter()
    }

    /// Of a written frame. A path tracer spreads its samples over as many moments.
    pub fn sub_frames(&self) -> u32 {
        match self.settle {
            Settle::SubFrames(count) if self.shows_light() => count,
            Settle::Auto if self.has_shutter() => 32,
            Settle::Auto if self.jitters() => 16,
            _ => 1,
        }
    }

    /// As opposed to one of its ingredients.
    fn shows_light(&self) -> bool {
        matches!(self.view, ViewMode::Final | ViewMode::Error)
    }

    /// Whether the picture keeps track of how much of the background shows in each pixel.
    pub fn has_matte(&self) -> bool {
        self.background != Background::Environment && self.shows_light()
    }

    pub fn shows_environment(&self) -> bool {
        self.environment != EnvironmentSource::None && self.environment_visible && !self.has_matte()
    }

    pub fn odd_kernel(&self) -> u32 {
        self.shadows_kernel | 1
    }

    pub fn shows_paths(&self) -> bool {
        self.renderer == RendererKind::Path && self.view == ViewMode::Final
    }

    /// For the picture, or for its error.
    pub fn traces_paths(&self) -> bool {
        self.shows_paths() || self.view == ViewMode::Error
    }

    pub fn traces_rays(&self) -> bool {
        self.traces_paths()
            || self.shadows_technique == ShadowTechnique::Rays
            || self.has_probes()
            || self.gathers_rays()
    }

    /// Whether raster works out light that has met another surface.
    pub fn shows_indirect(&self) -> bool {
        (self.shows_light() || self.view == ViewMode::Indirect) && !self.shows_paths()
    }

    pub fn has_probes(&self) -> bool {
        self.gi != GlobalIllumination::Off && self.shows_indirect()
    }

    /// Whether rays leave the surfaces in view, for bounced light or for reflections.
    pub fn gathers_rays(&self) -> bool {
        (self.gi == GlobalIllumination::Rays || self.reflections == Reflections::Rays) && self.shows_indirect()
    }

    /// Without what only raster needs: a path tracer smooths its own edges, and its samples are floats.
    pub fn for_paths(&self) -> Self {
        let (renderer, view, aa) = (RendererKind::Path, ViewMode::Final, AntiAliasing::Off);
        Self { renderer, view, aa, supersample: 1, hdr: true, ..self.clone() }
    }

    /// Whether exposure or focus follows the frames before.
    pub fn adapts(&self) -> bool {
        self.exposure == Exposure::Auto || self.finds_focus()
    }

    pub fn finds_focus(&self) -> bool {
        self.dof_enabled && self.dof_focus == 0.0
    }

    /// The path tracer has shadows from all lights, and needs none of raster's.
    pub fn has_raster_shadows(&self) -> bool {
        self.shadows_technique != ShadowTechnique::Off && !self.shows_paths()
    }

    /// Whether lamps light the air, through their cones and shadows.
    pub fn has_beams(&self) -> bool {
        (self.fog_density > 0.0 || self.glow_density > 0.0) && self.fog_shaft_steps > 0
    }

    pub fn has_shafts(&self) -> bool {
        self.fog_density > 0.0 && self.fog_shaft_steps > 0
    }
}

/// What `--plain` sets: the file's own lights on black, and nothing else.
pub const PLAIN: &[(&str, &str)] = &[
    ("aa", "off"),
    ("aa.specular", "false"),
    ("bad_tv.strength", "0"),
    ("bloom.mode", "off"),
    ("dof.enabled", "false"),
    ("environment", "none"),
    ("exposure", "1"),
    ("fog.density", "0"),
    ("gi", "off"),
    ("glow.density", "0"),
    ("ground", "false"),
    ("motion_blur.shutter", "0"),
    ("output.dither", "false"),
    ("path.bounces", "0"),
    ("quality", "fast"),
    ("reflections", "environment"),
    ("shadows.cache", "false"),
    ("shadows.technique", "off"),
    ("shake.degrees", "0"),
    ("ssao.enabled", "false"),
    ("sun", "false"),
    ("supersample", "1"),
    ("tiles.size", "0"),
    ("tonemap", "none"),
    ("transparency", "exact"),
    ("vignette", "0"),
];

choice!(AirLamps { Casting "casting", All "all" });
choice!(AntiAliasing { Off "off", Fxaa "fxaa", Taa "taa" });
choice!(BloomMode { Off "off", Physical "physical", Omni "omni" });
choice!(Culling { Auto "auto", Off "off", Frustum "frustum", Occlusion "occlusion", Pyramid "pyramid" });
choice!(GlobalIllumination { Off "off", Probes "probes", Rays "rays" });
choice!(HeightMode { Auto "auto", Flat "flat", Parallax "parallax", Relief "relief" });
choice!(Quality { Fast "fast", High "high" });
choice!(RayKind { Auto "auto", Compute "compute", Query "query" });
choice!(Reflections { Environment "environment", Screen "screen", Rays "rays" });
choice!(RendererKind { Raster "raster", Path "path" });
choice!(ShadowTechnique {
    Off "off", Hard "hard", Pcf "pcf", Variance "variance", Virtual "virtual", Volume "volume", Rays "rays"
});
choice!(ToneCurve { None "none", Neutral "neutral", Agx "agx", Aces "aces", Reinhard "reinhard" });
choice!(Transparency { Sorted "sorted", Exact "exact" });
choice!(ViewMode {
    Final "final", Albedo "albedo", Normal "normal", Roughness "roughness", Depth "depth", Shadow "shadow", Ao "ao",
    Lights "lights", Cascades "cascades", Volumes "volumes", Wireframe "wireframe", Overdraw "overdraw", Hits "hits",
    Motion "motion", Indirect "indirect", Error "error", Detail "detail"
});

impl ViewMode {
    /// Numbers by a formula, as opposed to colours.
    pub fn holds_data(self) -> bool {
        matches!(self, Self::Normal | Self::Roughness | Self::Depth | Self::Shadow | Self::Ao | Self::Motion)
    }
}
