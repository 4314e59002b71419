// Package wine runs Windows programs on Linux, for tests and the cross-check.
//
// Wine keeps a Windows installation in a folder, its prefix. This package makes one in
// the user's cache, once, and adds the library without which no Go program starts on
// Wine 8. The user's own prefix is left alone.
package wine

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Compiler is mingw's C compiler, which builds for 64-bit Windows.
const Compiler = "x86_64-w64-mingw32-gcc"

// The go command would refuse a file named *.c in a package without cgo.
//
//go:embed bcryptprimitives.c.txt
var randomSource string

// A Prefix is the folder of a Windows installation. Processes may share it. Its drive
// Z: is the machine's root folder.
type Prefix string

// Missing returns the name of a program that [Prepare] needs and cannot find, or "".
func Missing() string {
	for _, program := range []string{"wine", "wineserver", Compiler} {
		if _, err := exec.LookPath(program); err != nil {
			return program
		}
	}
	return ""
}

// Prepare returns the prefix, which it makes if need be, with its server running. The
// server ends by itself, half a minute after the last program.
func Prepare(ctx context.Context) (Prefix, error) {
	if program := Missing(); program != "" {
		return "", fmt.Errorf("%s is not installed; Debian has it in wine, wine64 and gcc-mingw-w64-x86-64-win32", program)
	}
	p, err := cached(ctx)
	if err != nil {
		return "", err
	}
	if !p.exists() {
		if err := p.create(ctx); err != nil {
			return "", fmt.Errorf("making the Wine prefix %s: %w", p, err)
		}
	}
	// Started by a program, the server and its services would hold that program's output open.
	_ = p.tool(ctx, "wineserver", "-p30").Run() // it fails if one is running
	if err := p.Command(ctx, "cmd", "/c", "exit").Run(); err != nil {
		return "", fmt.Errorf("starting Wine in %s: %w", p, err)
	}
	return p, nil
}

// Env returns what to add to the environment of the wine command.
func (p Prefix) Env() []string {
	return []string{
		"WINEPREFIX=" + string(p), "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", // no offer to download .NET or a browser, and no desktop menus
		"LC_ALL=C.UTF-8", // the encoding of file names
	}
}

// Command returns the command that runs a Windows program.
func (p Prefix) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return p.tool(ctx, "wine", append([]string{program}, args...)...)
}

func (p Prefix) tool(ctx context.Context, name string, args ...string) *exec.Cmd {
	c := exec.CommandContext(ctx, name, args...)
	c.Env = append(os.Environ(), p.Env()...)
	return c
}

// cached returns where the prefix for this Wine and this library belongs.
func cached(ctx context.Context) (Prefix, error) {
	version, err := exec.CommandContext(ctx, "wine", "--version").Output()
	if err != nil {
		return "", fmt.Errorf("wine --version: %w", err)
	}
	cache, err := os.UserCacheDir()
	digest := sha256.Sum256(append(version, "win10"+randomSource...))
	return Prefix(filepath.Join(cache, "molen-tools", fmt.Sprintf("wine-%x", digest[:4]))), err
}

func (p Prefix) exists() bool {
	_, err := os.Stat(string(p))
	return err == nil
}

// create builds the prefix under another name, so that nobody uses half of one.
func (p Prefix) create(ctx context.Context) error {
	parent := filepath.Dir(string(p))
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(parent, "wine-draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	draft := Prefix(folder)
	library := filepath.Join(folder, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	compile := exec.CommandContext(ctx, Compiler, "-shared", "-O2", "-o", library, "-x", "c", "-", "-ladvapi32")
	compile.Stdin = strings.NewReader(randomSource)
	for _, c := range []*exec.Cmd{
		draft.Command(ctx, "winecfg", "-v", "win10"), // which first fills the folder. Wine 8 would say that it is Windows 7
		draft.tool(ctx, "wineserver", "--wait"),      // for it to save the registry
		compile,
	} {
		if out, err := c.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", c, err, out)
		}
	}
	if err := os.Rename(folder, string(p)); err != nil && !p.exists() { // another process may have been first
		return err
	}
	return nil
}
