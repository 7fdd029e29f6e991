//! glTF's material model in double precision: appendix B of the specification, and its `KHR_materials_` extensions.
//! Multiple scattering is added by Turquin's formula (2019), from an albedo that is integrated here.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec3, UVec2, dvec3};

use super::{linear_from_srgb, pixels, ron};

#[derive(Clone, Copy)]
pub struct Material {
    pub color: DVec3,
    pub metallic: f64,
    pub roughness: f64,
    pub ior: f64,
    pub specular: f64,
    pub clearcoat: f64,
    pub clearcoat_roughness: f64,
}

impl Default for Material {
    /// Eight bits hold its colour and roughness exactly.
    fn default() -> Self {
        Self {
            color: linear_from_srgb([230, 180, 140]),
            metallic: 0.0,
            roughness: 0.4,
            ior: 1.5,
            specular: 1.0,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
        }
    }
}

impl Material {
    /// Its fields in a scene file.
    pub fn fields(&self) -> String {
        let Self { color, metallic, roughness, ior, specular, clearcoat, clearcoat_roughness } = *self;
        format!(
            "color: {}, metallic: {metallic}, roughness: {roughness}, ior: {ior}, specular: {specular}, \
             clearcoat: {clearcoat}, clearcoat_roughness: {clearcoat_roughness}",
            ron(color)
        )
    }

    /// The radiance towards `v` for one lux from `l`, at a surface with the normal `n`.
    pub fn radiance(&self, n: DVec3, l: DVec3, v: DVec3) -> DVec3 {
        let v_dot_h = v.dot((l + v).normalize());
        let f0 = ((self.ior - 1.0) / (self.ior + 1.0)).powi(2);
        let mixed_f0 = DVec3::splat(f0 * self.specular).lerp(self.color, self.metallic);
        let regained = 1.0 + mixed_f0 * (1.0 / albedo(self.roughness, n.dot(v)) - 1.0);
        let lobe = regained * microfacets(self.roughness, n, l, v);
        let dielectric = (self.color / PI).lerp(lobe, self.specular * schlick(f0, v_dot_h));
        let metal = self.color.map(|f0| schlick(f0, v_dot_h)) * lobe;
        let coat = DVec3::splat(microfacets(self.clearcoat_roughness, n, l, v));
        let base = dielectric.lerp(metal, self.metallic);
        base.lerp(coat, self.clearcoat * schlick(0.04, n.dot(v))) * n.dot(l).max(0.0)
    }
}

pub fn schlick(f0: f64, cosine: f64) -> f64 {
    f0 + (1.0 - f0) * (1.0 - cosine).powi(5)
}

/// With the Trowbridge-Reitz distribution.
fn microfacets(roughness: f64, n: DVec3, l: DVec3, v: DVec3) -> f64 {
    let (alpha_squared, n_dot_h) = (roughness.powi(4), n.dot((l + v).normalize()));
    let distribution = alpha_squared / (PI * (n_dot_h.powi(2) * (alpha_squared - 1.0) + 1.0).powi(2));
    distribution * masking(roughness, n.dot(l), n.dot(v)) / (4.0 * n.dot(l) * n.dot(v)).abs()
}

/// Smith's, height-correlated, in the form that uses Λ.
fn masking(roughness: f64, n_dot_l: f64, n_dot_v: f64) -> f64 {
    let lambda = |cosine: f64| ((1.0 + roughness.powi(4) * (cosine.powi(-2) - 1.0)).sqrt() - 1.0) / 2.0;
    1.0 / (1.0 + lambda(n_dot_l) + lambda(n_dot_v))
}

/// What perfect mirrors for facets return in one bounce. The midpoint rule runs over half vectors with a slope of
/// α tan ψ, whose density in ψ is sin 2ψ.
fn albedo(roughness: f64, n_dot_v: f64) -> f64 {
    const STEPS: UVec2 = UVec2::new(32, 12);
    let v = dvec3((1.0 - n_dot_v.powi(2)).max(0.0).sqrt(), 0.0, n_dot_v);
    let term = |step: UVec2| {
        let at = (step.as_dvec2() + 0.5) / STEPS.as_dvec2();
        let (psi, phi) = (at.x * FRAC_PI_2, at.y * PI);
        let h = dvec3(phi.cos(), phi.sin(), 1.0 / (roughness.powi(2) * psi.tan())).normalize();
        let l = (-v).reflect(h);
        if l.z > 0.0 { masking(roughness, l.z, v.z) * v.dot(h) / (v.z * h.z) * (2.0 * psi).sin() } else { 0.0 }
    };
    pixels(STEPS).map(term).sum::<f64>() * FRAC_PI_2 / f64::from(STEPS.element_product())
}
