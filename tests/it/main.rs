//! Proofs, through the public library. Each compares the renderer with an answer that was found without its shaders.

mod animation;
mod archives;
mod area_lights;
mod backgrounds;
mod cases;
mod choices;
mod clouds;
mod clusters;
mod combinations;
mod corpus;
mod culling;
mod deformers;
mod dense_geometry;
mod detail;
mod effects;
mod environment;
mod flares;
mod flashlight;
mod fog;
mod gltf_geometry;
mod gltf_textures;
mod gpu_scene;
mod indirect;
mod layers;
mod library;
mod lighting;
mod occlusion;
mod overlays;
mod particles;
mod picking;
mod pipelines;
mod pointers;
mod post;
mod quake3;
mod rays;
mod scene_file;
mod shadows;
mod simulation;
mod skinning;
mod snippets;
mod ssao;
mod support;
mod surfaces;
mod texture_memory;
mod time;
mod transparency;
mod user_files;
mod views;
mod water;

// The program as a whole.
mod capture;
mod cli;
mod imports;
mod process;
#[cfg(target_os = "linux")]
mod stand_ins;
#[cfg(target_os = "linux")]
mod steady;
#[cfg(target_os = "linux")]
mod window;
