# Sourced by check-platforms: the check of each system. Each runs in a shell of its own, with an empty folder in $work.

build_site() {
    build_native
    export SITE=$work/site
    scripts/web "$SITE" --profile test
}

check_web() {
    build_site
    export PUPPET_SITE=$work/puppet
    scripts/web "$PUPPET_SITE" --profile test --example puppet
    test_in_browser page games
}

check_web-play() {
    build_site
    test_in_browser simulation
    install_missing iproute2
    command -v matchbox_server >/dev/null || cargo install --quiet --debug --root "$TOOLS" matchbox_server --version 0.15.0
    in_own_network node "$root/sandbox/tests/browser/online.test.mjs"
}

# Runs a command in a network that leads nowhere. WebRTC passes over the loopback interface, so it has one more.
in_own_network() {
    unshare --net --map-root-user bash -ec '
        ip link add here type veth peer name there
        ip address add 192.0.2.1/24 dev here
        for link in lo here there; do ip link set $link up; done
        ip route add default dev here
        exec "$@"' - "$@"
}

# It edits a new game two minutes into play. That must be back within a second of the build, with the player where they stood.
check_watch() {
    install_missing "${TEST_PACKAGES[@]}"
    cargo build --quiet --locked --profile test -p cargo-quadrille
    install -D "$built/debug/cargo-quadrille" "$TOOLS/bin/cargo-quadrille"
    export CARGO_TARGET_DIR=$built/new-game
    cd "$work"
    cargo quadrille new slime
    cd slime
    cargo build --quiet
    start_x_server
    cargo quadrille watch 2>../said &

    local window began stood saved took build
    find_window() { window=$(xdotool search --onlyvisible --name slime 2>/dev/null); }
    # Where the slime is on the screen. The window's top is left out, since messages cover that.
    slime() { import -silent -window root -crop 1280x400+0+320 +repage -format %@ info: 2>/dev/null; }
    shows() { [ "$(slime)" = "$1" ]; }
    walk() { xdotool windowfocus --sync "$window" keydown "$1" sleep 0.25 keyup "$1" sleep 0.5; }
    left_edge() { slime | cut -d+ -f2; }
    wait_until "a window" find_window
    began=$SECONDS
    xdotool windowsize --sync "$window" 1000 400 windowmove --sync "$window" 150 200
    while [ $((SECONDS - began)) -lt 120 ]; do walk Right; walk Left; done
    local before slow fast
    before=$(left_edge)
    walk Left
    slow=$((before - $(left_edge)))
    stood=$(slime)

    sed -i 's/100\.0/oops/' src/main.rs
    wait_until "the compiler's error" grep -q 'cannot find value `oops`' ../said
    wait_until "the error over the game" has_color "$window" 998,2 6E141D
    shows "$stood" || fail "a failed build disturbed the game"

    saved=$(date +%s%3N)
    sed -i 's/oops/300.0/' src/main.rs
    until grep -q Resumed ../said; do
        [ $(($(date +%s%3N) - saved)) -lt 120000 ] || fail "the game never came back"
        sleep 0.02
    done
    # The old process has ended by now, so this is the new one's window.
    until find_window && shows "$stood"; do
        [ $(($(date +%s%3N) - saved)) -lt 120000 ] || fail "the slime stood at $stood, and is at $(slime)"
    done
    took=$(($(date +%s%3N) - saved))
    build=$(awk '/Finished/ { time = $NF } END { printf "%d", time * 1000 }' ../said)
    grep Resumed ../said
    echo "The build took $build ms, and the edit showed after $took ms."
    before=$(left_edge)
    walk Right
    fast=$(($(left_edge) - before))
    [ "$fast" -gt $((2 * slow)) ] || fail "a walk was $slow pixels long, and is now $fast"
    [ "$took" -le $((build + 1000)) ] || fail "that is over a second more"
}

# It bundles the sandbox, and then starts a game in an empty folder, as a new user would.
check_tool() {
    install_missing "${TEST_PACKAGES[@]}" unzip
    install_target wasm32-unknown-unknown
    command -v wasm-opt >/dev/null || install_node_packages binaryen
    cargo build --quiet --locked --profile test -p cargo-quadrille
    install -D "$built/debug/cargo-quadrille" "$TOOLS/bin/cargo-quadrille"

    cargo quadrille bundle -p quadrille-sandbox --out "$work/bundle"
    grep -q '^symphonia .*MPL-2.0' "$work/bundle/LICENSES.txt" || fail "the notices leave out a crate"
    (cd / && "$work/bundle/sandbox" play heist --headless --frames 30)

    export CARGO_TARGET_DIR=$built/new-game
    cd "$work"
    cargo quadrille new slime
    cd slime
    install_wasm_bindgen Cargo.lock
    cargo quadrille web
    unzip -q "$CARGO_TARGET_DIR/site/slime.zip" -d ../unzipped
    SITE=$work/unzipped test_in_browser new-game

    sed -n '/^```rust/,/^```$/p' "$root/README.md" | grep -v '^```' >src/main.rs
    cargo quadrille web --out ../readme
    SITE=$work/readme test_in_browser new-game
    local size
    size=$(find ../readme -type f ! -name LICENSES.txt -exec gzip -9 -c {} + | wc -c)
    echo "The README's program is $size bytes, gzipped."
    [ "$size" -le 1500000 ] || fail "that is more than 1.5 MB"
}

