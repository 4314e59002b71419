package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scene"
)

func validateCommand(s *session) *cobra.Command {
	var kind string
	c := &cobra.Command{
		Use:   "validate FILE",
		Short: "Check a document and the files it names, without running anything",
		Long: "Lists each mistake with its place, and the nearest valid name. Scripts are compiled, and the\n" +
			"nearest project supplies types and custom components. A note names each script that has to be\n" +
			"interpreted, which is slower.",
		Example: `  molen validate scene.json
  molen validate win.replay.json --strict`,
		RunE: work(func(_ context.Context, args []string) error {
			printNotes := s.noteFallbacks()
			kind, err := validate(s.opener, args[0], kind)
			if err != nil {
				return err
			}
			printNotes()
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

// validate returns the kind of a valid file. It is given that of --kind.
func validate(o *open.Opener, file, kind string) (string, error) {
	found, doc := open.Sniff(file)
	switch {
	case found == open.Recording:
		return "", fmt.Errorf("%s is a recording, not a document; `inspect` summarises it, and `replay --scene SCENE` verifies it", file)
	case found == open.Fixture && kind == "" && open.IsBundle(doc.Get("scene").Text()): // package scene reads no zip
		_, err := o.Open(file, open.Fixture)
		return string(found), err
	}
	source, err := o.Source(file)
	if err == nil {
		kind, err = scene.Validate(source.Volume, source.File, kind, source.Options)
	}
	if assertions, there := corpus.Assertions(file); there && err == nil && open.Kind(kind) == open.Fixture { // replay would read them
		_, err = open.Document(o, assertions, assertion.Parse)
	}
	return kind, err
}
