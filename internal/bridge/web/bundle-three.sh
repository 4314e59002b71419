#!/usr/bin/env bash
# Rebuilds lib/three.js from the list in lib/three.d.ts. It needs npm.
set -euo pipefail
lib="$(cd "$(dirname "$0")/lib" && pwd)"
three_version=0.188.0 esbuild_version=0.28.2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --prefix . --ignore-scripts --no-audit --no-fund "three@$three_version" "esbuild@$esbuild_version"
node_modules/.bin/esbuild --bundle --minify --format=esm --legal-comments=none \
  --banner:js="// three.js $three_version, MIT licence: see three.LICENSE.txt. Built by bundle-three.sh." \
  <"$lib/three.d.ts" >three.js
cp three.js "$lib/three.js"
cp node_modules/three/LICENSE "$lib/three.LICENSE.txt"
