package wasm

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/internal/selftest"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/replay"
)

// Serve defines the global object molen, and never returns.
//
//	molen.version
//	molen.selftest()
//	molen.replay(files, fixture) // files is {path: Uint8Array}, fixture one of its paths
//
// Each function returns {ok, text}, where text is what the command line prints.
func Serve() {
	js.Global().Set("molen", map[string]any{
		"version":  version.Number,
		"selftest": export(runSelftest),
		"replay":   export(runReplay),
	})
	select {}
}

func export(body func(args []js.Value) (ok bool, text string, err error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		ok, text, err := body(args)
		if err != nil {
			text = fmt.Sprintln("✖", err)
		}
		return map[string]any{"ok": ok, "text": text}
	})
}

func runSelftest([]js.Value) (bool, string, error) {
	report := selftest.Run(nil)
	return report.Agrees(), report.String(), nil
}

func runReplay(args []js.Value) (bool, string, error) {
	if len(args) != 2 || args[0].Type() != js.TypeObject || args[1].Type() != js.TypeString {
		return false, "", errors.New("molen.replay takes an object of files, and a fixture's path in it")
	}
	bundle, err := bundleOf(args[0])
	if err != nil {
		return false, "", err
	}
	report, err := bundle.Replay(args[1].String())
	if err != nil {
		return false, "", fmt.Errorf("%s: %w", document.Escape(args[1].String()), err)
	}
	return report.Verdict == replay.Match, report.String(), nil
}

func bundleOf(files js.Value) (Bundle, error) {
	bundle := Bundle{}
	names := js.Global().Get("Object").Call("keys", files)
	for i := range names.Length() {
		name := names.Index(i).String()
		data := files.Get(name)
		if !data.InstanceOf(js.Global().Get("Uint8Array")) {
			return nil, fmt.Errorf("the file %q is not a Uint8Array", name)
		}
		bundle[name] = make([]byte, data.Length())
		js.CopyBytesToGo(bundle[name], data)
	}
	return bundle, nil
}
