package scripting_test

import (
	"log"
	"os"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

func Example() {
	program, err := scripting.Compile([]scripting.Script{{ID: "lift", Source: `
		molen.spawn({ transform: {} }, 'cabin');
		molen.on('tick', () => {
			const [x, y, z] = molen.get('cabin', 'transform').pos;
			molen.patch('cabin', 'transform', { pos: [x, y + 3, z] });
			console.log('left height', y);
		});`,
	}}, scripting.Options{})
	if err != nil {
		log.Fatal(err)
	}
	world, err := kernel.New(kernel.Config{}, program.Plugin(os.Stdout))
	for err == nil && world.Tick() < 2 {
		err = world.Step()
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick 0 [molen script "lift"] left height 0
	// tick 1 [molen script "lift"] left height 3
}
