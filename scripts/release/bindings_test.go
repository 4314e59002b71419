package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

func TestBindingsAreSourcesWithoutTests(t *testing.T) {
	var names []string
	for _, f := range must.Get(builder{checkout: "../.."}.bindings()) {
		names = append(names, strings.TrimPrefix(f.name, "bindings/"))
	}
	for _, want := range []string{"love/molen.lua", "dotnet/MolenSharp/MolenGame.cs", "dotnet/MolenSharp/MolenSharp.csproj", "dotnet/MolenSharp/MolenSharp.asmdef"} {
		if !slices.Contains(names, want) {
			t.Errorf("%s is not among %q", want, names)
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), "test") }) {
		t.Errorf("there are tests among %q", names)
	}
	if _, err := (builder{checkout: t.TempDir()}).bindings(); err == nil {
		t.Error("a checkout with no bindings was accepted")
	}
}
