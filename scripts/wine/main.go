// Command wine runs a Windows program under Wine, in a prefix where Go programs start.
//
//	go build -o /tmp/molen-wine ./scripts/wine
//	/tmp/molen-wine molen.exe selftest
//	GOOS=windows go test -exec /tmp/molen-wine ./internal/disk
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/molen-sim/molen/internal/wine"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: wine PROGRAM.exe [ARGUMENT...]")
		os.Exit(2)
	}
	err := run(context.Background(), os.Args[1], os.Args[2:])
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // a wrapped one is not the program's
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, program string, args []string) error {
	prefix, err := wine.Prepare(ctx)
	if err != nil {
		return err
	}
	c := prefix.Command(ctx, program, args...)
	c.Stdin, c.Stdout, c.Stderr = os.Stdin, os.Stdout, os.Stderr
	return c.Run()
}
