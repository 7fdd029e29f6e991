// A texel of the image `motion`.
//   xy: pixels of the picture that the surface has moved since the last frame, rightwards and down, without jitter
//   z:  its distance along the view's axis, where the camera's subject is at 1
//   w:  reactivity, from 0 to 1: how much of the pixel does not go with the vector
#ifndef MOTION_GLSL
#define MOTION_GLSL

const float SKY_DISTANCE = 60000.0;

#endif
