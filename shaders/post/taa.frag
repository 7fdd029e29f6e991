// Temporal anti-aliasing and upscaling (Yang, Liu and Salvi, "A Survey of Temporal Antialiasing Techniques", 2020). Each
// pixel keeps a running mean of its samples, follows the nearest surface around it back, and clamps the mean to the
// colours around it. That alone would erase a wire in each frame whose samples miss it, so `taa_thin.comp` brings wires
// forwards, and they count among those colours.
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

// In samples. A nearer surface within this of a pixel's middle takes the pixel along.
const float REACH = 1.25;

// In pixels a frame, from which on a pixel counts as moving.
const float BRISK = 0.3;

// Frames for which a thin thing is remembered.
const float STILL_LIFE = 32.0;
const float MOVING_LIFE = 12.0;
// Its own motion may curve, so it is trusted for this many pixels.
const float LONGEST_COAST = 8.0;
// The more of its pixel it fills, the sooner a sample should have found it: this many frames, over that share.
const float EXPECTED_WAIT = 2.5;

// A sample is of something thin if it stands this many pixels' widths in front of both of its neighbours.
const float THIN_HEIGHT = 3.0;
// As a share of the distance. Surfaces within it are the same one.
const float SAME_DISTANCE = 0.03;
const float HALF_PRECISION = 0.002;

// Changes among values far below this do not show.
const float DARK = 0.02;

layout(set = 0, binding = 2) uniform usampler2D arrivals;
layout(set = 0, binding = 3) uniform sampler2D hdr;
layout(set = 0, binding = 4) uniform sampler2D motion;
layout(set = 0, binding = 5) uniform sampler2D last_colors; // Compressed, and in alpha the number of samples.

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
    vec3 own;
    float own_distance;
    vec3 nearest; // The motion and distance of the nearest.
    float slide;  // How fast that moves over the pixel's own sample.
    float reactivity;
    bool is_thin;
};

vec3 compressed(vec3 light) {
    return compress_highlights(finite_or_black(light), HALF_SHOULDER);
}

Around look_around(ivec2 texel) {
    ivec2 last = textureSize(hdr, 0) - 1;
    vec3 lights[9];
    vec4 moves[9];
    vec3 low = vec3(BRIGHTEST);
    vec3 high = vec3(0.0);
    vec3 nearest = vec3(0.0, 0.0, 2.0 * SKY_DISTANCE);
    float reactivity = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 place = clamp(texel + ivec2(i % 3, i / 3) - 1, ivec2(0), last);
        lights[i] = texelFetch(hdr, place, 0).rgb;
        moves[i] = texelFetch(motion, place, 0);
        low = min(low, lights[i]);
        high = max(high, lights[i]);
        vec2 off = abs(vec2(place) + 0.5 + jitter - gl_FragCoord.xy * scale);
        nearest = moves[i].z < nearest.z && max(off.x, off.y) < REACH ? moves[i].xyz : nearest;
        reactivity = max(reactivity, moves[i].w);
    }
    float own = moves[4].z;
    float flanks = max(min(moves[3].z, moves[5].z), min(moves[1].z, moves[7].z));
    float margin = THIN_HEIGHT * pixel_span * mix(1.0, own, reprojection.perspective) + HALF_PRECISION * abs(own);
    return Around(compressed(low), compressed(min(high, BRIGHTEST)), compressed(lights[4]), own,
                  vec3(nearest.xy * supersample, nearest.z), distance(nearest.xy, moves[4].xy), reactivity,
                  flanks - own > margin);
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
    if (now.z < around.nearest.z) {
        around.nearest = vec3(moved, now.z);
    }
    float missing = beyond(around, texelFetch(last_colors, source, 0).rgb);
    float coverage = missing / max(beyond(around, seen.color), max(missing, DARK));
    around.low = min(around.low, seen.color);
    around.high = max(around.high, seen.color);
    vec2 own_motion = seen.own_motion * reprojection.step_ratio;
    float frames = mix(STILL_LIFE, MOVING_LIFE, saturate(length(moved) / BRISK));
    float life = seen.life - max(max(1.0 / frames, coverage / EXPECTED_WAIT), length(own_motion) / LONGEST_COAST);
    bool is_here = (arrival & LANDS_HERE) != 0 && now.z < around.own_distance;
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

