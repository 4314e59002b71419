package render

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// MaxSide is the most pixels that a picture has each way.
const MaxSide = 2048

const (
	oversampling = 2 // samples along the side of a pixel

	ambient, skylight, sunlight = 0.5, 0.1, 0.56 // the sky's share goes to what faces up
	outline                     = 0.72           // darkens where props meet, to tell alike ones apart
	faintOpacity                = 0.35

	// A later prop must be nearer by this factor, so that faces in one plane do not speckle.
	clearlyNearer = 1 - 2e-5
	noProp        = 0
)

var sky = color.RGBA{0x20, 0x26, 0x2e, 0xff}

// A sample is the nearest surface at one point of the picture.
type sample struct {
	depth  float32
	prop   uint16 // tells neighbours apart
	color  [3]uint8
	facing uint8 // the sun, in 255ths
	upward uint8 // from facing down, 0, to facing up, 255
}

// A Renderer draws worlds through one camera at one size. It is for one goroutine at a time.
type Renderer struct {
	stage         *stage.Stage
	width, height int

	view    pass
	shadows shadowMap
	solid   solid
	skin    skin // of the prop being drawn
	samples []sample

	textures map[string]*image.NRGBA
}

// New returns a renderer for a camera block, such as a scene's Camera. With the
// zero Value it frames whatever there is to draw.
func New(camera value.Value, width, height int) (*Renderer, error) {
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return nil, fmt.Errorf("the picture is %dx%d; expected 1 to %d pixels each way", width, height, MaxSide)
	}
	return &Renderer{stage: stage.New(camera), width: width, height: height, textures: map[string]*image.NRGBA{}}, nil
}

// Draw returns a new picture of w, which it does not change. The pixels depend
// only on the world's state, the camera and the size.
func (r *Renderer) Draw(w *kernel.World) *image.RGBA {
	set := r.stage.Set(w)
	if set.Camera.Mode == stage.Auto {
		set.Camera = set.Framing(ratio(r.width, r.height))
	}
	if ground, ok := kernel.Lookup[stage.Ground](w); ok {
		r.stage.AddGround(set, ground(set.Camera.Observer()))
	}
	r.view.lens = lensOf(set.Camera, r.width*oversampling, r.height*oversampling)
	r.samples = filled(r.samples, r.view.width*r.view.height, sample{depth: math.MaxFloat32, color: [3]uint8{sky.R, sky.G, sky.B}})
	r.drawProps(set.Props, false, r.cover)
	r.shadows.fit(set, &r.view.lens, r.samples)
	r.shadows.cast(set.Props, &r.solid, r.skinOf)
	r.shade()
	r.drawPictures(set.Props)
	r.drawProps(set.Props, true, r.tint)
	return r.resolve()
}

func (r *Renderer) drawProps(props []stage.Prop, faint bool, put func(s *sample, f *fragment, prop uint16)) {
	var prop uint16
	var onGround bool
	r.view.plot = func(f *fragment) {
		if s := &r.samples[f.index]; f.depth < float64(float64(s.depth)*clearlyNearer) && !r.skin.hasHole(f) {
			put(s, f, prop)
		}
	}
	for i := range props {
		if p := &props[i]; p.Faint == faint && !p.Textured() && !r.view.misses(p) {
			if p.ID != stage.GroundID || !onGround { // tiles of terrain have no outline between them
				prop = uint16(i%math.MaxUint16) + 1
			}
			onGround = p.ID == stage.GroundID
			r.skin = r.skinOf(p)
			r.view.draw(r.solid.shape(p))
		}
	}
}

// cover makes a fragment the surface of its sample.
func (r *Renderer) cover(s *sample, f *fragment, prop uint16) {
	a, b, c := &f.corners[0], &f.corners[1], &f.corners[2]
	normal, paint := a.normal, a.color
	if b.normal != normal || c.normal != normal {
		normal = direction(f.mix(normal, b.normal, c.normal))
	}
	if b.color != paint || c.color != paint {
		paint = f.mix(paint, b.color, c.color)
	}
	if r.skin.image != nil {
		tint, _ := r.skin.at(f)
		paint = paint.Mul(tint)
	}
	if f.back {
		normal = normal.Scale(-1)
	}
	s.depth, s.prop, s.color = float32(f.depth), prop, [3]uint8{level(paint[0]), level(paint[1]), level(paint[2])}
	s.facing, s.upward = level(float64(255*normal.Dot(sun))), level(float64(127.5*(1+normal[1])))
}

// tint blends a fragment over its sample, which has been shaded.
func (r *Renderer) tint(s *sample, f *fragment, prop uint16) {
	var over sample
	r.cover(&over, f, prop)
	light := over.brightness(1)
	for i, c := range over.color {
		s.color[i] = level(dmath.Lerp(float64(s.color[i]), float64(float64(c)*light), faintOpacity))
	}
}

func level(x float64) uint8 { return uint8(dmath.ClampInt(x+0.5, 0, 255)) }

func (s *sample) brightness(sunny float64) float64 {
	return ambient + float64(skylight/255*float64(s.upward)) + float64(float64(sunlight/255*float64(s.facing))*sunny)
}

// shade lights each sample's colour.
func (r *Renderer) shade() {
	width, height := r.view.width, r.view.height
	for i := range r.samples {
		s := &r.samples[i]
		if s.prop == noProp {
			continue
		}
		x, y, sunny := i%width, i/width, 0.0
		if s.facing > 0 {
			sunny = r.shadows.light(r.view.unproject(x, y, float64(s.depth)), ratio(int(s.facing), 255))
		}
		light := s.brightness(sunny)
		if x+1 < width && r.samples[i+1].prop != s.prop || y+1 < height && r.samples[i+width].prop != s.prop {
			light = float64(light * outline)
		}
		for k, c := range s.color {
			s.color[k] = level(float64(float64(c) * light))
		}
	}
}

// resolve averages the samples of each pixel.
func (r *Renderer) resolve() *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, r.width, r.height))
	for y := range r.height {
		for x := range r.width {
			var sum [3]int
			for i := range oversampling * oversampling {
				for k, c := range r.samples[(y*oversampling+i/oversampling)*r.view.width+x*oversampling+i%oversampling].color {
					sum[k] += int(c)
				}
			}
			mean := func(k int) uint8 {
				return uint8((sum[k] + oversampling*oversampling/2) / (oversampling * oversampling))
			}
			img.SetRGBA(x, y, color.RGBA{mean(0), mean(1), mean(2), 0xff})
		}
	}
	return img
}
