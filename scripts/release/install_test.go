package main

import (
	"debug/buildinfo"
	"flag"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

var install = flag.Bool("install", false, "also install molen in each way, and use it; needs Linux, bash, tar, gcc and git, and clones the last commit")

// A newcomer types commands in a folder outside the checkout.
type newcomer struct {
	*testing.T
	checkout, home string
	env            []string
}

func arrive(t *testing.T) *newcomer {
	if !*install {
		t.Skip("needs -install")
	}
	t.Parallel()
	n := &newcomer{T: t, checkout: must.Get(filepath.Abs("../..")), home: t.TempDir()}
	bin := filepath.Join(n.home, "bin")
	n.env = append(os.Environ(), "GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"), "CHECKOUT="+n.checkout,
		"MOLEN_URL="+(&url.URL{Scheme: "file", Path: n.checkout}).String(), "MOLEN_REF=HEAD")
	return n
}

// types runs a script, which must succeed and print each of wants.
func (n *newcomer) types(script string, wants ...string) {
	n.Helper()
	c := exec.Command("bash", "-euc", script)
	c.Dir, c.Env = n.home, n.env
	out, err := c.CombinedOutput()
	if err != nil {
		n.Fatalf("%s\n%s%v", script, out, err)
	}
	for _, want := range wants {
		if !strings.Contains(string(out), want) {
			n.Fatalf("%s\n%swant %q", script, out, want)
		}
	}
}

func (n *newcomer) doesTheMainJob() {
	n.Helper()
	n.types(`molen new 'first game'; cd 'first game'; molen sim run . --ticks 660 --commands win.replay.json --hash; molen replay .`,
		"hash: "+n.winningHash(), "1 of 1 passed")
}

func (n *newcomer) winningHash() string {
	fixture := must.Get(os.ReadFile(filepath.Join(n.checkout, "samples", "platformer", "win.replay.json")))
	return string(regexp.MustCompile(`"stateHash": "(.+?)"`).FindSubmatch(fixture)[1])
}

// workflow returns the commands of a project's CI. It leaves out the one-line
// step for tsc, which .ci/run tries on the samples.
func (n *newcomer) workflow(project string) (script string) {
	text := string(must.Get(os.ReadFile(filepath.Join(n.home, project, ".github", "workflows", "ci.yml"))))
	for _, step := range regexp.MustCompile(`run: \|\n((?: {10}.*\n)+)`).FindAllStringSubmatch(text, -1) {
		script += step[1]
	}
	return script
}

// guide returns the body of a block of the install guide, by its first words.
func (n *newcomer) guide(start string) string {
	page := string(must.Get(os.ReadFile(filepath.Join(n.checkout, "docs", "guides", "install.md"))))
	block := regexp.MustCompile("(?s)```\\w+\n(" + regexp.QuoteMeta(start) + ".*?)```").FindStringSubmatch(page)
	if block == nil {
		n.Fatalf("install.md has no block that starts with %q", start)
	}
	return block[1]
}

func TestInstallFromAnArchive(t *testing.T) {
	n := arrive(t)
	// The caller's own flags, so that the build cache serves.
	if err := release(t.Context(), nil, []target{host}, n.home, io.Discard); err != nil {
		t.Fatal(err)
	}
	n.types("sha256sum --check SHA256SUMS; mkdir bin; tar -xzf molen-*.tar.gz -C bin --strip-components 1", ": OK")
	n.types("cat bin/LICENSE bin/README.md bin/licenses/go/LICENSE bin/licenses/three.LICENSE.txt", "The Go Authors", "three.js")
	for _, dep := range must.Get(buildinfo.ReadFile(filepath.Join(n.home, "bin", "molen"))).Deps {
		if _, err := os.Stat(filepath.Join(n.home, "bin", "licenses", dep.Path+"@"+dep.Version)); err != nil {
			t.Error(err)
		}
	}
	n.doesTheMainJob()
	n.types(`cc "$CHECKOUT/bindings/c/example/main.c" -I bin/include -L bin/lib -lmolen -Wl,-rpath,"$PWD/bin/lib" -o example
		./example 'first game/win.replay.json' 660`, "hash: "+n.winningHash())
	n.types(`PATH="$GOBIN"; molen selftest; molen export 'first game' --out site`, "wrote") // with no Go
}

func TestInstallFromAGitURL(t *testing.T) {
	n := arrive(t)
	// Into the folder where the workflows clone it, so that it compiles once.
	n.types("mkdir ci; cd ci\n" + strings.NewReplacer("URL molen", `"$MOLEN_URL" .molen`, "-C molen", "-C .molen").Replace(n.guide("git clone")))
	n.doesTheMainJob()
	n.types(`go build -C ci/.molen -buildmode=c-shared -o "$PWD/libmolen.so" ./cmd/libmolen
		cc ci/.molen/bindings/c/example/main.c -I ci/.molen/bindings/c -L . -lmolen -Wl,-rpath,"$PWD" -o example
		./example 'first game/win.replay.json' 660`, "hash: "+n.winningHash())
	for template, want := range map[string]string{"duel": "1 of 1 passed", `go --molen "$CHECKOUT"`: "ok  \texample.com/ci/rules"} {
		n.types("rm -rf ci; molen new ci --template " + template)
		n.types("cd ci\n"+n.workflow("ci"), want, "is up to date")
	}
}

func TestInstallAGameInGo(t *testing.T) {
	n := arrive(t)
	n.types(`go install -C "$CHECKOUT" ./cmd/molen; molen new 'jeu de café' --template go --molen "$CHECKOUT"`)
	n.types(`cd 'jeu de café'; go run . replay .`, "1 of 1 passed")
}

func TestInstallTheLibrary(t *testing.T) {
	n := arrive(t)
	if err := os.WriteFile(filepath.Join(n.home, "main.go"), []byte(n.guide("package main")), 0o600); err != nil {
		t.Fatal(err)
	}
	n.types(strings.ReplaceAll(n.guide("go mod init"), "CHECKOUT", `"$CHECKOUT"`), "1 sha256:")
}

// Listing is quick where building is not, so a missing licence shows before the day of a release.
func TestInstallHasLicencesOnEveryTarget(t *testing.T) {
	arrive(t)
	b := must.Get(newBuilder(t.Context(), reproducible))
	for _, target := range released {
		if files, err := b.licences(t.Context(), target, command); err != nil || len(files) == 0 {
			t.Errorf("%s: %d licences, %v", target, len(files), err)
		}
	}
}
