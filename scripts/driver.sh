# shellcheck shell=bash
# Where an old lavapipe is the only Vulkan driver, chooses Debian's backport of it, which is kept in the user's cache.
# The system stays as it is. Source this after setup.sh.

# The first with descriptor indexing and ray queries that Debian has.
recent_mesa=25
cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/ashlight

has_gpu() {
  compgen -G '/dev/dri/renderD*' >/dev/null || [[ -e /dev/nvidiactl || -e /dev/dxg ]]
}

has_only_old_lavapipe() {
  local package version manifest
  [[ -z ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}${VK_ADD_DRIVER_FILES:-} ]] && is_debian && ! has_gpu || return
  package=mesa-vulkan-drivers:$(dpkg --print-architecture)
  version=$(dpkg-query --show --showformat '${Version}\n' "$package" 2>/dev/null)
  dpkg --compare-versions "$version" lt-nl "$recent_mesa" || return
  while read -r manifest; do
    [[ $(dpkg-query --search "$manifest" 2>/dev/null) == mesa-vulkan-drivers* ]] || return
  done < <(manifests 'icd.d/*.json')
}

# fetch_backport CODENAME FOLDER: unpacks lavapipe with a manifest. apt gets sources, lists and a cache of its own.
fetch_backport() (
  local codename=$1 folder=$2 mirror staging
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $codename" | head -n 1)
  mkdir -p -- "$cache" && staging=$(mktemp -d -- "$folder.XXXXXX") || return
  trap 'rm -rf -- "$staging"' EXIT
  cd -- "$staging" && mkdir -p lists/partial parts driver || return
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "${mirror:-http://deb.debian.org/debian} $codename-backports main" >sources.list
  # With no hooks, which would rebuild the system's caches from these lists.
  printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >apt.conf
  local apt=(apt-get -qq -c apt.conf -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)"
    -o Acquire::Languages=none -o Acquire::Retries=1 -o Acquire::http::Timeout=20)
  "${apt[@]}" update && "${apt[@]}" download "mesa-vulkan-drivers/$codename-backports" || return
  dpkg --extract ./*.deb package && mv package/usr/lib/*/libvulkan_lvp.so driver/ || return
  [[ $(ldd driver/libvulkan_lvp.so 2>&1) != *"not found"* ]] || return
  sed 's|\("library_path": *\)"[^"]*"|\1"./libvulkan_lvp.so"|' package/usr/share/vulkan/icd.d/lvp_icd*.json \
    >driver/lvp_icd.json && mv --no-target-directory driver "$folder"
) </dev/null >&2

prefer_recent_driver() {
  local distribution codename
  has_only_old_lavapipe || return 0
  # shellcheck source=/dev/null
  read -r distribution codename < <(source /etc/os-release && echo "$ID ${VERSION_CODENAME:-}")
  [[ $distribution == debian ]] || return 0
  local folder=$cache/lavapipe-$codename-backports
  if [[ ! -e $folder/lvp_icd.json ]]; then
    say "The only Vulkan driver is an old lavapipe. Fetching Debian's backport into $folder"
    fetch_backport "$codename" "$folder" || say "That failed, so the old one is used."
  fi
  if [[ -e $folder/lvp_icd.json ]]; then
    export VK_DRIVER_FILES=$folder/lvp_icd.json
  fi
}
