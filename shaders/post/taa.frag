// Temporal anti-aliasing and upscaling (Yang, Liu and Salvi, "A Survey of Temporal Antialiasing Techniques", 2020).
// Each pixel keeps a running mean of its samples, follows the nearest surface around it back, and clamps the mean to
// the colours around it. That alone would erase a wire in each frame whose samples miss it, so `taa_thin.comp` brings
// wires forwards, and they count among those colours.
#version 460

#include "post/finite.glsl"
#include "post/highlights.glsl"
#include "post/nearest_sample.glsl"
#include "post/reprojection.glsl"

// The most samples in a mean. Resampling blurs it, so a moving one is shorter.
const float STILL_SAMPLES = 20.0;
const float MOVING_SAMPLES = 6.0;
// When the whole view comes to rest, what it had before counts as this many.
const float SAMPLES_BEFORE_REST = 4.0;

// Keys' cubic; Catmull-Rom has 0.5. The picture then gets back this share of the detail that resampling still took.
const float SHARPNESS = 0.65;
const float RESTORED_DETAIL = 0.3;

// How far from their mean the colours around a pixel reach. Their mere extremes would leave a moving shadow jagged.
const float DEVIATIONS = 1.3;

// In samples. A nearer surface within this of a pixel's middle takes the pixel along.
const float REACH = 1.25;

// In pixels a frame, from which on a pixel counts as moving.
const float BRISK = 0.3;
// The same for one surface over another.
const float SLIDE = 0.1;

// Frames for which a thin thing is remembered.
const float STILL_LIFE = 32.0;
const float MOVING_LIFE = 12.0;
// Its own motion may curve, so it is trusted for this many pixels.
const float LONGEST_COAST = 8.0;
// The more of its pixel it fills, the sooner a sample should have found it: this many frames, over that share.
const float EXPECTED_WAIT = 2.5;

// In pixels' widths. A sample that is this far in front of its neighbour is of another surface.
const float STEP_HEIGHT = 3.0;
// As a share of the distance. Surfaces within it are the same one.
const float SAME_DISTANCE = 0.03;
const float HALF_PRECISION = 0.002;

// Changes among values far below this do not show.
const float DARK = 0.02;

layout(set = 0, binding = 2) uniform usampler2D arrivals;
layout(set = 0, binding = 3) uniform sampler2D hdr;
layout(set = 0, binding = 4) uniform sampler2D motion;
layout(set = 0, binding = 5) uniform sampler2D last_colors; // Compressed, and in alpha the number of samples.

layout(set = 0, binding = 6) readonly buffer LastDisplay {
    float exposure;
} last_display;

layout(push_constant) uniform Samples {
    vec2 jitter;
    vec2 scale;
    float gain; // On the last frame's light. 0 if that is spoilt.
    float supersample;
    float pixel_span;   // The width of a sample's pixel, at a distance of 1.
    float still_frames; // In which nothing at all has changed.
    uint is_finished;   // They are enough.
};

layout(location = 0) out vec4 radiance;
layout(location = 1) out vec4 colors;
layout(location = 2) out uvec4 surfaces;

// The 3 by 3 samples around a pixel.
struct Around {
    vec3 low;
    vec3 high;
    vec3 own_color;
    vec3 own;     // The motion and distance of the pixel's own sample,
    vec3 leader;  // of the surface that the pixel follows,
    vec3 nearest; // and of the nearest one.
    float reactivity;
    bool is_thin;
};

vec3 compressed(vec3 light) {
    return compress_highlights(finite_or_black(light), HALF_SHOULDER);
}

Around look_around(ivec2 texel) {
    vec4 own = texelFetch(motion, texel, 0);
    vec3 own_light = texelFetch(hdr, texel, 0).rgb;
    float margin = STEP_HEIGHT * pixel_span * mix(1.0, own.z, reprojection.perspective) + HALF_PRECISION * abs(own.z);
    Around around = Around(own_light, own_light, compressed(own_light), own.xyz, own.xyz, own.xyz, own.w, false);
    float distances[9];
    vec3 sum = min(own_light, BRIGHTEST);
    vec3 squares = sum * sum;
    for (int i = 0; i < 9; i++) {
        if (i == 4) {
            continue;
        }
        ivec2 place = clamp(texel + ivec2(i % 3, i / 3) - 1, ivec2(0), textureSize(hdr, 0) - 1);
        vec3 light = min(texelFetch(hdr, place, 0).rgb, BRIGHTEST);
        sum += light;
        squares += light * light;
        vec4 other = texelFetch(motion, place, 0);
        vec2 off = abs(vec2(place) + 0.5 + jitter - gl_FragCoord.xy * scale);
        bool leads = other.z < min(around.leader.z, own.z - margin) && max(off.x, off.y) < REACH;
        around.leader = leads ? other.xyz : around.leader;
        around.low = min(around.low, light);
        around.high = max(around.high, light);
        around.nearest = other.z < around.nearest.z ? other.xyz : around.nearest;
        around.reactivity = max(around.reactivity, other.w);
        distances[i] = other.z;
    }
    vec3 mean = sum / 9.0;
    vec3 reach = DEVIATIONS * sqrt(max(squares / 9.0 - mean * mean, 0.0));
    around.low = min(compressed(max(around.low, mean - reach)), around.own_color);
    around.high = max(compressed(min(around.high, mean + reach)), around.own_color);
    around.own.xy *= supersample;
    around.leader.xy *= supersample;
    around.nearest.xy *= supersample;
    around.is_thin = max(min(distances[3], distances[5]), min(distances[1], distances[7])) > own.z + margin;
    return around;
}

