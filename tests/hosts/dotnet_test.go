package hosts_test

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
)

var stressSeconds = flag.Int("stress", 10, "how many `seconds` .NET and Mono are each stressed; give 60 before a release")

var dotnetEnv = []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}

func TestDotnetIsFormatted(t *testing.T) {
	needsHosts(t)
	output(t, inCheckout(t, dotnetEnv, "dotnet", "format", "whitespace", "bindings/dotnet", "--folder", "--verify-no-changes"))
}

func TestDotnet(t *testing.T) {
	needsHosts(t)
	built := t.TempDir()
	output(t, inCheckout(t, nil, "go", "build", "-o", built, "./cmd/molen"))
	// The build runs the analyzers, and fails on any warning.
	output(t, inCheckout(t, dotnetEnv, "dotnet", "build", "bindings/dotnet/Tests", "-c", "Release", "--artifacts-path", built, "--disable-build-servers"))

	for runtime, target := range map[string]string{"dotnet": "net8.0", "mono": "netstandard2.1"} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			tests := func(library string, args ...string) *exec.Cmd {
				env := slices.Concat(dotnetEnv, []string{"LD_LIBRARY_PATH=" + library, "PATH=" + built + ":" + os.Getenv("PATH")})
				program := filepath.Join(built, "bin", "Tests", "release_"+target, "Tests.dll")
				return inCheckout(t, env, slices.Concat([]string{runtime, program}, args)...)
			}
			t.Log(output(t, tests(stockLibrary(t))))

			stress := []string{"stress", strconv.Itoa(*stressSeconds), "flush"}
			start := time.Now()
			t.Log(output(t, tests(stockLibrary(t), stress...)))
			failsWithoutTheShim(t, tests(noShimLibrary(t), stress...), 2*time.Since(start))
		})
	}
}

// failsWithoutTheShim runs the stress, which must refuse the float mode, unless the collector's
// signals crash or hang it first.
func failsWithoutTheShim(t *testing.T, c *exec.Cmd, patience time.Duration) {
	var out bytes.Buffer
	c.Stdout, c.Stderr = &out, &out
	must.Do(c.Start())
	hung := time.AfterFunc(patience, func() { _ = c.Process.Kill() })
	defer hung.Stop()
	err := c.Wait()
	const bySignal = -1
	if code := c.ProcessState.ExitCode(); code != bySignal && (code != 1 || !strings.Contains(out.String(), "unit is set to flush-to-zero")) {
		t.Errorf("without the shim it exits %d:\n%s", code, &out)
	}
	t.Logf("without the shim: %v", err)
}
