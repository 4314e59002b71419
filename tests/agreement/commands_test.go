package agreement_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

// molen runs a command that must succeed, and returns what it prints.
func molen(t *testing.T, args ...string) string {
	t.Helper()
	var out, errs strings.Builder
	if code := (cli.Program{}).Run(t.Context(), args, &out, &errs); code != 0 {
		t.Fatalf("molen %s: exit %d\n%s%s", strings.Join(args, " "), code, &out, &errs)
	}
	return out.String()
}

// view starts molen view, and returns the function that posts to one of its routes.
func view(t *testing.T, args ...string) (post func(route, body string) value.Value) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	in, out := io.Pipe()
	go func() {
		(cli.Program{}).Run(ctx, append([]string{"view", "--no-open", "--discard"}, args...), out, t.Output())
		_ = out.Close()
	}()
	lines := bufio.NewReader(in)
	t.Cleanup(func() {
		cancel()
		_, _ = io.Copy(io.Discard, lines)
	})
	line, err := lines.ReadString('\n')
	if err != nil {
		t.Fatalf("molen view %v did not start", args)
	}
	return func(route, body string) value.Value {
		t.Helper()
		request := must.Get(http.NewRequestWithContext(ctx, http.MethodPost, strings.Fields(line)[0]+"api/"+route, strings.NewReader(body)))
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		answer := string(must.Get(io.ReadAll(response.Body)))
		if response.StatusCode != http.StatusOK {
			t.Fatalf("%s %s: %s", route, body, answer)
		}
		return value.MustParse(answer)
	}
}

// enter makes a copy of a project the current folder.
func enter(t *testing.T, project string) {
	dir := t.TempDir()
	must.Do(os.CopyFS(dir, os.DirFS(project)))
	t.Chdir(dir)
}

func read(file string) string { return string(must.Get(os.ReadFile(file))) }

func write(file, text string) { must.Do(os.WriteFile(file, []byte(text), 0o600)) }
