package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/pack/archive"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

func packCommand(s *session) *cobra.Command {
	c := group(&cobra.Command{
		Use:     "pack",
		Short:   "Build, look into and unpack content that games share",
		Long:    "A SOURCE is a pack's zip file, or a folder with a " + pack.SourceFile + ".",
		Example: "  molen pack build kit --out-dir packs",
	})
	c.AddCommand(packBuildCommand(s), packInspectCommand(s), packVerifyCommand(s), packExtractCommand(s), packFetchCommand())
	return c
}

// withPack gives a command its one argument, and the pack there.
func withPack(c *cobra.Command, run func(p *pack.Pack, source string) error) *cobra.Command {
	c.RunE = work(func(_ context.Context, args []string) error {
		p, err := open.ReadPack(args[0])
		if err != nil {
			return err
		}
		return run(p, args[0])
	})
	takes(c, 1, 1, "zip")
	return c
}

// packOutFlag has the name that Molen JS gives it.
func packOutFlag(c *cobra.Command, to *string) {
	dirFlag(c, to, "out-dir", "put the files in `DIR`, which is made if it is missing")
	needs(c, "out-dir")
}

func packBuildCommand(s *session) *cobra.Command {
	var out string
	var plain bool
	c := withPack(&cobra.Command{
		Use:   "build DIR --out-dir DIR",
		Short: "Make a zip file of a pack's source folder",
		Long: "Writes ID-HEX.zip, as the same bytes every time and on every platform. It lists the file in\n" +
			"index.json, and deletes the build of that pack which was listed before.",
		Example: "  molen pack build kit --out-dir packs",
	}, func(p *pack.Pack, source string) error {
		if err := checkOutsidePack(p, source, out); err != nil {
			return err
		}
		file, err := archive.Build(p, out, p.Solid() && !plain)
		if err == nil {
			_, err = fmt.Fprintf(s.stdout, "wrote %s\ncontent hash: %s\n", document.Escape(file), p.ContentHash())
		}
		return err
	})
	packOutFlag(c, &out)
	c.Flags().BoolVar(&plain, "no-solid", false, "keep each small text file apart, and join none in blocks")
	return c
}

// checkOutsidePack keeps one build from becoming part of the next.
func checkOutsidePack(p *pack.Pack, source, out string) error {
	if filepath.Base(source) == pack.SourceFile {
		source = filepath.Dir(source)
	}
	sourceRoot, from, _ := disk.Locate(source)
	outRoot, to, _ := disk.Locate(out)
	relative, inside := strings.CutPrefix(to+"/", from+"/")
	for _, name := range []string{archive.IndexFile, p.ID() + "-000000000000.zip"} {
		if inside && sourceRoot == outRoot && pack.Includes(os.DirFS(source), ".", relative+name) {
			return fmt.Errorf(`%s is inside the pack, so each build would hold the last; choose another folder, or add it to "exclude"`, out)
		}
	}
	return nil
}

func packInspectCommand(s *session) *cobra.Command {
	return withPack(&cobra.Command{
		Use:     "inspect SOURCE",
		Short:   "Print a pack's name, size, content hash and roles",
		Long:    `The content hash is what a project pins the pack to, as "contentHash".`,
		Example: "  molen pack inspect kit",
	}, func(p *pack.Pack, _ string) error {
		paths, settings, size := p.Paths(), p.Settings(), 0
		for _, name := range paths {
			data, _ := p.Data(name)
			size += len(data)
		}
		text := fmt.Sprintf("%s\nfiles: %d (%d bytes)\nasset ids: %d\ncontent hash: %s\n",
			document.Escape(p.String()), len(paths), size, settings.Get("ids").Len(), p.ContentHash())
		for role, files := range settings.Get("provides").Members() {
			var names []string
			for _, name := range files.Elements() {
				names = append(names, document.Escape(name.Text()))
			}
			text += fmt.Sprintf("provides %s: %s\n", role, strings.Join(names, ", "))
		}
		_, err := fmt.Fprint(s.stdout, text)
		return err
	})
}

func packVerifyCommand(s *session) *cobra.Command {
	return withPack(&cobra.Command{
		Use:     "verify SOURCE",
		Short:   "Check a pack's hashes and documents",
		Long:    "Checks the hash of each file, each document of a known format, and the hash in each asset's sidecar.",
		Example: "  molen pack verify kit",
	}, func(p *pack.Pack, source string) error {
		settings, err := stock.Settings(s.opener.Plugins...)
		if err != nil {
			return err
		}
		documents, err := p.Verify(func(kind string, doc value.Value) error { return document.Check(kind, doc, settings...) })
		if err != nil {
			return open.InFile(source, err)
		}
		_, err = fmt.Fprintf(s.stdout, "✓ %s: %d files checked, %d documents validated\n", p.ID(), len(p.Paths()), documents)
		return err
	})
}

func packExtractCommand(s *session) *cobra.Command {
	var out string
	c := withPack(&cobra.Command{
		Use:     "extract SOURCE --out-dir DIR",
		Short:   "Turn a pack back into a source folder",
		Long:    "Writes the files, and settings that rebuild them. If any is already there, it writes none.",
		Example: "  molen pack extract kit.zip --out-dir unpacked",
	}, func(p *pack.Pack, _ string) error {
		if err := archive.Extract(p, out); err != nil {
			return err
		}
		_, err := fmt.Fprintf(s.stdout, "wrote %d files and %s to %s\n", len(p.Paths()), pack.SourceFile, document.Escape(out))
		return err
	})
	packOutFlag(c, &out)
	return c
}

// packFetchCommand is Molen JS's. It exists only to explain itself.
func packFetchCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "fetch URL [ID...]",
		Short:   "Say how to add a pack from the web; molen downloads nothing",
		Long:    "Molen JS has this command. Here it only says what to do instead.",
		Example: "  molen pack fetch https://example.com/kit.zip",
		RunE: work(func(context.Context, []string) error {
			return errors.New("molen downloads nothing\n" +
				`  → save the pack in packs/ yourself, and list it under the project's "packs" with the "contentHash" that "molen pack inspect" prints`)
		}),
	}
	takes(c, 0, unlimited)
	dirFlag(c, new(string), "out-dir", "put the files in `DIR`, which is made if it is missing")
	_ = c.Flags().MarkHidden("out-dir")
	return c
}
