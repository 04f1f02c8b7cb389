# Sourced by the other scripts: the packages and the tools that they need, and installing them.

# A linker, the headers for sound and gamepads, a Vulkan and a GL driver that need no graphics card,
# and what winit loads under X11.
RUN_PACKAGES=(gcc libc6-dev pkg-config libasound2-dev libudev-dev
    libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri
    libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
# A virtual display, and tools to press keys on it and photograph it.
TEST_PACKAGES=("${RUN_PACKAGES[@]}" xvfb xauth x11-utils xdotool xclip imagemagick)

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

# Where the scripts keep the tools that they install, and what they make.
TOOLS=${CARGO_TARGET_DIR:-$PWD/target}/tools
export PATH=$TOOLS/bin:$TOOLS/node_modules/.bin:$PATH

# Builds the tests, and the one example that they run. Clippy checks the other examples, and linking them takes minutes.
build_tests() {
    cargo build --locked --profile test --workspace --tests --example puppet "$@"
}

install_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] && return
    echo "Installing Rust's target $1 with rustup" >&2
    rustup target add "$1" >&2
}

# Installs those of the named npm packages that are missing.
install_node_packages() {
    command -v npm >/dev/null || install_missing nodejs npm
    local package
    for package in "$@"; do
        [ -d "$TOOLS/node_modules/${package%@*}" ] || npm install --silent --prefix "$TOOLS" "$package" >&2
    done
}

# Installs the wasm-bindgen that a lock file names.
install_wasm_bindgen() {
    local version
    version=$(grep -A1 '^name = "wasm-bindgen"$' "$1" | sed -n 's/^version = "\(.*\)"/\1/p')
    [ "$(wasm-bindgen --version 2>/dev/null | cut -d' ' -f2)" = "$version" ] && return
    echo "Installing wasm-bindgen $version in $TOOLS" >&2
    cargo install --quiet --debug --root "$TOOLS" wasm-bindgen-cli --version "$version" --bin wasm-bindgen
}

install_mdbook() {
    command -v mdbook >/dev/null && return
    echo "Installing mdBook in $TOOLS" >&2
    cargo install --quiet --debug --root "$TOOLS" mdbook --version 0.5.4 --no-default-features --features search
}

# Installs Chromium and what drives it, and tells `sandbox/tests/browser/support.mjs` where they are.
install_browser() {
    command -v chromium >/dev/null || install_missing chromium
    install_node_packages playwright-core@1.56.1
    CHROMIUM=$(command -v chromium)
    export CHROMIUM TOOLS
}