// A cubic in five bilinear reads, without the corners (Jimenez, "Filmic SMAA", 2016). Alpha is bilinear.
vec4 last_color_at(vec2 place, out vec3 detail) {
    vec2 corner = floor(place - 0.5) + 0.5;
    vec2 t = place - corner;
    vec2 before = -SHARPNESS * t * (1.0 - t) * (1.0 - t);
    vec2 after = -SHARPNESS * t * t * (1.0 - t);
    vec2 inner = 1.0 - before - after;
    vec2 middle = (corner + (t * t * (3.0 - 2.0 * t) - before) / inner) / reprojection.size;
    vec4 outer = (corner.xyxy + vec4(-1.0, -1.0, 2.0, 2.0)) / reprojection.size.xyxy;
    vec4 weights = vec4(before * inner.yx, after * inner.yx);
    vec4 center = textureLod(last_colors, middle, 0.0);
    mat4x3 rim = mat4x3(textureLod(last_colors, vec2(outer.x, middle.y), 0.0).rgb,
                        textureLod(last_colors, vec2(middle.x, outer.y), 0.0).rgb,
                        textureLod(last_colors, vec2(outer.z, middle.y), 0.0).rgb,
                        textureLod(last_colors, vec2(middle.x, outer.w), 0.0).rgb);
    vec3 sum = inner.x * inner.y * center.rgb + rim * weights;
    detail = center.rgb - rim * (0.5 * vec4(1.0 - t, t));
    return vec4(max(sum / (inner.x * inner.y + dot(weights, vec4(1.0))), 0.0), center.a);
}

bool slides(vec3 surface, vec3 over) {
    return distance(surface.xy, over.xy) > SLIDE;
}

float beyond(const Around around, vec3 color) {
    return max_of(abs(color - clamp(color, around.low, around.high)));
}

// Lets a thin thing that should be about here join the samples. Returns it, with a life only if it is right here.
Seen remember_thin(uint arrival, inout Around around) {
    uint number = (arrival & ~LANDS_HERE) - 1;
    ivec2 source = ivec2(number % uint(reprojection.size.x), number / uint(reprojection.size.x));
    Seen seen = last_seen(source);
    vec3 now = predict(source, seen);
    vec2 moved = now.xy - (vec2(source) + 0.5 + seen.offset);
    around.leader = now.z < around.leader.z ? vec3(moved, now.z) : around.leader;
    around.nearest = now.z < around.nearest.z ? vec3(moved, now.z) : around.nearest;
    float missing = beyond(around, texelFetch(last_colors, source, 0).rgb);
    float coverage = missing / max(beyond(around, seen.color), max(missing, DARK));
    around.low = min(around.low, seen.color);
    around.high = max(around.high, seen.color);
    vec2 own_motion = seen.own_motion * reprojection.step_ratio;
    float frames = mix(STILL_LIFE, MOVING_LIFE, saturate(length(moved) / BRISK));
    float life = seen.life - max(max(1.0 / frames, coverage / EXPECTED_WAIT), length(own_motion) / LONGEST_COAST);
    bool is_here = (arrival & LANDS_HERE) != 0 && now.z < around.own.z;
    return Seen(now.z, is_here ? life : 0.0, seen.color, own_motion, now.xy - gl_FragCoord.xy);
}

// The most samples that may stay in a pixel of which this share is wrong.
float samples_despite(float reactivity) {
    return 0.5 / max(reactivity * reactivity, 1e-6) - 0.5;
}

// A device may round towards zero, which would darken a long mean.
vec3 to_nearest_half(vec3 value) {
    return uintBitsToFloat((floatBitsToUint(value) + 0x1000u) & ~0x1fffu);
}

