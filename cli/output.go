package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/cli/internal/screen"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// printJSON also escapes what JSON allows in a string and a terminal would obey.
// A result that --strict is about to fail is not printed as passed.
func (s *session) printJSON(data value.Value) error {
	if data.Get("passed").Bool() {
		if err := s.checkStrict(); err != nil {
			data = data.With(value.M("passed", value.Bool(false)), value.M("error", value.String(err.Error())))
		}
	}
	out := bufio.NewWriter(s.stdout)
	screen.WriteJSON(out, data, true)
	_ = out.WriteByte('\n')
	return out.Flush()
}

// printEither prints a result as data or as text.
func (s *session) printEither(asJSON bool, data value.Value, text string) error {
	if asJSON {
		return s.printJSON(data)
	}
	_, err := fmt.Fprint(s.stdout, text)
	return err
}

// say tells how the work is going.
func (s *session) say(format string, args ...any) {
	fmt.Fprintln(s.stderr, document.Escape(fmt.Sprintf(format, args...)))
}

func (s *session) printError(err error) {
	text := err.Error()
	if !strings.Contains(text, "✖ ") { // a validation report has its own mark
		text = "✖ " + text
	}
	for line := range strings.Lines(text) {
		fmt.Fprintln(s.stderr, document.Escape(strings.TrimSuffix(line, "\n")))
	}
	if panicked, ok := errors.AsType[*kernel.Panic](err); ok && len(s.opener.Plugins) > 0 {
		fmt.Fprintf(s.stderr, "\n%s", panicked.Stack) // the reader wrote that Go code
	}
}

// warn prints a message once in a session.
func (s *session) warn(message string) {
	if _, again := s.warned.LoadOrStore(message, true); !again {
		s.say("warning: %s", message)
	}
}

func (s *session) warnAll(messages []string) {
	for _, message := range messages {
		s.warn(message)
	}
}

func counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// writeGenerated writes a file, and any folder above it, and says so.
func (s *session) writeGenerated(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return atomicfile.CannotWrite(file, err)
	}
	if err := atomicfile.Write(file, data); err != nil {
		return err
	}
	_, err := fmt.Fprintf(s.stdout, "wrote %s\n", document.Escape(file))
	return err
}

// warnings returns those that have been printed, in string order.
func (s *session) warnings() (messages []string) {
	for message := range s.warned.Range {
		messages = append(messages, message.(string))
	}
	slices.Sort(messages)
	return messages
}

// checkStrict warns of what the audits found, and under --strict fails if anything has
// warned. It is called when no world is running.
func (s *session) checkStrict() error {
	s.opener.WarnOfAudits()
	if warnings := len(s.warnings()); s.opener.Strict && warnings > 0 {
		return fmt.Errorf("--strict: %s", counted(warnings, "warning"))
	}
	return nil
}
