package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scene"
)

func (s *session) validate() *cobra.Command {
	var kind string
	c := &cobra.Command{
		Use:   "validate FILE",
		Short: "Check a document and the files it names, without running anything",
		Long: "Lists each mistake with its place, and the nearest valid name. Scripts are compiled, and the\n" +
			"nearest project supplies types and custom components.",
		Example: `  molen validate scene.json
  molen validate win.replay.json --strict`,
		RunE: work(func(_ context.Context, args []string) error {
			if filepath.Ext(args[0]) == recordingExtension {
				return fmt.Errorf("%s is a recording, not a document; `inspect` summarises it, and `replay --scene SCENE` verifies it", args[0])
			}
			v, file, opts, err := s.openScene(args[0])
			if err != nil {
				return err
			}
			if kind == "" && namesBundle(args[0]) { // package scene reads no zip
				kind = "replay"
				_, err = s.openFixture(args[0])
			} else {
				kind, err = scene.Validate(v, file, kind, opts)
			}
			if err == nil && kind == "replay" {
				err = s.validateAssertionsOf(args[0])
			}
			if err != nil {
				return err
			}
			if kind == "commands" {
				kind = "commands file"
			}
			_, err = fmt.Fprintf(s.stdout, "✓ %s is a valid %s\n", document.Escape(args[0]), kind)
			return err
		}),
	}
	takes(c, 1, 1, sceneExtensions...)
	choiceFlag(c, &kind, "kind", "the document's `KIND`, if it does not state one", document.Kinds()...)
	s.projectFlags(c)
	return c
}

// validateAssertionsOf checks the assertions beside a fixture, which replay would read.
func (s *session) validateAssertionsOf(fixture string) error {
	file, there := corpus.Assertions(fixture)
	if !there {
		return nil
	}
	_, err := readDocument(s, file, assertion.Parse)
	return err
}
