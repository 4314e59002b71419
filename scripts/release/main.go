// Command release builds the archives of a release, and their checksums.
//
//	go run ./scripts/release [-out dist] [-targets linux/amd64,windows/arm64]
//
// An archive has the C library if there is a C compiler for its target: this machine's own, or
// mingw for Windows. Otherwise it is written without, and a line says so.
//
// The same source and the same versions of Go and of those compilers give the same bytes.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/bridge/clibrary"
)

const sumsFile = "SHA256SUMS"

func main() {
	out := flag.String("out", "dist", "write the archives into this `folder`")
	names := flag.String("targets", "all", "a comma-separated `list` of OS/ARCH, host or all")
	flag.Parse()
	targets, err := parseTargets(*names)
	if flag.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q; see -help", flag.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := release(ctx, reproducible, targets, *out, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(ctx context.Context, env environment, targets []target, out string, log io.Writer) error {
	b, err := newBuilder(ctx, env)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	shared, err := b.sharedFiles(ctx)
	if err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		own, err := b.filesOf(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		library, err := b.libraryOf(ctx, t)
		if errors.Is(err, clibrary.ErrNoCompiler) {
			_, err = fmt.Fprintf(log, "%s gets no C library: %v\n", t, err)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		name, data, err := archive(t, slices.Concat(shared, own, library))
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		if err := save(filepath.Join(out, name), data, log); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return save(filepath.Join(out, sumsFile), sums, log)
}

func save(name string, data []byte, log io.Writer) error {
	if err := atomicfile.Write(name, data); err != nil {
		return err
	}
	_, err := fmt.Fprintln(log, "wrote", name)
	return err
}
