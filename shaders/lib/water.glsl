// What a box of water does to light. It absorbs by Beer's law and glows with what it scatters, and its waves gather
// light from above into caustics, which are slices of a noise volume cast along that light (after Stam, "Random
// Caustics: Natural Textures and Wave Theory Revisited", 1996).
#ifndef WATER_GLSL
#define WATER_GLSL

#include "lib/ambient.glsl"
#include "lib/view.glsl"

// Walls that lie just on the box count as wet. In metres.
const float WALL_MARGIN = 0.01;

// Along a side of `caustic_volume`.
const float CAUSTIC_CELLS = 4.0;

// The box's space has its origin in the middle of the water line.
vec3 turned_into(const Pool pool, vec3 direction) {
    return vec3(dot(direction.xz, pool.across), direction.y, dot(direction.zx, pool.across * vec2(1.0, -1.0)));
}

vec3 placed_in(const Pool pool, vec3 position) {
    return turned_into(pool, position - pool.top);
}

vec3 low_corner(const Pool pool) {
    return -pool.size * vec3(0.5, 1.0, 0.5) - WALL_MARGIN;
}

vec3 high_corner(const Pool pool) {
    return (0.5 * pool.size + WALL_MARGIN) * vec3(1.0, 0.0, 1.0);
}

// The distances at which a ray enters and leaves the water. The first is the larger if it misses.
vec2 wet_span(const Pool pool, vec3 start, vec3 direction) {
    vec3 place = placed_in(pool, start);
    vec3 heading = turned_into(pool, direction);
    heading = mix(heading, vec3(1e-9), lessThan(abs(heading), vec3(1e-9)));
    vec3 to_low = (low_corner(pool) - place) / heading;
    vec3 to_high = (high_corner(pool) - place) / heading;
    return vec2(max_of(min(to_low, to_high)), -max_of(-max(to_low, to_high)));
}

// Finds the water that holds a point, or whose line is at most `headroom` below it.
bool find_pool(vec3 position, float headroom, out Pool found) {
    bool is_wet = false;
    found = ambient.pools[0];
    for (uint i = 0; i < ambient.pool_count; i++) {
        vec3 place = placed_in(ambient.pools[i], position);
        vec3 high = high_corner(ambient.pools[i]) + vec3(0.0, headroom, 0.0);
        if (all(greaterThan(place, low_corner(ambient.pools[i]))) && all(lessThan(place, high))) {
            found = ambient.pools[i];
            is_wet = true;
        }
    }
    return is_wet;
}

vec4 caustic_web(vec2 place, float phase) {
    return textureLod(sampler3D(caustic_volume, repeating), vec3(place, phase), 0.0);
}

// The factor on light that has crossed the water line at `entry`. Its mean is 1. `footprint` is a pixel's width.
vec3 caustics(const Pool pool, vec2 entry, float depth, float footprint) {
    vec2 place = entry / (CAUSTIC_CELLS * pool.caustics_size);
    // Two webs, bent and at odd sizes and angles, never repeat.
    place += 0.09 * sin(place.yx * vec2(2.3, 1.9) + vec2(0.0, 1.0));
    vec4 wide = caustic_web(place, pool.phases.x);
    vec4 fine = caustic_web(mat2(1.13, 0.79, -0.79, 1.13) * place, pool.phases.y);
    vec4 web = wide * (0.62 + 0.12 * fine) + 0.26 * fine;
    float blur = footprint / pool.caustics_size;
    vec3 resolved = mix(web.rgb, web.aaa, smoothstep(0.03, 0.16, blur));
    // Light needs some depth to come to a focus.
    float focus = smoothstep(0.0, pool.caustics_size, depth) * (1.0 - smoothstep(0.12, 0.6, blur));
    return mix(vec3(1.0), resolved, pool.caustics * focus);
}

// The share of a light, `reach` away along `l`, that arrives at a point in the water.
vec3 light_in_water(const Pool pool, vec3 position, vec3 l, float reach, float footprint) {
    vec3 share = exp(-pool.absorption * min(wet_span(pool, position, l).y, reach));
    float depth = pool.top.y - position.y;
    if (pool.caustics > 0.0 && l.y * reach > depth) {
        share *= caustics(pool, placed_in(pool, position + l * depth / l.y).xz, depth, footprint);
    }
    return share;
}

// The radiance of endless water at the height `y`.
vec3 water_glow(const Pool pool, float y) {
    vec3 daylight = pool.sunlight;
    if (HAS_ENVIRONMENT) {
        daylight += irradiance_at(vec3(0.0, 1.0, 0.0)) * ambient.intensity;
    }
    return pool.color * daylight * exp(-pool.absorption * max(pool.top.y - y, 0.0));
}

// What is left of `radiance` after `travelled` metres of water around the height `y`, and what that water adds.
vec3 after_water(const Pool pool, vec3 radiance, float travelled, float y) {
    return mix(water_glow(pool, y), radiance, exp(-pool.absorption * travelled));
}

// The same, for the water between `position` and the eye.
vec3 seen_across(const Pool pool, vec3 radiance, vec3 position) {
    vec3 ray = -to_viewer(position);
    float range = dot(position, ray);
    vec3 start = (position - range * ray) * (1.0 - view.perspective);
    vec2 span = clamp(wet_span(pool, start, ray), 0.0, range);
    float travelled = max(span.y - span.x, 0.0);
    // Most of the glow comes from the nearest water, where the light is not yet absorbed.
    float typical = min(0.5 * travelled, 1.0 / max(max_of(pool.absorption), 1e-9));
    return after_water(pool, radiance, travelled, start.y + ray.y * (span.x + typical));
}

// For all water but that around the camera, which `light/underwater.frag` adds to the whole image.
vec3 seen_from_outside(vec3 radiance, vec3 position) {
    for (uint i = ambient.pool_count; i > (ambient.is_submerged > 0 ? 1 : 0); i--) {
        radiance = seen_across(ambient.pools[i - 1], radiance, position);
    }
    return radiance;
}

#endif
