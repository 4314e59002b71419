package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// bindings returns the sources that a game in C# or Lua takes to call the C library.
func (b builder) bindings() ([]file, error) {
	paths := map[string]string{}
	for _, pattern := range []string{"bindings/dotnet/MolenSharp/*.cs", "bindings/dotnet/MolenSharp/MolenSharp.*", "bindings/love/molen.lua"} {
		names, err := fs.Glob(os.DirFS(b.checkout), pattern)
		if err != nil {
			return nil, err
		} else if len(names) == 0 {
			return nil, fmt.Errorf("%s has no %s", b.checkout, pattern)
		}
		for _, name := range names {
			paths[name] = filepath.Join(b.checkout, name)
		}
	}
	return readFiles(paths)
}
