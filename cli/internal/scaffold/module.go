package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/molen-sim/molen/internal/text/textfile"
)

const (
	molenPath  = "github.com/molen-sim/molen"
	bricksPath = molenPath + "/cli/internal/scaffold/bricks"
)

// goGame returns bricks/ as a module of its own. It takes over the checkout's
// requirements and their sums, so that it builds without go mod tidy.
func goGame(name, checkout string) ([]file, error) {

	folder, err := filepath.Abs(checkout) // so that the project can move
	if err != nil {
		return nil, err
	}
	molen, sums, err := readCheckout(folder)
	if err != nil {
		return nil, fmt.Errorf("%s is not a checkout of molen: %w", checkout, err)
	}
	path := "example.com/" + name
	if module.CheckPath(path) != nil { // as for "aux" or "v1"
		path += "-game"
	}
	mod, err := moduleFile(path, molen, folder)
	if err != nil {
		return nil, err
	}
	files, err := readFolder(own, "bricks")
	for i, f := range files {
		files[i].data = bytes.ReplaceAll(f.data, []byte(bricksPath), []byte(path))
	}
	return append(files, file{"go.mod", mod}, file{"go.sum", sums}), err
}

func readCheckout(folder string) (*modfile.File, []byte, error) {
	if _, err := os.Stat(folder); err != nil {
		return nil, nil, textfile.WithoutPath(err)
	}
	text, err := os.ReadFile(filepath.Join(folder, "go.mod"))
	if err != nil {
		return nil, nil, fmt.Errorf("go.mod: %w", textfile.WithoutPath(err))
	}
	mod, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		return nil, nil, err
	}
	if mod.Module == nil || mod.Module.Mod.Path != molenPath || mod.Go == nil {
		return nil, nil, errors.New("its go.mod is not that of " + molenPath)
	}
	sums, err := os.ReadFile(filepath.Join(folder, "go.sum"))
	if err != nil {
		return nil, nil, fmt.Errorf("go.sum: %w", textfile.WithoutPath(err))
	}
	return mod, sums, nil
}

func moduleFile(path string, molen *modfile.File, checkout string) ([]byte, error) {
	var mod modfile.File
	if err := errors.Join(mod.AddModuleStmt(path), mod.AddGoStmt(molen.Go.Version)); err != nil {
		return nil, err
	}
	mod.AddNewRequire(molenPath, "v0.0.0", false)
	for _, r := range molen.Require {
		mod.AddNewRequire(r.Mod.Path, r.Mod.Version, true)
	}
	if err := mod.AddReplace(molenPath, "", filepath.ToSlash(checkout), ""); err != nil {
		return nil, err
	}
	mod.Cleanup()
	return mod.Format()
}
