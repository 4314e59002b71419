package scripting

import (
	"errors"
	"io"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const probeSource = `molen.on('tick', (_, { tick }) => {
	const x = tick + 0.1, tenth = x - tick;
	const values = [1 - 10 * tenth, x ** 2.5, 1.0000001 ** (1e7 * x), Math.hypot(x, 0.3), Math.sin(x * 1e22), Math.exp(x),
		Math.log(x), Math.atan2(x, -3), Math.cbrt(x), parseInt('123456789012345678901234567890'), (x * 1e19) | 0];
	values.sort((a, b) => a - b);
	molen.setState({
		values,
		texts: values.map((v) => [v, v.toFixed(7), v.toPrecision(17), v.toString(3)].join()).sort(),
		odd: ['abc'.slice('1e30'), JSON.stringify([1], null, 1e30), 'Straße'.toUpperCase(), 'a1b22'.replace(/\d+/g, '<$&>')],
	});
})`

// probe tells whether scripts compute on this machine as they do on others.
func probe() kernel.Probe {
	return kernel.Probe{
		Setup: func(w *kernel.World) error {
			program, err := Compile([]Script{{ID: "probe", Source: probeSource}}, Options{})
			if err != nil {
				return err
			}
			if err := program.install(w, io.Discard); err != nil {
				return err
			}
			return followWithInterpreter(w, *program)
		},
		Ticks:  3,
		Digest: "sha256:eaa79931b2e8db421ac50423e3252203d0ee88e45d579e1272be4eb6e4fa4d88",
	}
}

// followWithInterpreter runs the program in a second world, and faults w if the two ever differ.
func followWithInterpreter(w *kernel.World, program Program) error {
	program.options.Interpret = true
	twin, err := kernel.New(kernel.Config{}, kernel.Plugin{Name: "twin", Setup: func(w *kernel.World) error { return program.install(w, io.Discard) }})
	if err != nil {
		return err
	}
	return w.AddSystem("twin", func(*kernel.Tick) error {
		if err := twin.Step(); err != nil {
			return err
		}
		compiled, _ := kernel.Lookup[*host](w)
		if interpreted, _ := kernel.Lookup[*host](twin); !value.Identical(compiled.saveStates(), interpreted.saveStates()) {
			return errors.New("a script gives one result compiled and another interpreted")
		}
		return nil
	})
}
