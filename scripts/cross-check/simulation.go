package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

const module = "github.com/molen-sim/molen/"

// tooling holds the folders whose code never computes a world's state. Every
// other package is simulation code, so a new one is guarded from the start.
var tooling = []string{
	"bench", "bindings", "cli", "cmd", "host", "lockstep/client", "lockstep/relay", "samples/server", "scripts", "tests",
	"internal/bridge/browsertest", "internal/bridge/clibrary", "internal/bridge/play", "internal/format/typings", "internal/open",
	"internal/disk", "internal/terraintiles", "internal/wine",
}

func simulationPackages(ctx context.Context) ([]string, error) {
	all, err := exec.CommandContext(ctx, "go", "list", module+"...").Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	return slices.DeleteFunc(strings.Fields(string(all)), func(pkg string) bool {
		return slices.ContainsFunc(tooling, func(folder string) bool { return strings.HasPrefix(pkg+"/", module+folder+"/") })
	}), nil
}

func printSimulationPackages(ctx context.Context) error {
	packages, err := simulationPackages(ctx)
	for _, pkg := range packages {
		fmt.Println(pkg)
	}
	return err
}
