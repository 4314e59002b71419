#!/usr/bin/env bash
# Plays the game on a virtual display with scripted keys, and verifies its recording.
# It needs Go and Debian 12, and installs the rest. With a folder as its argument,
# it leaves the recording, the save and a screenshot there.
set -euo pipefail
keep=${1:+$(realpath -m "$1")}
cd "$(dirname "$0")"

packages=(gcc libc6-dev xvfb xdotool x11-apps netpbm libgl1-mesa-dev libgl1-mesa-dri
  libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >/dev/null
fi

work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
go build -o "$work/game" .
go build -C ../.. -o "$work/molen" ./cmd/molen
echo "built after $SECONDS s"

fail() { echo "$1" >&2; cat "$work/log" >&2; exit 1; }
# The script waits for results, not for time, so a slow machine passes too.
await() {
  local deadline=$((SECONDS + 60))
  until "$@" >/dev/null 2>&1; do
    [ "$SECONDS" -lt "$deadline" ] || fail "gave up waiting for: $*"
    sleep 0.1
  done
}
hold() { xdotool keydown "$1" sleep "$2" keyup "$1" sleep 0.1; }
# press KEY SECONDS WORD holds a key, and succeeds if the game has said the word.
press() { hold "$1" "$2" && grep -q "^$3 at tick" "$work/log"; }
tick() { sed -n "s/^$1 at tick //p" "$work/log" | tail -1; }
has_coin() { hold Right 0.6 && press F5 0.2 Saved && grep -q '"coins": [1-9]' "$work/save.json"; }
quit() { hold Escape 0.2 && ! kill -0 "$game"; }

touch "$work/log"
Xvfb -displayfd 3 -screen 0 960x540x24 -nolisten tcp 3>"$work/display" 2>/dev/null &
await test -s "$work/display"
DISPLAY=:$(cat "$work/display")
export DISPLAY
"$work/game" -save "$work/save.json" -record "$work/run.mrec" 2>"$work/log" &
game=$!
await xdotool search --onlyvisible --name '^molen' windowfocus

await press F5 0.2 Saved
await has_coin
xdotool keydown space sleep 0.25
xwd -root -silent >"$work/screen.xwd"
xdotool keyup space
hold Left 0.4
await press F9 0.2 Loaded
hold Left 0.6
hold space 0.6
await press r 1.5 Rewound
hold Right 0.3
await quit
wait "$game" || fail "the game failed"

grep " at tick " "$work/log"
[ "$(tick Loaded)" = "$(tick Saved)" ] || fail "the load did not return to the save"
"$work/molen" replay "$work/run.mrec" --scene ../platformer/scene.json 2>&1 | tee "$work/verdict"
grep -q '[2-9] keyframe' "$work/verdict" || fail "the recording lacks the load or the rewind"

# The same recording must not pass for a game with other rules.
cp -r ../platformer "$work/other"
sed -i 's/move: value/move: value \/ 2/' "$work/other/scripts/controls.js"
if "$work/molen" replay "$work/run.mrec" --scene "$work/other/scene.json" >/dev/null 2>&1; then
  fail "the recording verified against a changed game"
fi

if [ -n "$keep" ]; then
  mkdir -p "$keep"
  cp "$work/run.mrec" "$work/save.json" "$keep"
  xwdtopnm -quiet "$work/screen.xwd" | pnmtopng >"$keep/screenshot.png"
fi
echo "passed after $SECONDS s"
