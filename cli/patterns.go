package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const takesFilesMark = "molen-takes-files"

// takesFiles marks a command whose arguments are files, for [expandPatterns].
func takesFiles(c *cobra.Command) {
	if c.Annotations == nil {
		c.Annotations = map[string]string{}
	}
	c.Annotations[takesFilesMark] = "yes"
}

// expandPatterns makes a command that takes files, and those below it, expand * and ? in
// its arguments, which cmd and PowerShell leave to the program.
func expandPatterns(c *cobra.Command) {
	for _, sub := range c.Commands() {
		expandPatterns(sub)
	}
	if c.Annotations[takesFilesMark] == "" {
		return
	}
	var files []string
	var unmatched error
	check, run := c.Args, c.RunE
	c.Args = func(c *cobra.Command, args []string) error {
		files, unmatched = nil, nil
		for _, arg := range args {
			found, err := expand(arg)
			files, unmatched = append(files, found...), cmp.Or(unmatched, err)
		}
		return check(c, files)
	}
	c.RunE = func(c *cobra.Command, _ []string) error {
		if unmatched != nil {
			return failure{unmatched}
		}
		return run(c, files)
	}
}

// expand returns the files that match an argument, sorted. An argument stands for itself if
// it is a file's name, or matches nothing and could be a scene's name in the project.
func expand(argument string) ([]string, error) {
	drive := filepath.VolumeName(argument) // \\?\C: is no pattern
	if _, err := os.Lstat(argument); err == nil || !strings.ContainsAny(argument[len(drive):], "*?") {
		return []string{argument}, nil
	}
	files, _ := filepath.Glob(strings.ReplaceAll(argument, "[", "[[]")) // a malformed pattern matches nothing
	files = slices.DeleteFunc(files, func(file string) bool { return matchedHidden(argument, file) })
	switch {
	case len(files) > 0:
		return files, nil
	case filepath.Ext(argument) == "" && filepath.Base(argument) == argument:
		return []string{argument}, nil
	}
	return []string{argument}, fmt.Errorf("no file matches %s", argument)
}

// matchedHidden reports whether a wildcard took the dot that begins a hidden name, as no shell's does.
func matchedHidden(pattern, file string) bool {
	for ; file != filepath.Dir(file); pattern, file = filepath.Dir(pattern), filepath.Dir(file) {
		if strings.HasPrefix(filepath.Base(file), ".") && !strings.HasPrefix(filepath.Base(pattern), ".") {
			return true
		}
	}
	return false
}
