package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/molen-sim/molen/internal/bridge/clibrary"
)

// libraryOf returns a target's C library, and the licences of what that links. Its error is
// [clibrary.ErrNoCompiler] if this machine cannot build it.
func (b builder) libraryOf(ctx context.Context, t target) ([]file, error) {
	build := clibrary.Build{OS: t.os, Arch: t.arch, Dir: b.checkout, Env: b.env}
	env, err := build.Environment()
	if err != nil {
		return nil, err
	}
	b.env = env
	files, err := b.licences(ctx, t, clibrary.Stock)
	if err != nil {
		return nil, err
	}
	if t.os == "windows" {
		compiler, _ := build.Compiler() // it gave the environment
		notice, err := mingwNotice(compiler[0])
		if err != nil {
			return nil, err
		}
		files = append(files, notice)
	}
	scratch, err := os.MkdirTemp("", "molen-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	built, err := build.Into(ctx, scratch)
	if err != nil {
		return nil, err
	}
	for i, path := range built {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: "lib/" + filepath.Base(path), data: data, executable: i == 0})
	}
	return files, nil
}
