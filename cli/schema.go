package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
)

func schemaCommand(s *session) *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:   "schema [KIND...]",
		Short: "Write the JSON Schemas of documents, for editors",
		Long: "Prints the schema of one kind. With --out it writes KIND.schema.json, for every kind if none is\n" +
			"named. The kinds are " + strings.Join(document.Kinds(), ", ") + ".",
		Example: `  molen schema scene
  molen schema --out gen`,
		RunE: work(func(_ context.Context, kinds []string) error { return writeSchemas(s, kinds, out) }),
	}
	takes(c, 0, unlimited)
	c.ValidArgsFunction = cobra.FixedCompletions(document.Kinds(), cobra.ShellCompDirectiveNoFileComp)
	outDirFlag(c, &out)
	return c
}

func writeSchemas(s *session, kinds []string, folder string) error {
	if folder == "" && len(kinds) != 1 {
		return misusef("name one KIND to print, or give --out DIR")
	}
	if len(kinds) == 0 {
		kinds = document.Kinds()
	}
	texts := make([][]byte, len(kinds))
	for i, kind := range kinds {
		schema, err := stock.Schema(kind, s.opener.Plugins...)
		if err != nil {
			return misuse(err)
		}
		texts[i] = append(schema.AppendIndented(nil), '\n')
	}
	if folder == "" {
		_, err := s.stdout.Write(texts[0])
		return err
	}
	for i, kind := range kinds {
		if err := s.writeGenerated(filepath.Join(folder, kind+".schema.json"), texts[i]); err != nil {
			return err
		}
	}
	return nil
}