check_windows() {
    build_native
    install_missing gcc-mingw-w64-x86-64-win32 wine wine64
    install_target x86_64-pc-windows-gnu
    cargo build --locked --profile test --target x86_64-pc-windows-gnu --bin sandbox --example puppet
    cp "$built"/x86_64-pc-windows-gnu/debug/{sandbox,examples/puppet}.exe "$work"
    cd "$work"
    cp puppet.exe named.exe
    # Rust's standard library needs this function, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o bcryptprimitives.dll -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
C
    export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' WINEARCH=win64
    start_x_server
    same_picture wine sandbox.exe

    local window log="$WINEPREFIX/drive_c/users/$(id -un)/AppData/Roaming"
    # A search fails if any window closes during it.
    find_window() { window=$(xdotool search --onlyvisible --name puppet 2>/dev/null); }
    # The field at this place in the header says that it has no console, as `windows_subsystem = "windows"` would.
    printf '\2' | dd of=puppet.exe bs=1 seek=$(($(od -An -tu4 -j60 -N4 puppet.exe) + 92)) conv=notrunc status=none
    find "$log" -name crash.log -delete
    wine start /wait puppet.exe update &
    wait_until "a window" find_window
    wait_until "the game" has_color "$window" 9,9 00FF00
    xdotool windowfocus --sync "$window" key space
    wait_until "the log of a panic" grep -rqs 'the bomb went off' "$log" --include crash.log
    has_dialog() { xdotool search --onlyvisible --name puppet | grep -qvx "$window"; }
    wait_until "the dialog" has_dialog
    wineserver --kill

    setxkbmap fr
    local run
    for run in "$built/debug/examples/puppet" "wine named.exe"; do
        $run window 2>said &
        wait_until "a window" find_window
        names_keys() { xdotool windowfocus "$window" key s && grep -q 'W is Z' said; }
        wait_until "a French name for a key from $run" names_keys
        kill $!
        wait $! || true
    done

    same_games wine sandbox.exe
    wineserver --kill || true
}

check_wayland() {
    build_native
    install_missing weston
    cd "$work"
    start_x_server
    export XDG_RUNTIME_DIR=$work
    weston --backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --socket=weston --width=640 --height=360 --log=weston.log &
    wait_until "Weston" test -S weston
    local on_wayland=(env -u DISPLAY WAYLAND_DISPLAY=weston)
    same_picture "${on_wayland[@]}" "$SANDBOX"

    "${on_wayland[@]}" "$SANDBOX" play platformer &
    wait_until "the title screen" has_color root 240,142 FBBF4B
    # Another window hides it for a while.
    local game=$!
    "${on_wayland[@]}" "$SANDBOX" swarm --sprites 1 --frames 120 >/dev/null
    xdotool mousemove 20 200 sleep 1 key Up
    wait_until "the focus on Quit" has_color root 240,218 FBBF4B
    xdotool key Return
    wait "$game" || fail "the game did not end well"

    # Weston shows 60 frames a second, and a game that waited for it could not run more.
    frame_ms() { "${on_wayland[@]}" "$SANDBOX" swarm --sprites 1 --frames 120 "$@" --report=- | sed -n '/"frame_ms"/{n;s/[^0-9.]//gp}'; }
    echo "A frame takes $(frame_ms) ms, and $(frame_ms --no-vsync) ms with --no-vsync."
}

check_sound() {
    build_native
    install_missing pulseaudio pulseaudio-utils libasound2-plugins
    cd "$work"
    start_x_server
    export PULSE_SERVER=unix:$work/pulse.socket HOME=$work
    echo 'pcm.!default { type pulse }' >.asoundrc
    start_server() {
        pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --log-target=file:pulse.log \
            -L "module-native-protocol-unix socket=$work/pulse.socket auth-anonymous=1" 2>/dev/null &
        server=$!
        wait_until "PulseAudio" pactl info >/dev/null 2>&1
    }
    plug_in() { sink=$(pactl load-module module-null-sink sink_name=speaker); }
    is_heard() { [ "$( (timeout 1 parec --latency-msec=50 -d speaker.monitor || true) | tr -d '\0' | wc -c)" -gt 10000 ]; }
    threads() { ls "/proc/$game/task" | wc -l; }

    local game server sink before
    start_server
    "$SANDBOX" play platformer --size 320x180 &
    game=$!
    sleep 3
    plug_in
    wait_until "music on a device that came after the game" is_heard
    before=$(threads)
    for _ in 1 2 3; do
        pactl unload-module "$sink"
        sleep 2
        plug_in
        wait_until "music on a device that went and came back" is_heard
    done
    kill "$server"
    wait "$server" || true
    start_server
    plug_in
    wait_until "music after the server started again" is_heard
    echo "The music came back each time. The game had $before threads, and has $(threads)."
    [ "$(threads)" -le $((before + 1)) ] || fail "threads have leaked"
}

check_arm() {
    build_native
    install_missing qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    install_target aarch64-unknown-linux-gnu
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        cargo build --locked --profile test --target aarch64-unknown-linux-gnu --no-default-features
    cd "$work"
    local arm=(qemu-aarch64 -L /usr/aarch64-linux-gnu "$built/aarch64-unknown-linux-gnu/debug/sandbox")
    local bodies=(pyramid-20 --gpu null --frames 100)
    [ "$(reported state_hash "${arm[@]}" "${bodies[@]}")" = "$(reported state_hash "$SANDBOX" "${bodies[@]}")" ] || fail "bodies move differently"
    same_games "${arm[@]}"
}

# For a target that Linux cannot link. WebRTC is left out, since its cryptography needs a C compiler for the target.
lint_for() {
    install_target "$1"
    cargo clippy --locked --workspace --exclude quadrille-sandbox --target "$1" -- -D warnings
    cargo clippy --locked --no-default-features --features devices --target "$1" -- -D warnings
}

check_macos() { lint_for aarch64-apple-darwin; }

check_msvc() { lint_for x86_64-pc-windows-msvc; }
