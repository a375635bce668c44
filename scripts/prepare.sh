# Sourced by the other scripts, with $root set. Each `need_…` installs a thing only if it is missing, and says so.

say() { echo "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# install_package APT DNF PACMAN BREW: each is that manager's words for the same thing.
# shellcheck disable=SC2086 # the words are meant to split
install_package() {
    if have apt-get; then
        say "Installing with apt-get: $1"
        [ -n "${apt_is_fresh:-}" ] || as_root apt-get update -qq >&2
        apt_is_fresh=yes
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1 >&2 </dev/null
    elif have dnf; then
        say "Installing with dnf: $2"
        as_root dnf install -y -q $2 >&2 </dev/null
    elif have pacman; then
        say "Installing with pacman: $3"
        as_root pacman -S --needed --noconfirm $3 >&2 </dev/null
    elif have brew && [ -n "$4" ]; then
        say "Installing with Homebrew: $4"
        brew install $4 >&2 </dev/null
    else
        say "Please install this, then try again: $1"
        exit 1
    fi
}

need_compilers() {
    have cc || install_package build-essential gcc base-devel ""
    have cargo || PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    if ! have cargo; then
        have curl || install_package "curl ca-certificates" curl curl curl
        say "Installing Rust with rustup, into ~/.rustup and ~/.cargo"
        curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y -q --no-modify-path >&2
    fi
    have npm || install_package "nodejs npm" "nodejs npm" "nodejs npm" node
    if ! node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b >= 20019 ? 0 : 1)'; then
        say "Node.js $(node --version) is too old: install 20.19 or later from https://nodejs.org, then try again."
        exit 1
    fi
    [ -d "$root/web/node_modules" ] || say "The first build installs Rust crates, and npm packages into web/node_modules."
}

install_chromium() {
    install_package "chromium fonts-liberation" chromium chromium "--cask google-chrome"
}

# Any browser that Tabhand can launch will do.
need_browser() {
    [ -z "${TABHAND_CHROME:-}" ] || return 0
    for name in chromium chromium-browser google-chrome google-chrome-stable chrome microsoft-edge brave-browser; do
        ! have "$name" || return 0
    done
    for app in "Google Chrome" Chromium "Microsoft Edge" "Brave Browser"; do
        [ ! -d "/Applications/$app.app" ] || return 0
    done
    install_chromium
}

# The tests load the extension from a folder, which branded Chrome refuses.
need_test_tools() {
    [ -n "${TABHAND_CHROME:-}" ] || have chromium || install_chromium
    have ffmpeg || install_package ffmpeg ffmpeg-free ffmpeg ffmpeg
    have ps || install_package procps procps-ng procps-ng ""
    [ "$(uname -s)" = Linux ] || return 0
    have ip || install_package iproute2 iproute iproute2 ""
    have xvfb-run && have xauth || install_package "xvfb xauth" "xorg-x11-server-Xvfb xauth" xorg-server-xvfb ""
    have openbox && have xdotool || install_package "openbox xdotool" "openbox xdotool" "openbox xdotool" ""
    # Debian packs Chromium's languages apart, and the panel follows the browser's.
    locales=/usr/lib/chromium/locales
    if have apt-get && [ -d $locales ] && [ ! -e $locales/zh-CN.pak ]; then install_package chromium-l10n "" "" ""; fi
    # Without one, Chinese is drawn as narrow boxes, which fit where its characters may not.
    [ -n "$(fc-list :lang=zh-cn 2>/dev/null)" ] ||
        install_package fonts-noto-cjk google-noto-sans-cjk-fonts noto-fonts-cjk ""
    have java || install_package default-jre-headless java-latest-openjdk-headless jre-openjdk-headless ""
    have chromedriver || install_package chromium-driver chromedriver chromium ""
    have faketime || install_package faketime libfaketime libfaketime ""
    have heif-convert || install_package libheif-examples libheif-tools libheif ""
}

# One version everywhere, so that a pass means the same on every machine. Another one on PATH is left as it is.
need_test_runner() {
    version=0.9.143
    ! cargo-nextest --version 2>/dev/null | grep -qF " $version" || return 0
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/tabhand/nextest-$version
    PATH="$folder/bin:$PATH"
    [ ! -x "$folder/bin/cargo-nextest" ] || return 0
    say "Installing cargo-nextest $version into $folder"
    # Unoptimised, it builds in far less time, and it only starts other programs.
    cargo install --quiet --locked --debug --root "$folder" "cargo-nextest@$version" >&2
}
