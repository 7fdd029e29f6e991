# shellcheck shell=bash
# Finds what is missing on this machine, installs it on Debian and Ubuntu, and names it elsewhere.
# The other scripts source this file. It writes only to standard error.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
missing_things=()
missing_packages=()
lists_are_fresh=false

say() {
  printf '%s\n' "$@" >&2
}

fail() {
  say "$@"
  exit 1
}

has_command() {
  command -v "$1" >/dev/null
}

has_library() {
  [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1 "* ]]
}

# The files that match the pattern in the folders that the Vulkan loader searches.
manifests() {
  local folder folders own=${XDG_DATA_HOME:-${HOME:-}/.local/share}
  IFS=: read -ra folders <<<"/etc:/usr/local/share:/usr/share:$own:${XDG_DATA_DIRS:-}"
  for folder in "${folders[@]}"; do
    compgen -G "${folder%/}/vulkan/$1" || true
  done
}

has_manifest() {
  [[ -n $(manifests "$1") ]]
}

has_driver() {
  [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] || has_manifest 'icd.d/*.json'
}

has_validation_layer() {
  [[ -n ${VK_LAYER_PATH:-} ]] || has_manifest 'explicit_layer.d/VkLayer_khronos_validation.json'
}

has_shaderc() {
  [[ -n ${SHADERC_LIB_DIR:-}${VULKAN_SDK:-} ]] || pkg-config --exists shaderc 2>/dev/null
}

is_debian() {
  [[ -e /etc/debian_version ]] && has_command apt-get
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@")
  ((EUID == 0)) || command=(sudo "${command[@]}")
  "${command[@]}" </dev/null >&2
}

refresh_lists() {
  # One broken source fails the update, though the others may hold all that is needed.
  $lists_are_fresh || apt_get update || say "Some package lists could not be updated."
  lists_are_fresh=true
}

# Whether this is a Debian or Ubuntu release that does not have the package.
release_lacks() {
  is_debian || return
  # Otherwise the lists on disk will do, so that a package which never comes does not cost an update every time.
  if ((${#missing_packages[@]} > 0)) || [[ -z $(apt-get indextargets) ]]; then
    refresh_lists
  fi
  [[ $(LC_ALL=C apt-cache policy "$1") != *"Candidate: "[0-9]* ]]
}

# need WHAT PACKAGES CHECK...: notes WHAT and its Debian packages as missing, unless the command CHECK succeeds.
need() {
  local what=$1 packages
  read -ra packages <<<"$2"
  shift 2
  if ! "$@"; then
    missing_things+=("$what")
    missing_packages+=("${packages[@]}")
  fi
}

need_cargo() {
  local wanted found
  wanted=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$root/Cargo.toml")
  # A shell that was open while rustup installed does not have it on its path yet.
  has_command cargo || PATH=$PATH:${CARGO_HOME:-${HOME:-}/.cargo}/bin
  found=$(cargo --version 2>/dev/null) ||
    fail "Ashlight needs Rust $wanted or later, and cargo was not found. Install it with rustup: https://rustup.rs"
  read -r _ found _ <<<"$found"
  printf '%s\n' "$wanted" "$found" | sort -C -V ||
    fail "Ashlight needs Rust $wanted or later, and cargo is $found. Run 'rustup update', or see https://rustup.rs"
}

need_for_running() {
  local tool
  need_cargo
  need "a C++ compiler" g++ has_command c++
  need pkg-config pkg-config has_command pkg-config
  need "the Vulkan loader" libvulkan1 has_library libvulkan.so.1
  need "a Vulkan driver, such as Mesa's lavapipe" mesa-vulkan-drivers has_driver
  need "the Khronos validation layer" vulkan-validationlayers has_validation_layer
  # winit loads these when it opens a window.
  need libX11-xcb libx11-xcb1 has_library libX11-xcb.so.1
  need libXcursor libxcursor1 has_library libXcursor.so.1
  need libXi libxi6 has_library libXi.so.6
  need libxkbcommon-x11 libxkbcommon-x11-0 has_library libxkbcommon-x11.so.0
  if ! has_shaderc && release_lacks libshaderc-dev; then
    say "This release has no shaderc package, so the first build compiles it, which takes a while."
    for tool in cmake git make python3; do
      need "$tool" "$tool" has_command "$tool"
    done
  else
    need "shaderc, with glslang and SPIRV-Tools" "libshaderc-dev glslang-dev spirv-tools" has_shaderc
  fi
}

need_for_testing() {
  need_for_running
  need Xvfb xvfb has_command Xvfb
  need xdotool xdotool has_command xdotool
  if ! has_command renderdoccmd && ! release_lacks renderdoccmd; then
    need "RenderDoc's renderdoccmd" renderdoccmd false
  fi
}

install_missing() {
  ((${#missing_things[@]} > 0)) || return 0
  if ! is_debian; then
    say "These seem to be missing. If what follows fails, install them:" "${missing_things[@]/#/  }"
    return
  fi
  say "Installing ${missing_packages[*]}"
  refresh_lists
  apt_get install -y --no-install-recommends "${missing_packages[@]}" ||
    fail "That failed. Run this as root, then try again:" "  apt-get install ${missing_packages[*]}"
}
