# Sourced by the other scripts: the Debian packages that they need, and installing them.

# A linker, the headers for sound and gamepads, a Vulkan and a GL driver that need no graphics card,
# and what winit loads under X11.
RUN_PACKAGES=(gcc libc6-dev pkg-config libasound2-dev libudev-dev
    libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri
    libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
# A virtual display, and tools to press keys on it and photograph it.
TEST_PACKAGES=("${RUN_PACKAGES[@]}" xvfb xauth xdotool imagemagick)

# Installs those of the named packages that are missing, saying so first.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt, so nothing is installed. Debian's names for what is needed: $*" >&2
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing system packages with apt-get: ${missing[*]}" >&2
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || { echo "That needs root, and there is no sudo. Install them as root." >&2; return 1; }
        sudo=(sudo)
    fi
    # Standard output may be carrying a report.
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Mesa prints an error, and then works, on a machine where no login has set this.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
