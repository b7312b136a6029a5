#!/bin/sh
# Opens crossling-ner in the browser. The first start fetches uv, Python and the libraries into
# .venv-start, beside this file; later ones need no network. Arguments go to `annotate`.
UV_INSTALLER=https://astral.sh/uv/0.13.7/install.sh

cd "$(dirname "$0")" || exit 1
own=$PWD/.venv-start

# A file manager gives no window, and the program needs one to report in and to be stopped from.
if [ $# = 0 ] && [ ! -t 1 ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
  for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "kgx --" "konsole -e" \
    "xfce4-terminal -x" "xterm -e"; do
    if command -v "${terminal% *}" >/dev/null; then
      exec $terminal sh "$PWD/$(basename "$0")"
    fi
  done
fi

fail() {
  printf '\n%s\n' "$1" >&2
  if [ -t 0 ]; then
    printf 'Press Enter to close this window. '
    read -r _
  fi
  exit 1
}

fetch() {
  if command -v curl >/dev/null; then curl -LsSf "$1"; else wget -qO- "$1"; fi
}

set_up() {
  echo "Setting up crossling-ner. This needs the internet, and takes a few minutes, once."
  rm -f "$own/installed.toml"
  PATH=$own/uv:$PATH
  command -v uv >/dev/null || fetch "$UV_INSTALLER" | UV_UNMANAGED_INSTALL="$own/uv" sh
  uv venv --quiet --no-project --clear --python 3.12 "$own/python" &&
    uv pip install --python "$own/python" --only-binary :all: \
      --requirements lite/pyproject.toml --extra geonames &&
    cp lite/pyproject.toml "$own/installed.toml"
}

[ -f lite/pyproject.toml ] ||
  fail "Unpack the whole zip first, and start this file from the unpacked folder."
if ! { [ -x "$own/python/bin/python" ] && cmp -s lite/pyproject.toml "$own/installed.toml"; }; then
  set_up || fail "Setting up failed. Check the internet connection and the free disk space, and start again."
fi
"$own/python/bin/python" -m crossling_ner annotate "$@" ||
  fail "crossling-ner has stopped; the lines above say why."
