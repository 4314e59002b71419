package pack

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Windows takes these names for devices, whatever follows a dot.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)`)

// checkPaths refuses files that would not be the same files on every disk.
func checkPaths(paths []string) error {
	if len(paths) > MaxFiles {
		return fmt.Errorf("the pack has %d files, and the limit is %d", len(paths), MaxFiles)
	}
	seen := map[string]string{} // a folded name → its spelling, with a slash after a folder's
	for _, file := range paths {
		if err := checkPath(file); err != nil {
			return err
		}
		for name, spelling := file, file; name != "."; name, spelling = path.Dir(name), path.Dir(name)+"/" {
			key := strings.ToLower(strings.ToUpper(norm.NFC.String(name)))
			other, taken := seen[key]
			if other == spelling {
				break
			} else if taken {
				return fmt.Errorf("%q and %q are one name on Windows or macOS; rename one", other, spelling)
			}
			seen[key] = spelling
		}
	}
	return nil
}

func checkPath(file string) error {
	const maxPathBytes = 1024
	top, _, nested := strings.Cut(strings.ToLower(file), "/")
	switch {
	case len(file) > maxPathBytes:
		return fmt.Errorf("the path %.60q… is longer than the limit of %d bytes", file, maxPathBytes)
	case !fs.ValidPath(file) || strings.ContainsAny(file, `\:`):
		return fmt.Errorf(`the path %q could lead outside the pack; expected a relative path with forward slashes, and no ".." or ":"`, file)
	case top == ManifestFile, top == "molen-pack" && nested:
		return fmt.Errorf("the path %q is reserved for the pack's manifest and blocks", file)
	}
	for name := range strings.SplitSeq(file, "/") {
		if device.MatchString(name) || strings.TrimRight(name, ". ") != name || strings.ContainsAny(name, `<>"|?*`) || strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("the path %q is not a file's on Windows; rename %q", file, name)
		}
	}
	return nil
}

// IsHidden reports whether a source folder leaves out a file or folder, whatever its settings say.
func IsHidden(file string) bool {
	return file == SourceFile || strings.Contains("/"+file, "/.") || strings.Contains("/"+file+"/", "/node_modules/")
}

var globTokens = strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)

// globPattern returns the regular expression for a glob.
func globPattern(glob string) string { return globTokens.Replace(regexp.QuoteMeta(glob)) }
