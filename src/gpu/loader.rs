//! Finds the Vulkan loader, and says what to install where a part is missing.

use std::env::{self, consts::OS};
use std::path::PathBuf;

use super::{GpuError, Result};

pub struct Advice {
    loader: &'static str,
    pub driver: &'static str,
    pub layer: &'static str,
}

pub fn advice() -> Advice {
    match OS {
        "macos" => Advice {
            loader: "run `brew install vulkan-loader molten-vk`, or install the Vulkan SDK",
            driver: "run `brew install molten-vk`, or install the Vulkan SDK",
            layer: "install the Vulkan SDK",
        },
        "windows" => Advice {
            loader: "install your GPU's driver, which has one",
            driver: "install your GPU's",
            layer: "install the Vulkan SDK",
        },
        _ => Advice {
            loader: "install one (on Debian, libvulkan1) and a driver",
            driver: "install your GPU's, or mesa-vulkan-drivers for a software one",
            layer: "install vulkan-validationlayers",
        },
    }
}

pub fn load() -> Result<ash::Entry> {
    // SAFETY: a library of that name is trusted to be a Vulkan loader.
    let load_from = |path| unsafe { ash::Entry::load_from(path) }.ok();
    // SAFETY: as above.
    unsafe { ash::Entry::load() }.or_else(|error| {
        let found = unsearched(OS, env::var_os("VULKAN_SDK").map(PathBuf::from)).into_iter().find_map(load_from);
        found.ok_or_else(|| GpuError::Unsupported(format!("no Vulkan loader ({error}); {}", advice().loader)))
    })
}

/// Where the SDK, Homebrew and MacPorts put it, none of which macOS looks in. MoltenVK works alone, without layers.
fn unsearched(system: &str, sdk: Option<PathBuf>) -> Vec<PathBuf> {
    let prefixes = sdk.into_iter().chain(["/opt/homebrew", "/usr/local", "/opt/local"].map(PathBuf::from));
    let in_all = |name: &'static str| prefixes.clone().map(move |prefix| prefix.join("lib").join(name));
    ["libvulkan.1.dylib", "libMoltenVK.dylib"].into_iter().filter(|_| system == "macos").flat_map(in_all).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_macos_the_sdk_comes_before_homebrew_and_any_loader_before_moltenvk() {
        let paths = unsearched("macos", Some("/sdk/macOS".into()));
        let place = |path: &str| paths.iter().position(|it| *it == *path).unwrap();
        assert!(place("/sdk/macOS/lib/libvulkan.1.dylib") < place("/opt/homebrew/lib/libvulkan.1.dylib"));
        assert!(place("/usr/local/lib/libvulkan.1.dylib") < place("/sdk/macOS/lib/libMoltenVK.dylib"));
        assert!(unsearched("linux", Some("/sdk".into())).is_empty());
    }
}
