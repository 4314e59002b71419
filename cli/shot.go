package cli

import (
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/format/animation"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/value"
)

// gifRate is the most frames a second that a GIF has without --every.
const gifRate = 30

type shotFlags struct {
	runFlags
	scene, out string
	span       tickSpan
	size       pictureSize
	every      int64
}

func (f shotFlags) animated() bool { return strings.EqualFold(filepath.Ext(f.out), ".gif") }

func (s *session) shot() *cobra.Command {
	flags := shotFlags{size: pictureSize{640, 400}}
	c := &cobra.Command{
		Use:   "shot [SCENE|FIXTURE|RECORDING] --out FILE",
		Short: "Draw a tick as a PNG, or a range of ticks as a GIF",
		Long:  "Draws plain shapes in software, through the scene's camera, with the same bytes on every platform.",
		Example: `  molen shot scene.json --ticks 120 --size 320x200 --out shot.png
  molen shot win.replay.json --ticks 100..130 --out win.gif
  molen shot run.mrec --scene scene.json --out end.png`,
		RunE: work(func(ctx context.Context, args []string) error {
			switch {
			case flags.animated():
			case !strings.EqualFold(filepath.Ext(flags.out), ".png"):
				return misuse{fmt.Errorf("--out is %q; expected a name that ends in .png or .gif", flags.out)}
			case flags.span.ranged || flags.every > 0:
				return misuse{errors.New("a PNG shows one tick; a range and --every need --out FILE.gif")}
			}
			r, err := s.openReel(args, flags)
			if err != nil {
				return err
			}
			defer r.release()
			return s.shoot(ctx, r, flags)
		}),
	}
	takes(c, 0, 1, playableExtensions...)
	c.Flags().Var(&flags.span, "ticks", "run for `N` ticks; a GIF also takes FIRST..LAST (default: none of a scene, all of a fixture or a recording)")
	c.Flags().Var(&flags.size, "size", "the picture's width and height in pixels")
	outFileFlag(c, &flags.out, "; its name ends in .png or .gif", "png", "gif")
	needs(c, "out")
	numberFlag(c, &flags.every, "every", 1, "give a GIF a frame every `N` ticks (default: enough for at most 30 frames a second)")
	startFlags(c, &flags.runFlags)
	s.sceneFlags(c)
	s.recordingFlags(c, &flags.scene)
	return c
}

func (s *session) shoot(ctx context.Context, r *reel, flags shotFlags) error {
	span, err := r.within(flags)
	if err != nil {
		return err
	}
	var camera value.Value
	if r.scene != nil {
		camera = r.scene.Camera()
	}
	renderer, err := render.New(camera, flags.size.width, flags.size.height)
	if err != nil {
		return err
	}
	var what string
	err = atomicfile.Stream(flags.out, func(out *atomicfile.Draft) (err error) {
		if flags.animated() {
			what, err = s.film(ctx, out, r, renderer, span, flags)
			return err
		}
		if err := r.seek(ctx, span.last); err != nil {
			return err
		}
		what = fmt.Sprint("tick ", r.world.Tick())
		return atomicfile.CannotWrite(flags.out, png.Encode(out, renderer.Draw(r.world)))
	})
	if err != nil {
		return err
	}
	if len(stage.New(camera).Set(r.world).Props) == 0 {
		s.warn(fmt.Sprintf("there is nothing to draw at tick %d: no entity has a transform and a visible renderable or a collider", r.world.Tick()))
	}
	_, err = fmt.Fprintf(s.stdout, "wrote %s (%s, %s)\n", document.Escape(flags.out), &flags.size, what)
	return err
}

// film writes a GIF, and says what it shows.
func (s *session) film(ctx context.Context, out io.Writer, r *reel, renderer *render.Renderer, span tickSpan, flags shotFlags) (string, error) {
	if err := r.seek(ctx, 0); err != nil {
		return "", err
	}
	rate, every := r.world.TickRate(), flags.every
	if every == 0 {
		every = int64((rate + gifRate - 1) / gifRate)
	}
	frames := (span.last-span.first)/every + 1
	if err := animation.Check(frames, flags.size.width, flags.size.height); err != nil {
		return "", fmt.Errorf("%w\n  → take fewer --ticks, a larger --every or a smaller --size", err)
	}
	if err := r.seek(ctx, span.first); err != nil {
		return "", err
	}
	report, finish := s.screen.Progress("drawing")
	defer finish()
	gif, first := animation.New(every, rate), r.world.Tick()
	gif.Add(renderer.Draw(r.world))
	for frame := int64(1); frame < frames; frame++ {
		for range every {
			if err := r.step(ctx); err != nil {
				return "", err
			}
		}
		gif.Add(renderer.Draw(r.world))
		report(frame+1, frames)
	}
	return fmt.Sprintf("%s, ticks %d to %d", counted(frames, "frame"), first, r.world.Tick()), atomicfile.CannotWrite(flags.out, gif.Encode(out))
}
