package cli

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/kernel"
)

// strictness is --strict, and the audit of each game that it has seen.
type strictness struct {
	on bool

	mutex  sync.Mutex
	audits map[string]*kernel.Audit // by what a warning begins with
}

// audit returns the audit of a game, or nil without --strict.
func (s *strictness) audit(prefix string) *kernel.Audit {
	if !s.on {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.audits == nil {
		s.audits = map[string]*kernel.Audit{}
	}
	if s.audits[prefix] == nil {
		s.audits[prefix] = &kernel.Audit{}
	}
	return s.audits[prefix]
}

// strictFlag gives the flag to a command that already has its body.
func (s *session) strictFlag(c *cobra.Command) {
	c.Flags().BoolVar(&s.strict.on, "strict", false, "fail on warnings, on components that nothing sets and on commands that nothing handles")
	c.PostRunE = func(*cobra.Command, []string) error {
		if err := s.judgeStrictly(); err != nil {
			return failure{err}
		}
		return nil
	}
}

// judgeStrictly warns of what the audits found, and fails if anything has warned.
// It is called when no world is running.
func (s *session) judgeStrictly() error {
	if !s.strict.on {
		return nil
	}
	for _, prefix := range slices.Sorted(maps.Keys(s.strict.audits)) {
		for _, slip := range s.strict.audits[prefix].Slips() {
			s.warn(prefix + slip)
		}
	}
	if warnings := len(s.warnings()); warnings > 0 {
		return fmt.Errorf("--strict: %s", counted(warnings, "warning"))
	}
	return nil
}

// warnings returns those that have been printed, in string order.
func (s *session) warnings() (messages []string) {
	for message := range s.warned.Range {
		messages = append(messages, message.(string))
	}
	slices.Sort(messages)
	return messages
}
