package manual_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/cli"
)

var (
	shellWord   = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	environment = regexp.MustCompile(`^([A-Z_]+=\S* )+`)
	usageLine   = regexp.MustCompile(`Usage:\n  molen ((?:[a-z]+\b ?)*)(.*)`)
	choice      = regexp.MustCompile(`\[.*?\]|\{.*?\}`)
)

// shellWords returns a line's first command, without any comment.
func shellWords(line string) (words []string) {
	for _, word := range shellWord.FindAllString(line, -1) {
		if word[0] == '#' || slices.Contains([]string{"&", "|", ">"}, word) {
			break
		}
		words = append(words, strings.Trim(word, `'"`))
	}
	return words
}

func checkShell(ctx context.Context, body string) (all error) {
	for line := range strings.Lines(body) {
		var err error
		switch words := shellWords(environment.ReplaceAllString(strings.Replace(line, "go run ./cmd/molen ", "molen ", 1), "")); {
		case len(words) == 0 || words[0] == "cd":
		case words[0] == "molen":
			err = checkCommand(ctx, words[1:])
		case words[0] == "go":
			err = checkPackages(words[1:])
		default:
			err = errors.New("it is neither molen nor go, so the block needs a mark")
		}
		if err != nil {
			all = errors.Join(all, fmt.Errorf("%s%w", line, err))
		}
	}
	return all
}

// checkCommand asks for a command's help, which parses its flags and does no work.
func checkCommand(ctx context.Context, args []string) error {
	var help strings.Builder
	if code := (cli.Program{}).Run(ctx, append(args, "--help"), &help, &help); code != 0 {
		return errors.New(help.String())
	}
	usage := usageLine.FindStringSubmatch(help.String())
	if usage == nil || strings.HasPrefix(usage[2], "COMMAND") {
		return fmt.Errorf("there is no command %q", strings.Join(args, " "))
	}
	for word := range strings.FieldsSeq(choice.ReplaceAllString(usage[2], "")) {
		if strings.HasPrefix(word, "--") && !slices.Contains(args, word) {
			return fmt.Errorf("it lacks %s", word)
		}
	}
	return nil
}

func checkPackages(args []string) error {
	for _, arg := range args {
		if arg = strings.Replace(arg, "github.com/molen-sim/molen/", "./", 1); strings.HasPrefix(arg, "./") {
			if _, err := fs.Stat(repository, path.Clean(strings.TrimRight(arg, ".)"))); err != nil {
				return err
			}
		}
	}
	return nil
}
