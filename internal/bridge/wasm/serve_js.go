package wasm

import (
	"errors"
	"fmt"
	"os"
	"syscall/js"

	"github.com/molen-sim/molen/internal/bridge/selftest"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// Serve never returns. It hands a bridge to molen.js, whose function for that is
// named by $MOLEN_READY. Started without molen.js, it defines the global object molen:
//
//	molen.version
//	molen.selftest()
//	molen.replay(files, fixture) // files is {path: Uint8Array}, fixture one of its paths
//
// Each function returns {ok, text}, where text is what the command line prints.
func Serve(plugins ...kernel.Plugin) {
	if ready := os.Getenv("MOLEN_READY"); ready != "" {
		js.Global().Call(ready, Release, connect(plugins))
	} else {
		js.Global().Set("molen", map[string]any{
			"version":  version.Number,
			"selftest": export(runSelftest),
			"replay":   export(func(args []js.Value) (bool, string, error) { return runReplay(args, plugins) }),
		})
	}
	select {}
}

// connect returns call(method, handle, json), which gives JSON or an Error.
func connect(plugins []kernel.Plugin) js.Func {
	console := func(method string) func(string) {
		return func(text string) { js.Global().Get("console").Call(method, text) }
	}
	b := newBridge(plugins, console("log"), console("warn"))
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		answer, err := b.call(args[0].String(), args[1].Int(), args[2].String())
		if err != nil {
			return js.Global().Get("Error").New(err.Error())
		}
		return string(answer)
	})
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

func runReplay(args []js.Value, plugins []kernel.Plugin) (bool, string, error) {
	if len(args) != 2 || args[0].Type() != js.TypeObject || args[1].Type() != js.TypeString {
		return false, "", errors.New("molen.replay takes an object of files, and a fixture's path in it")
	}
	bundle, err := bundleOf(args[0])
	if err != nil {
		return false, "", err
	}
	report, err := bundle.Replay(args[1].String(), plugins...)
	if err != nil {
		return false, "", fmt.Errorf("%s: %w", document.Escape(args[1].String()), err)
	}
	return report.Verdict == replay.Matched, report.String(), nil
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
