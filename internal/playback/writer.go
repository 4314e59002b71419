package playback

import (
	"fmt"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
)

// A Writer is who did something: a script, or else a system.
type Writer struct {
	// System is the one that was running. Outside the systems it is "$commands",
	// "$messages", "$build", "$restore" or "$outside".
	System string
	Script string
}

// What stands for [Writer].System outside the systems.
const (
	stageCommands = "$commands"
	stageMessages = "$messages"
	StageBuild    = "$build"
	StageOutside  = "$outside"
	StageRestore  = "$restore"
)

// WriterOf returns who did an act of a trace.
func WriterOf(act mrec.Act) Writer { return Writer{act.Stage, act.Script} }

func (w Writer) String() string {
	where, special := map[string]string{
		stageCommands: "a command handler",
		stageMessages: "a rejected command or a reload",
		StageBuild:    "the world as built",
		StageOutside:  "a change from outside",
		StageRestore:  "the restore itself",
		"":            "no system",
	}[w.System]
	if !special {
		where = fmt.Sprintf("system %q", w.System)
	}
	switch {
	case w.Script == "":
		return where
	case w.System == "scripts":
		return fmt.Sprintf("script %q", w.Script)
	}
	if w.System == stageCommands {
		return fmt.Sprintf("script %q, handling a command", w.Script)
	}
	return fmt.Sprintf("script %q, called from %s", w.Script, where)
}

// running returns who acts inside the open scopes.
func running(scopes []kernel.Scope) (w Writer) {
	for _, scope := range scopes {
		switch scope.Kind {
		case kernel.ScopeMessage:
			w.System = stageMessages
		case kernel.ScopeCommands:
			w.System = stageCommands
		case kernel.ScopeSystem:
			w.System = scope.Name
		case kernel.ScopeScript:
			w.Script = scope.Name
		}
	}
	return w
}
