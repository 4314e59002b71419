package wasm

import (
	"errors"
	"fmt"
	"os"
	"syscall/js"

	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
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
			"selftest": export(func([]js.Value) (result, error) { return runSelftest(), nil }),
			"replay":   export(func(args []js.Value) (result, error) { return replayArguments(args, plugins) }),
		})
	}
	select {}
}

// served is the bridge of this runtime.
var served *bridge

// These two are exports of the wasm file, since each call of a js.Func allocates on both sides.
// They must not wait for an event. Other goroutines run only once molen.js resumes the runtime.

//go:wasmexport molenAdvance
func advance(number int32, seconds, maxTicks float64) uintptr {
	return served.direct("advance", int(number), func(w *world, into []float64) ([]float64, error) {
		return w.advance(into, seconds, maxTicks)
	})
}

//go:wasmexport molenReadFrame
func readFrame(number int32) uintptr {
	return served.direct("readFrame", int(number), (*world).readFrame)
}

// connect returns call(method, handle, json), which gives JSON or an Error.
func connect(plugins []kernel.Plugin) js.Func {
	console := func(method string) func(string) {
		return func(text string) { js.Global().Get("console").Call(method, text) }
	}
	served = newBridge(plugins, console("log"), console("warn"))
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		answer, err := served.call(args[0].String(), args[1].Int(), args[2].String())
		if err != nil {
			return js.Global().Get("Error").New(err.Error())
		}
		return string(answer)
	})
}

func export(body func(args []js.Value) (result, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		r, err := body(args)
		if err != nil {
			r.Text = fmt.Sprintln("✖", err)
		}
		return map[string]any{"ok": r.OK, "text": r.Text}
	})
}

func replayArguments(args []js.Value, plugins []kernel.Plugin) (result, error) {
	if len(args) != 2 || args[0].Type() != js.TypeObject || args[1].Type() != js.TypeString {
		return result{}, errors.New("molen.replay takes an object of files, and a fixture's path in it")
	}
	files := args[0]
	bundle := Bundle{}
	names := js.Global().Get("Object").Call("keys", files)
	for i := range names.Length() {
		name := names.Index(i).String()
		data := files.Get(name)
		if !data.InstanceOf(js.Global().Get("Uint8Array")) {
			return result{}, fmt.Errorf("the file %q is not a Uint8Array", name)
		}
		bundle[name] = make([]byte, data.Length())
		js.CopyBytesToGo(bundle[name], data)
	}
	return runReplay(bundle, args[1].String(), plugins)
}
