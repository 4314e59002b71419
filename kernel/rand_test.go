package kernel_test

import (
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func TestRandMatchesMolenJS(t *testing.T) {
	for _, c := range []struct {
		seed  string
		state [4]uint32
		draws [3]uint32
	}{
		{`0`, [4]uint32{1684164658, 3653269916, 2939563536, 2141751570}, [3]uint32{3184218849, 2185019716, 663190858}},
		{`-1.5`, [4]uint32{3950124170, 4293442868, 1302505678, 2762329221}, [3]uint32{2415961668, 1593115951, 1471000754}},
		{`"otter"`, [4]uint32{4234982441, 2245155068, 1738076236, 2782296211}, [3]uint32{672499129, 3485965585, 146733754}},
		{`"🦦"`, [4]uint32{1732934860, 3510624786, 3265089510, 4045627828}, [3]uint32{699252883, 2583867055, 600188100}},
	} {
		r := must.Get(kernel.New(kernel.Config{Seed: parse(c.seed)})).Rand()
		same(t, r.State(), c.state)
		same(t, [3]uint32{r.Uint32(), r.Uint32(), r.Uint32()}, c.draws)
	}
}

func TestEachRandMethodTakesOneDraw(t *testing.T) {
	r := newWorld().Rand()
	same(t, r.Next(), 3184218849.0/(1<<32))
	same(t, r.Int(100), 50)
	same(t, r.Range(2, 10), 2+8*663190858.0/(1<<32))
	same(t, r.State()[3], 2141751570+3)
}
