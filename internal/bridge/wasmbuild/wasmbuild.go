// Package wasmbuild keeps small the wasm file that molen export and a release build.
package wasmbuild

// cold are the packages that a step of compiled scripts spends little time in: the interpreter,
// parsers, codecs and what loads a scene.
var cold = []string{
	"archive", "bufio", "compress", "encoding", "fmt", "image", "io", "log", "math/big", "net", "os", "path", "reflect", "regexp",
	"text", "time", "golang.org", "github.com/dlclark", "github.com/dop251", "github.com/go-sourcemap", "github.com/google",
	"github.com/klauspost", "github.com/santhosh-tekuri",
	own + "content", own + "host/hud", own + "input", own + "keyframe", own + "lockstep", own + "replay", own + "scene",
	own + "internal/art", own + "internal/bridge", own + "internal/format", own + "internal/open", own + "internal/playback",
	own + "internal/stage", own + "internal/stock", own + "internal/text",
	own + "scripting/internal/gojafields", own + "scripting/internal/sandbox", own + "scripting/internal/scopes",
	own + "scripting/internal/source", own + "scripting/internal/variables",
}

const own = "github.com/molen-sim/molen/"

// Flags returns the flags of go build. Cold code is not inlined, which saves a tenth of the download.
func Flags() []string {
	flags := []string{"-trimpath", "-ldflags=-s -w"}
	for _, folder := range cold {
		flags = append(flags, "-gcflags="+folder+"/...=-l")
	}
	// This package has the interpreter's verbs. The compiled engine, which lies below it, is hot.
	return append(flags, "-gcflags="+own+"scripting=-l")
}
