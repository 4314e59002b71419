// Command bench measures molen, each piece of work beside its baseline in the
// same run. docs/internals/performance.md has the method and the chief figures.
// A row's goal is the bound that we hold it to, and a row that misses it says so.
//
//	go run ./bench [-only REGEXP] [-cpuprofile FILE]
//
// measure.go has the method, workloads.go the scenes, and peers.go the programs
// that molen is compared with. Each other file has the rows of one subject.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"

	"github.com/molen-sim/molen/internal/must"
)

// A trial is one setup, which yields one or more rows.
type trial struct {
	name string // for -only
	run  func() []row
}

func trials() []trial {
	return slices.Concat(storageTrials(), digestTrials(), systemTrials(), scriptTrials(), recordingTrials(), rigidTrials(), wasmTrials(), []trial{{"vehicle", vehicles}, {"nav-flow", flowField}, {"nav-agents", manyAgents}, {"figures", walkingFigures}, {"ambient", ambientLife}, {"scatter", scatterGrowth}, {"material", baking}, {"skirmish", skirmishRollback}, {"shooter", shooterRollback}, {"scrub", scrubbing}, {"saves", largeSaves}, {"check", checking}, {"relay", relayLoad}, {"feed", feedFrames}, {"c", throughC}})
}

func main() {
	only := flag.String("only", "", "run only the trials whose names match this `regexp`")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	chosen := slices.DeleteFunc(trials(), func(t trial) bool { return !wanted.MatchString(t.name) })
	if len(chosen) == 0 {
		log.Fatalf("no trial matches %q", *only)
	}
	if *profile != "" {
		must.Do(pprof.StartCPUProfile(must.Get(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	fmt.Println("| Trial | Work | Measured | Goal | Met | Detail |\n|---|---|---|---|---|---|")
	for _, t := range chosen {
		runtime.GC()
		for _, r := range t.run() {
			fmt.Printf("| `%s` | %v |\n", t.name, r)
		}
	}
}
