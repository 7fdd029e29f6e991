// Finds which triangle of which instance a thread works on.
#ifndef VOLUME_JOBS_GLSL
#define VOLUME_JOBS_GLSL

#include "shadow/volume.glsl"

layout(set = 0, binding = 2) readonly buffer Jobs {
    VolumeJob jobs[];
};

VolumeJob job_of(uint cap) {
    uint low = 0;
    for (uint high = jobs.length(); high - low > 1;) {
        uint middle = (low + high) / 2;
        bool is_before = cap < jobs[middle].first_cap;
        low = is_before ? low : middle;
        high = is_before ? middle : high;
    }
    return jobs[low];
}

#endif
