package sources

import (
	secure "crypto/rand"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	. "math/cmplx"
	"math/rand"
	v2 "math/rand/v2"
	"sort"
	"strconv"
	"sync"
	"time"
)

var curve = math.Exp // want `math.Exp: its result depends on the CPU`

func maths(x float64) {
	_ = math.Sin(x) // want `math.Sin`
	_ = Abs(1i)     // want `math/cmplx.Abs`
	_ = math.Sqrt(math.Floor(math.Abs(math.Mod(x, math.Pi))))
	_ = math.Float64bits(x)
}

func clock(t time.Time) {
	_ = time.Now()    // want `time.Now: it depends on the clock`
	_ = time.Since(t) // want `time.Since`
	_ = t.After(t.Add(time.Second))
}

func random() {
	_ = rand.Intn(6)       // want `math/rand.Intn: it is random`
	_ = v2.N(6)            // want `math/rand/v2.N`
	_ = secure.Reader      // want `crypto/rand.Reader`
	_ = maphash.MakeSeed() // want `hash/maphash.MakeSeed`
	seeded := v2.New(v2.NewPCG(1, 2))
	_ = seeded.IntN(6)
	_ = seeded.NormFloat64() // want `Rand.NormFloat64: its result depends on the CPU`
}

func concurrent(group *sync.WaitGroup) {
	go random()      // want `go statement`
	group.Go(random) // want `sync.WaitGroup.Go`
	select {}        // want `select statement`
}

func everyday(once *sync.Once, pool *sync.Pool, names []string) error {
	once.Do(func() { sort.Strings(names) })
	x, err := strconv.ParseFloat(fmt.Sprint(pool.Get()), 64)
	return errors.Join(err, fmt.Errorf("%g", x))
}
