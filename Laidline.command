#!/bin/sh
# Double-click on a Mac to set Laidline up, the first time, and to open it.
# This checks the computer and finds uv, which brings Python. scripts/start.py does the rest.
UV_VERSION=0.14.0

stop() {
    echo "$1"
    exit 1
}

check_mac() {
    # A terminal that runs under Rosetta calls Apple silicon x86_64.
    if [ "$(uname -m)" != arm64 ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" != 1 ]; then
        stop "Laidline cannot run on a Mac with an Intel processor, but a colleague can share theirs with you by a link."
    fi
    case "$(sw_vers -productVersion 2>/dev/null)" in
        1[0-3].*) stop "Laidline needs macOS 14 or later, so please update this Mac first." ;;
    esac
}

check_linux() {
    case "$(uname -m)" in
        x86_64 | aarch64) ;;
        *) stop "Laidline needs a 64-bit Intel, AMD or Arm processor, which this computer does not have." ;;
    esac
    case "$(getconf GNU_LIBC_VERSION 2>/dev/null)" in
        "glibc 2.2"[89] | "glibc 2."[3-9][0-9]* | "glibc "[3-9]*) ;;
        *) stop "Laidline needs a Linux with glibc 2.28 or later, such as Debian 10 or Ubuntu 20.04." ;;
    esac
}

fetch_uv() {
    echo "Fetching uv, which installs what Laidline needs."
    address="https://astral.sh/uv/$UV_VERSION/install.sh"
    if command -v curl >/dev/null; then
        installer=$(curl -LsSf "$address") || return
    else
        installer=$(wget -qO- "$address") || return
    fi
    # Into this folder only: nothing else on the computer is changed.
    printf '%s\n' "$installer" | UV_UNMANAGED_INSTALL="$PWD/.uv" sh
    [ -x .uv/uv ]
}

case "$(uname -s)" in
    Darwin)
        check_mac
        python=cpython-3.11-macos-aarch64-none
        ;;
    Linux)
        check_linux
        python=3.11
        ;;
    *) stop "This launcher is for a Mac or Linux, so on Windows please use Laidline.bat." ;;
esac

cd "$(dirname "$0")" || exit 1
uv=$(command -v uv) || uv="$PWD/.uv/uv"
if [ ! -x "$uv" ]; then
    fetch_uv || stop "Laidline needs the internet the first time, so please connect and try again."
fi
exec "$uv" run --python "$python" --script scripts/start.py
