// Package web holds the JavaScript that the viewer and an exported site share:
// draw.js draws what package stage describes, keys.js reads the keyboard, mouse.js
// the pointer and gamepads.js the gamepads. They import other files of the folder,
// so a page needs all of them.
package web

import (
	"embed"
	"io/fs"
)

//go:embed lib/*.js lib/three.LICENSE.txt
var embedded embed.FS

// Files is the ES modules, and the licence of three.js.
var Files, _ = fs.Sub(embedded, "lib") // fails only for a malformed name
