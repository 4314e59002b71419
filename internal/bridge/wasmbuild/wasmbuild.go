// Package wasmbuild has the flags with which molen export and a release build the wasm file.
package wasmbuild

// cold are the packages that a step of compiled scripts spends no time in: the interpreter,
// parsers, codecs and what loads a scene.
var cold = []string{
	"archive", "compress", "encoding", "fmt", "image", "math/big", "net", "regexp", "text", "time", "golang.org",
	"github.com/dlclark", "github.com/dop251", "github.com/go-sourcemap", "github.com/google", "github.com/klauspost",
	"github.com/santhosh-tekuri",
	own + "content/pack", own + "content/tilemap/internal", own + "content/worldgen",
	own + "internal/art", own + "internal/format", own + "internal/open", own + "internal/text",
	own + "keyframe", own + "lockstep", own + "replay", own + "scene",
	own + "scripting/internal/sandbox", own + "scripting/internal/scopes", own + "scripting/internal/source",
}

const own = "github.com/molen-sim/molen/"

// Flags returns the flags of go build. Cold code is not inlined, which saves a tenth of the download.
func Flags() []string {
	flags := []string{"-trimpath", "-ldflags=-s -w"}
	for _, folder := range cold {
		flags = append(flags, "-gcflags="+folder+"/...=-l")
	}
	return flags
}
