// Command cross-check builds molen for many CPUs and JavaScript engines, gives
// each the same fixtures, and compares the hash of every tick.
//
//	go run ./scripts/cross-check [-full] [-targets arm64,v8] [-keep DIR]
//
// Its parts:
//
//   - checks.go: what every target runs; add a package's own check there
//   - targets.go: the targets
//   - fixtures.go: finding and copying the fixtures
//   - builder.go, shell.js: building programs and starting them
//   - variants.go, fused.go: the proof that it can fail, and the search for fused instructions
//   - simulation.go: which packages must keep the rules
//   - outcome.go: the report
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

func main() {
	full := flag.Bool("full", false, "run every fixture on every target, add node, riscv64, arm, ppc64le and wasip1, and compile every package for Windows and macOS")
	names := flag.String("targets", "", "run only the targets in this comma-separated `list`; \"host\" is this machine")
	keep := flag.String("keep", "", "keep the builds in this `folder`, and reuse those that are current")
	list := flag.Bool("simulation", false, "only print the simulation packages, for check-dmath")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var err error
	if *list {
		err = printSimulationPackages(ctx)
	} else {
		err = crossCheck(ctx, *names, *keep, *full)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func crossCheck(ctx context.Context, names, dir string, full bool) error {
	targets, err := chooseTargets(names, full)
	if err != nil {
		return err
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "cross-check"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	b, err := newBuilder(dir)
	if err != nil {
		return err
	}
	s, err := b.prepare(ctx, full || slices.ContainsFunc(targets, func(t target) bool { return t.pace == fast && !t.compileOnly }))
	if err != nil {
		return err
	}
	var jobs []func(context.Context) outcome
	for _, t := range targets {
		if full {
			t.pace = fast
		}
		jobs = append(jobs, func(ctx context.Context) outcome { return b.checkTarget(ctx, t, s) })
	}
	if names == "" {
		jobs = append(jobs, b.showFailure, b.findFused)
	}
	outcomes := runJobs(ctx, jobs)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return verdict(outcomes)
}

// runJobs runs a job on each core, and prints the outcomes as they come.
func runJobs(ctx context.Context, jobs []func(context.Context) outcome) []outcome {
	outcomes, cores := make([]outcome, len(jobs)), make(chan struct{}, runtime.NumCPU())
	var running sync.WaitGroup
	for i, job := range jobs {
		cores <- struct{}{}
		running.Go(func() {
			defer func() { <-cores }()
			start := time.Now()
			outcomes[i] = job(ctx)
			outcomes[i].took = time.Since(start)
			if ctx.Err() == nil {
				fmt.Println(outcomes[i])
			}
		})
	}
	running.Wait()
	return outcomes
}

func (b *builder) checkTarget(ctx context.Context, t target, s suite) outcome {
	if t.compileOnly {
		return outcome{name: t.name, status: compiled, summary: "not run"}.failing(b.compile(ctx, t.platform))
	}
	if why := t.obstacle(); why != "" {
		return outcome{name: t.name, status: notRun, summary: why}
	}
	const perRun = 50 // wasm has 8 KB for its arguments
	fixtures := s.at(t.pace)
	done := []string{fmt.Sprintf("%d of %d fixtures", len(fixtures), len(s.fixtures))}
	checks := []check{diverges(molen, s.tampered, fmt.Sprintf("first differs at tick %d\n", tamperedTick))}
	for batch := range slices.Chunk(fixtures, perRun) {
		checks = append(checks, matches(molen, batch...))
	}
	if t.engine == nil { // molen-wasm replays only on the fast path, so there the generated programs cover the interpreter
		for batch := range slices.Chunk(fixtures, perRun) {
			checks = append(checks, matches(molen, batch...).with("--interpret"))
		}
		done[0] += " on both engines"
		checks, done = append(checks, townContent), append(done, townContent.name)
	}
	for _, c := range everywhere {
		if c.test && t.wine && t.pace != fast { // the same code as on amd64, and slow to compile
			continue
		}
		checks, done = append(checks, c), append(done, c.name)
	}
	return outcome{name: t.name, status: passed, summary: strings.Join(done, ", ")}.failing(b.runAll(ctx, t, checks))
}

func (b *builder) runAll(ctx context.Context, t target, checks []check) error {
	var problems []error
	for _, c := range checks {
		command, err := b.command(ctx, t, c.program)
		if err != nil {
			return errors.Join(append(problems, err)...) // the rest would only repeat it
		}
		if err := b.run(ctx, t, command, c); err != nil {
			problems = append(problems, fmt.Errorf("%s on %s: %w", c.name, t.name, err))
		}
	}
	return errors.Join(problems...)
}
