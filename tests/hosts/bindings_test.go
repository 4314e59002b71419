package hosts_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
)

// inCheckout makes a command that runs in the checkout's root, with more variables. One that hangs is killed.
func inCheckout(t *testing.T, env []string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	c := exec.CommandContext(ctx, args[0], args[1:]...)
	c.Dir, c.Env, c.WaitDelay = checkout, append(os.Environ(), env...), time.Second
	return c
}

// This one needs only Go.
func TestBindingsDeclareEveryFunction(t *testing.T) {
	function := regexp.MustCompile(`(?m)^[ \w]*\w\*? \*?(molen_\w+)\(([^)]*)\);`)
	arities := func(path string) map[string]int {
		found := map[string]int{}
		for _, match := range function.FindAllStringSubmatch(string(must.Get(os.ReadFile(filepath.Join(checkout, "bindings", path)))), -1) {
			found[match[1]] = 0
			if match[2] != "" && match[2] != "void" {
				found[match[1]] = strings.Count(match[2], ",") + 1
			}
		}
		return found
	}
	header := arities("c/molen.h")
	if len(header) < 30 {
		t.Fatalf("the header has only %d functions", len(header))
	}
	for _, path := range []string{"dotnet/MolenSharp/Native.cs", "love/molen.lua"} {
		declared := arities(path)
		for name, want := range header {
			if got, ok := declared[name]; !ok || got != want {
				t.Errorf("%s does not declare %s with %d parameters", path, name, want)
			}
		}
	}
}
