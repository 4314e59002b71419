//go:build unix

package watch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
)

// watching returns a set of one file in a new folder, and a shell for that folder.
func watching(t *testing.T, file string, pollEvery time.Duration) (*Set, func(script string)) {
	root := t.TempDir()
	shell := func(script string) {
		command := exec.Command("sh", "-ec", script)
		command.Dir = root
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	shell("mkdir -p v1/lib v2/lib; echo 1 >v1/lib/a; echo 2 >v2/lib/a; ln -s v1 live; ln -s v1/lib/a link")
	s, err := NewSet()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	s.pollEvery = pollEvery
	s.Add(filepath.Join(root, file))
	return s, shell
}

func wait(t *testing.T, s *Set, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	return s.Wait(ctx, 5*time.Millisecond)
}

func allAreSeen(t *testing.T, pollEvery time.Duration, cases map[string][2]string) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, shell := watching(t, c[0], pollEvery)
			shell(c[1])
			if err := wait(t, s, 10*time.Second); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestChangesThatAreNotified(t *testing.T) {
	allAreSeen(t, time.Hour, map[string][2]string{
		"write":          {"v1/lib/a", "echo 3 >>v1/lib/a"},
		"truncate":       {"v1/lib/a", ": >v1/lib/a"},
		"save by rename": {"v1/lib/a", "mv v2/lib/a v1/lib/a"},
		"remove":         {"v1/lib/a", "rm v1/lib/a"},
		"touch":          {"v1/lib/a", "touch -t 200001010000 v1/lib/a"},
		"chmod":          {"v1/lib/a", "chmod 400 v1/lib/a"},
		"folder remade":  {"v1/lib/a", "rm -r v1/lib; mv v2/lib v1"},
		"folder renamed": {"v1/lib/a", "mv v1/lib v1/old"},
		"folder appears": {"v3/lib/a", "mv v2 v3"},
		"link's target":  {"link", "echo 3 >v1/lib/a"},
		"link moved":     {"link", "ln -sf v2/lib/a link"},
		"linked folder":  {"live/lib/a", "echo 3 >v1/lib/a"},
	})
}

func TestChangesThatOnlyPollingFinds(t *testing.T) {
	allAreSeen(t, time.Millisecond, map[string][2]string{
		"outer folder swapped": {"v1/lib/a", "touch -r v1/lib/a v2/lib/a; mv v1 old; mv v2 v1"},
		"outer folder gone":    {"v1/lib/a", "mv v1 old"},
		"folder's link moved":  {"live/lib/a", "rm live; ln -s v2 live"},
		"missing file appears": {"live/lib/b", "echo 3 >v2/lib/b; rm live; ln -s v2 live"},
	})
}

func TestWhatLeavesTheFileAloneIsNoChange(t *testing.T) {
	s, shell := watching(t, "v1/lib/a", time.Millisecond)
	s.Add(filepath.Join(t.TempDir(), "missing"))
	s.Add(filepath.Dir(t.TempDir()))
	shell("echo 3 >v1/lib/b; cat v1/lib/a; chmod u+r v1/lib/a")
	if err := os.Remove(t.TempDir()); err != nil { // in the folder that was added
		t.Fatal(err)
	}
	if err := wait(t, s, 100*time.Millisecond); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestLostEventsCountAsAChange(t *testing.T) {
	s, _ := watching(t, "v1/lib/a", time.Hour)
	s.watcher.Errors <- fsnotify.ErrEventOverflow
	if err := wait(t, s, 10*time.Second); err != nil {
		t.Error(err)
	}
}

func TestChangesWithinTheQuietTimeCountAsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const quiet, pause, changes = 100 * time.Millisecond, 60 * time.Millisecond, 3
		s := &Set{changed: make(chan struct{}, 1), pollEvery: time.Second}
		go func() {
			for range changes {
				time.Sleep(pause)
				s.changed <- struct{}{}
			}
		}()
		began := time.Now()
		if err := s.Wait(t.Context(), quiet); err != nil || time.Since(began) != changes*pause+quiet {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
		if err := wait(t, s, time.Minute); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a second wait gave %v", err)
		}
	})
}