void main() {
    NearestSample nearest = nearest_sample(gl_FragCoord.xy, jitter, scale, textureSize(hdr, 0));
    Around around = look_around(nearest.texel);
    vec3 spread = around.high - around.low;
    float contrast = max_of(spread) / (max_of(around.high) + DARK);
    vec2 own_vector = texelFetch(motion, nearest.texel, 0).xy * supersample;

    Seen seen = Seen(around.own_distance, 0.0, vec3(0.0), vec2(0.0), vec2(0.0));
    uint arrival = texelFetch(arrivals, ivec2(gl_FragCoord.xy), 0).r;
    if (arrival != 0) {
        seen = remember_thin(arrival, around);
    }
    if (around.is_thin && nearest.weight > 0.0) {
        vec2 place = (vec2(nearest.texel) + 0.5 + jitter) / scale;
        vec2 by_camera = place - reproject(reprojection.to_last, place, around.own_distance).xy;
        vec2 own_motion = own_vector - by_camera;
        float life = 1.0 - 2.0 * length(own_motion) / LONGEST_COAST;
        seen = Seen(around.own_distance, life, around.own, own_motion, place - gl_FragCoord.xy);
    }

    bool is_at_rest = still_frames > 0.0;
    vec2 moved = is_at_rest ? vec2(0.0) : around.nearest.xy;
    vec2 place = gl_FragCoord.xy - moved;
    float speed = saturate(length(moved) / BRISK);
    vec4 last = vec4(0.0);
    vec3 detail = vec3(0.0);
    float distance = around.slide > 0.1 * BRISK ? around.nearest.z : around.own_distance;
    if (gain > 0.0 && place == clamp(place, vec2(0.0), reprojection.size - 0.01)) {
        last = texelFetch(last_colors, ivec2(place), 0);
        if (speed > 0.01) {
            last = last_color_at(place, detail);
        }
        if (gain != 1.0) {
            last.rgb = compressed(gain * expand_highlights(last.rgb, HALF_SHOULDER));
        }
        float expected = reproject(reprojection.to_last, gl_FragCoord.xy, around.nearest.z).z;
        float last_distance = last_seen(ivec2(place)).distance;
        bool is_uncovered = last_distance < min(expected, SKY_DISTANCE) - SAME_DISTANCE * abs(expected);
        // A pixel remembers the nearest thing that is in its mean.
        distance = is_uncovered ? distance : min(distance, max(last_distance, around.nearest.z));
        if (is_at_rest) {
            last.a = min(last.a, SAMPLES_BEFORE_REST + still_frames);
        } else {
            vec3 clamped = clamp(last.rgb, around.low, around.high);
            // Among even colours, the clamp has put it right. Otherwise it may be wrong by as much as they differ.
            float wrong = is_uncovered ? 1.0 : beyond(around, last.rgb) / (max_of(around.high) + DARK);
            float most = mix(STILL_SAMPLES, MOVING_SAMPLES, speed);
            float doubt = max(around.reactivity, min(2.0 * wrong, 2.0 * contrast));
            last = vec4(clamped, min(last.a, min(most * scale.x, samples_despite(min(doubt, 1.0)))));
        }
    }

    // Without a history, the samples around give the colour at the pixel's middle, which does not jitter.
    float trust = saturate(last.a);
    vec4 sum = vec4(last.rgb, 1.0) * last.a;
    sum += vec4(around.own, 1.0) * nearest.weight * trust * float(is_finished == 0);
    if (trust < 1.0) {
        vec2 uv = (gl_FragCoord.xy * scale - jitter) / vec2(textureSize(hdr, 0));
        sum += vec4(compressed(textureLod(hdr, uv, 0.0).rgb), 1.0) * (1.0 - trust);
    }
    vec3 mean = to_nearest_half(sum.rgb / sum.a);
    vec3 sharpened = clamp(mean + RESTORED_DETAIL * speed * trust * detail, around.low, around.high);
    radiance = vec4(expand_highlights(is_at_rest ? mean : sharpened, HALF_SHOULDER), 1.0);
    // What is reactive now must not stay when it has moved on.
    colors = vec4(mean, is_at_rest ? sum.a : min(sum.a, samples_despite(around.reactivity)));
    seen.distance = seen.life > 0.0 ? seen.distance : distance;
    surfaces = pack_seen(seen);
}
