package windows_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/wine"
)

// asMolen, in the environment, makes the tests' program the molen command.
const asMolen = "TEST_AS_MOLEN"

func TestMain(m *testing.M) {
	if os.Getenv(asMolen) != "" {
		cli.Main()
	}
	m.Run()
}

func molen(ts *testscript.TestScript, mustFail bool, args []string) {
	if err := ts.Exec(must.Get(os.Executable()), args...); (err != nil) != mustFail {
		ts.Fatalf("the exit was %v", err)
	}
}

func TestScripts(t *testing.T) {
	folder := must.Get(os.MkdirTemp("", "molen"))
	t.Cleanup(func() { must.Do(wine.RemoveAll(folder)) })
	testscript.Run(t, testscript.Params{
		Dir: "testdata", WorkdirRoot: folder,
		Setup: func(env *testscript.Env) error {
			env.Setenv(asMolen, "yes")
			env.Setenv("LOWER", strings.ToLower(env.WorkDir))
			env.Setenv("CHECKOUT", must.Get(os.Getwd())) // under Wine on Z:, with $WORK on C:
			for _, variable := range os.Environ() {
				if strings.HasPrefix(variable, "WINE") || strings.HasPrefix(variable, "LC_ALL=") {
					env.Vars = append(env.Vars, variable)
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"molen": molen, "hold": holding(disk.Open), "holdfast": holding(os.Open), "lists": lists,
		},
	})
}

// holding returns a command that keeps a file open until the script ends. Opened as molen
// does, it can still be replaced; opened as most programs do, it cannot.
func holding(open func(string) (*os.File, error)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		file, err := open(ts.MkAbs(args[0]))
		ts.Check(err)
		ts.Defer(func() { _ = file.Close() })
	}
}

// lists checks all the names in a folder, and their letter case.
func lists(ts *testscript.TestScript, _ bool, args []string) {
	files := must.Get(filepath.Glob(filepath.Join(ts.MkAbs(args[0]), "*")))
	for i, file := range files {
		files[i] = filepath.Base(file)
	}
	if got, want := strings.Join(files, " "), strings.Join(args[1:], " "); got != want {
		ts.Fatalf("got %s, want %s", got, want)
	}
}
