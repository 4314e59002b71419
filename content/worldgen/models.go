package worldgen

import (
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

const (
	treePrefix  = "builtin:tree"
	trunkRadius = 0.25
)

// lathe turns radii and heights about the y axis.
func (s *surfaces) lathe(p paint, sides int, profile ...dmath.Vec2) {
	circle := func(radius float64) (r ring) {
		for k := range sides {
			angle := mul(2*dmath.Pi, div(float64(k), float64(sides)))
			r = append(r, dmath.Vec2{dmath.Cos(angle), dmath.Sin(angle)}.Scale(radius))
		}
		return r
	}
	for i := 1; i < len(profile); i++ {
		s.loft(p, circle(profile[i-1][0]), profile[i-1][1], circle(profile[i][0]), profile[i][1])
	}
}

// model returns the mesh of a prop, or else a grey box and false.
func (l *Library) model(name string, tier int) (_ *mesh, ok bool) {
	var s surfaces
	trunk := func(colour string) { s.lathe(flat(colour), 5, ring{{trunkRadius, 0}, {0.16, 3}}...) }
	parts := l.landmarks.Get(strings.TrimPrefix(name, "builtin:")).Get("parts")
	switch ok = true; {
	case parts.Defined():
		for _, part := range parts.Elements() {
			tiers, shown := first(part.Get("tiers"), value.Numbers(0, 1, 2)), false
			for _, t := range tiers.Elements() {
				shown = shown || t.Float() == float64(min(tier, 2))
			}
			if c, half, yaw := vec3(part.Get("center")), vec3(part.Get("size")).Scale(0.5), part.Get("yaw").Float(); shown {
				plan := rectangle{dmath.Vec2{c[0], c[2]}, dmath.Vec2{dmath.Cos(yaw), -dmath.Sin(yaw)}, dmath.Vec2{half[0], half[2]}}
				s.prism(flat(part.Get("color").Text()), polygon{plan.grown(0)}, c[1]-half[1], c[1]+half[1])
			}
		}
	case strings.HasPrefix(name, treePrefix+".conifer"):
		trunk("#5f4630")
		s.lathe(flat("#356b45"), 7, ring{{0, 1.5}, {2.2, 1.6}, {0.9, 4.2}, {1.7, 4.25}, {0.55, 6.4}, {1.1, 6.45}, {0, 9}}...)
	case name == treePrefix+".deciduous.birch":
		trunk("#ddd8cc")
		s.lathe(flat("#86ad52"), 7, ring{{0, 2.4}, {1.4, 3.2}, {1.8, 5}, {1.1, 7}, {0, 8}}...)
	case strings.HasPrefix(name, treePrefix):
		trunk("#6b4f35")
		s.lathe(flat("#578f42"), 7, ring{{0, 2.2}, {2, 2.8}, {2.8, 4.4}, {2, 6.1}, {0, 7}}...)
	case strings.HasPrefix(name, "builtin:shrub"):
		s.lathe(flat("#5f8c47"), 6, ring{{0.5, 0}, {0.85, 0.55}, {0.55, 1.1}, {0, 1.3}}...)
	case strings.HasPrefix(name, "builtin:rock"):
		s.lathe(flat("#8c8a84"), 5, ring{{0.7, 0}, {0.8, 0.35}, {0.45, 0.8}, {0, 0.9}}...)
	default:
		ok = name == "builtin:box"
		s.prism(flat("#a0a0a0"), polygon{{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}}, 0, 1)
	}
	return s.merged(), ok
}

// merged returns the points, colours and indices of all the meshes, as one with no material.
func (s *surfaces) merged() *mesh {
	all := &mesh{}
	for _, m := range s.meshes {
		for _, i := range m.indices {
			all.indices = append(all.indices, len(all.points)+i)
		}
		all.points, all.colours = append(all.points, m.points...), append(all.colours, m.colours...)
	}
	return all
}
