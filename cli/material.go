package cli

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/content/material"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
)

func materialCommand(s *session) *cobra.Command {
	c := group(&cobra.Command{
		Use:     "material",
		Short:   "Turn material documents into images",
		Long:    "A renderable names a material in its materialRef. Pictures and pages bake it by themselves.",
		Example: "  molen material bake --ref ff8800 --out orange.png",
	})
	c.AddCommand(materialBakeCommand(s))
	return c
}

func materialBakeCommand(s *session) *cobra.Command {
	var out, reference string
	c := &cobra.Command{
		Use:     "bake [FILE] --out FILE",
		Short:   "Write a material's base colour as a PNG image",
		Long:    "The document is a matgraph or a pixelgrid. Its pixels are the same on every platform.",
		Example: "  molen material bake --ref ff8800 --out orange.png",
		RunE: work(func(_ context.Context, args []string) error {
			m, err := chosenMaterial(s.opener, args, reference)
			if err != nil {
				return err
			}
			if !strings.EqualFold(filepath.Ext(out), ".png") {
				return misusef("--out is %q; expected a name that ends in .png", out)
			}
			return s.writeMaterial(m, out)
		}),
	}
	takes(c, 0, 1, "json")
	outFileFlag(c, &out, "; its name ends in .png", "png")
	c.Flags().StringVar(&reference, "ref", "", "bake a flat `COLOUR`, such as palette:#ff8800, and no file")
	needs(c, "out")
	return c
}

func chosenMaterial(o *open.Opener, args []string, reference string) (*material.Material, error) {
	switch {
	case reference != "":
		return material.Flat(reference)
	case len(args) == 0:
		return nil, misusef("give a material's file, or --ref")
	default:
		return open.Document(o, args[0], material.Parse)
	}
}

func (s *session) writeMaterial(m *material.Material, out string) error {
	img, slots := m.Bake(material.BaseColor), strings.Join(m.Slots, ", ")
	if img == nil {
		return fmt.Errorf("the material has no baseColor to write, only %s", slots)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, withAlpha{img}); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return atomicfile.CannotWrite(out, err)
	}
	if err := atomicfile.Write(out, file.Bytes()); err != nil {
		return err
	}
	_, err := fmt.Fprintf(s.stdout, "wrote %s (%dx%d, slots: %s)\n", document.Escape(out), m.Width, m.Height, slots)
	return err
}

// withAlpha has the PNG encoder write RGBA, even if every pixel is opaque.
type withAlpha struct{ *image.NRGBA }

func (withAlpha) Opaque() bool { return false }
