package cli

import (
	"context"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/content/worldgen"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/value"
)

func worldgenCommand(s *session) *cobra.Command {
	var out string
	size := pictureSize{640, 400}
	c := &cobra.Command{
		Use:   "worldgen BATCH",
		Short: "Generate a batch's buildings and props, and print their hash",
		Long:  "The style pack is that of the nearest project's packs.",
		Example: `  molen worldgen village/batch.json
  molen worldgen village/batch.json --size 320x200 --out village.png`,
		RunE: work(func(_ context.Context, args []string) error {
			if out != "" && !strings.EqualFold(filepath.Ext(out), ".png") {
				return misusef("--out is %q; expected a name that ends in .png", out)
			}
			packs, err := s.opener.Packs(args[0])
			if err != nil {
				return err
			}
			library, err := worldgen.Load(packs)
			if err != nil {
				return err
			}
			output, err := open.Document(s.opener, args[0], library.Generate)
			if err != nil {
				return err
			}
			for _, warning := range output.Warnings() {
				s.warn(document.Escape(warning))
			}
			report := fmt.Sprintf("%s, %s\n", counted(int64(output.BuildingCount()), "building"), counted(int64(output.PropCount()), "prop"))
			for _, part := range [][2]string{{"style pack", library.StyleHash}, {"landmarks", library.LandmarkHash}, {"businesses", library.BusinessHash}, {"hash", output.Hash()}} {
				if part[1] != "" {
					report += part[0] + ": " + part[1] + "\n"
				}
			}
			if out != "" {
				if err := drawOutput(output, out, size); err != nil {
					return err
				}
				report += fmt.Sprintf("wrote %s (%s)\n", document.Escape(out), &size)
			}
			_, err = fmt.Fprint(s.stdout, report)
			return err
		}),
	}
	takes(c, 1, 1, "json")
	c.Flags().Var(&size, "size", "the picture's width and height in pixels")
	outFileFlag(c, &out, "; its name ends in .png", "png")
	s.projectFlags(c)
	return c
}

func drawOutput(output *worldgen.Output, file string, size pictureSize) error {
	w, err := kernel.New(kernel.Config{}, output.Plugin(true))
	if err != nil {
		return err
	}
	renderer, err := render.New(value.Value{}, size.width, size.height)
	if err != nil {
		return err
	}
	return atomicfile.Stream(file, func(out *atomicfile.Draft) error {
		return atomicfile.CannotWrite(file, png.Encode(out, renderer.Draw(w)))
	})
}
