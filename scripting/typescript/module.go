package typescript

import (
	"regexp"

	"github.com/evanw/esbuild/pkg/api"
)

// esbuild prints each import and export at the start of a line.
var moduleStatement = regexp.MustCompile(`(?m)^(import[ "]|export )`)

// isModule reports whether source, which was printed as js, imports or exports
// anything but types.
func isModule(source string, js []byte, options api.TransformOptions) bool {
	if !moduleStatement.Match(js) {
		return false
	}
	// The line may be text in a template literal, so look again without those.
	options.Supported = map[string]bool{"template-literal": false}
	options.Sourcemap = api.SourceMapNone
	return moduleStatement.Match(api.Transform(source, options).Code)
}
