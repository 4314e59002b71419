package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	if runtime.GOARCH != "wasm" { // the scripts need the go command
		testscript.Main(m, map[string]func(){"check-dmath": main})
	}
}

// Each script is a studio's module, in a directory outside this one.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	tool, err := exec.LookPath("check-dmath")
	if err != nil {
		t.Fatal(err)
	}
	settings := []string{"MOLEN=" + root, "TOOL=" + tool, "GOPROXY=off", "GOGC=400"}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		path, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		settings = append(settings, name+"="+strings.TrimSpace(string(path)))
	}
	thorough := func(condition string) (bool, error) {
		if condition != "thorough" {
			return false, fmt.Errorf("unknown condition %q", condition)
		}
		return os.Getenv("MOLEN_THOROUGH") != "", nil
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Condition: thorough, Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, settings...)
		return nil
	}})
}
