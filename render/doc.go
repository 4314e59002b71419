// Package render draws a world in software, to the same pixels on every
// platform, and checks pictures in tests. The manual is docs/guides/pictures.md.
//
//   - renderer.go: [Renderer], and the passes of a picture
//   - lens.go, triangle.go: from the world to samples
//   - solid.go: the triangles of each shape
//   - texture.go: tiles and sprites
//   - shadow.go: what the sun sees
//   - compare.go, measure.go, golden.go: [Compare], [DiffImage], [Measure], [Golden]
package render
