package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

type target struct{ os, arch string }

var (
	released = []target{
		{"linux", "amd64"}, {"linux", "arm64"},
		{"darwin", "amd64"}, {"darwin", "arm64"},
		{"windows", "amd64"}, {"windows", "arm64"},
	}
	host    = target{runtime.GOOS, runtime.GOARCH}
	browser = target{"js", "wasm"}
)

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) program() string {
	if t.os == "windows" {
		return "molen.exe"
	}
	return "molen"
}

// parseTargets returns each target that a list names once, in the order of released.
func parseTargets(list string) ([]target, error) {
	var named []target
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		switch name {
		case "all":
			named = append(named, released...)
			continue
		case "host":
			name = host.String()
		}
		i := slices.IndexFunc(released, func(t target) bool { return t.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown target %q; expected host, all, or some of %v", name, released)
		}
		named = append(named, released[i])
	}
	return slices.DeleteFunc(slices.Clone(released), func(t target) bool { return !slices.Contains(named, t) }), nil
}
