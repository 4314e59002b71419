package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var fusedInstruction = regexp.MustCompile(`\(([^()]+:\d+)[^)]*\)\s+(V?FN?M(?:ADD|SUB|L[AS])\w*)`)

// fusedIn returns the place and name of each fused instruction in an assembly listing.
func fusedIn(listing string) (found []string) {
	for line := range strings.Lines(listing) {
		if !strings.Contains(line, "FM") && !strings.Contains(line, "FNM") {
			continue // far quicker than the expression
		}
		if m := fusedInstruction.FindStringSubmatch(line); m != nil {
			found = append(found, m[1]+": "+m[2])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// findFused reads the compiler's listing, which also has what no program links.
func (b *builder) findFused(ctx context.Context) outcome {
	o, arm64 := outcome{name: "fused", status: passed}, platform{os: "linux", arch: "arm64"}
	packages, err := simulationPackages(ctx)
	if err != nil {
		return o.failing(err)
	}
	listing, err := b.goTool(ctx, arm64, slices.Concat([]string{"build", "-gcflags=-S", variants.pkg}, packages)...)
	if err != nil {
		return o.failing(err)
	}
	found := fusedIn(listing)
	ours := slices.DeleteFunc(slices.Clone(found), func(at string) bool { return strings.Contains(at, "testdata/variants/") })
	if len(ours) == len(found) {
		o = o.failing(errors.New("the search missed the variant that has no barrier"))
	}
	if len(ours) > 0 {
		o = o.failing(fmt.Errorf("wrap each product in a conversion, as in float64(a*b)+c:\n%s", strings.Join(ours, "\n")))
	}
	o.summary = fmt.Sprintf("%d in the arm64 build of %d packages; %d in the variants", len(ours), len(packages), len(found)-len(ours))
	return o
}