// What the pixel holds of something thin: found by its own sample, or remembered.
Seen thin_here(const NearestSample nearest, inout Around around) {
    Seen seen = Seen(0.0, 0.0, vec3(0.0), vec2(0.0), vec2(0.0));
    uint arrival = texelFetch(arrivals, ivec2(gl_FragCoord.xy), 0).r;
    if (arrival != 0) {
        seen = remember_thin(arrival, around);
    }
    vec2 place = (vec2(nearest.texel) + 0.5 + jitter) / scale;
    if (around.is_thin && ivec2(place) == ivec2(gl_FragCoord.xy)) {
        vec2 own_motion = around.own.xy - (place - reproject(reprojection.to_last, place, around.own.z).xy);
        float life = 1.0 - 2.0 * length(own_motion) / LONGEST_COAST;
        seen = Seen(around.own.z, life, around.own_color, own_motion, place - gl_FragCoord.xy);
    }
    return seen;
}

// Cuts a mean down to what the samples around can vouch for.
vec4 rectify(vec4 last, const Around around, float speed, bool is_uncovered) {
    float brightness = max_of(around.high) + DARK;
    // Among even colours, the clamp puts it right. Otherwise it may stay wrong by as much as they differ.
    float wrong = min(is_uncovered ? brightness : beyond(around, last.rgb), max_of(around.high - around.low));
    float doubt = max(around.reactivity, saturate(2.0 * wrong / brightness));
    float most = min(mix(STILL_SAMPLES, MOVING_SAMPLES, speed) * scale.x, samples_despite(doubt));
    return vec4(clamp(last.rgb, around.low, around.high), min(last.a, most));
}

void main() {
    NearestSample nearest = nearest_sample(gl_FragCoord.xy, jitter, scale, textureSize(hdr, 0));
    Around around = look_around(nearest.texel);
    Seen seen = thin_here(nearest, around);
    bool is_at_rest = still_frames > 0.0;
    vec2 moved = is_at_rest ? vec2(0.0) : around.leader.xy;
    vec2 place = gl_FragCoord.xy - moved;
    float speed = saturate(length(moved) / BRISK);
    // A pixel notes the nearest thing that is in its mean, or that it has been dragged along by.
    float noted = slides(around.leader, around.own) ? around.leader.z : around.own.z;

    vec4 last = vec4(0.0);
    vec3 detail = vec3(0.0);
    if (gain > 0.0 && place == clamp(place, vec2(0.0), reprojection.size - 0.01)) {
        if (speed > 0.01) {
            last = last_color_at(place, detail);
        } else {
            last = texelFetch(last_colors, ivec2(place), 0);
        }
        float whole_gain = gain * in_stops(display.exposure) / in_stops(last_display.exposure);
        if (whole_gain != 1.0) {
            last.rgb = compressed(whole_gain * expand_highlights(last.rgb, HALF_SHOULDER));
        }
        // Only what moves with the pixel belongs in its mean.
        float least = slides(around.nearest, around.leader) ? around.leader.z : around.nearest.z;
        float expected = reproject(reprojection.to_last, gl_FragCoord.xy, least).z;
        float last_distance = last_seen(ivec2(place)).distance;
        bool is_uncovered = last_distance < min(expected, SKY_DISTANCE) - SAME_DISTANCE * abs(expected);
        noted = is_uncovered ? noted : min(noted, max(last_distance, least));
        last = is_at_rest ? vec4(last.rgb, min(last.a, SAMPLES_BEFORE_REST + still_frames))
                          : rectify(last, around, speed, is_uncovered);
    }

    // Without a history, the samples around give the colour at the pixel's middle, which does not jitter.
    float trust = saturate(last.a);
    float weight = is_finished == 0 ? nearest.weight * trust : 0.0;
    vec4 sum = vec4(last.rgb, 1.0) * last.a + vec4(around.own_color, 1.0) * weight;
    if (trust < 1.0) {
        vec2 uv = (gl_FragCoord.xy * scale - jitter) / vec2(textureSize(hdr, 0));
        sum += vec4(compressed(textureLod(hdr, uv, 0.0).rgb), 1.0) * (1.0 - trust);
    }
    vec3 mean = to_nearest_half(sum.rgb / sum.a);
    vec3 sharpened = clamp(mean + RESTORED_DETAIL * speed * trust * detail, around.low, around.high);
    radiance = vec4(expand_highlights(is_at_rest ? mean : sharpened, HALF_SHOULDER), 1.0);
    // What is reactive now must not stay when it has moved on.
    colors = vec4(mean, is_at_rest ? sum.a : min(sum.a, samples_despite(around.reactivity)));
    seen.distance = seen.life > 0.0 ? seen.distance : noted;
    surfaces = pack_seen(seen);
}
