// Package packages has the modules that a setup module may import by name, as JavaScript.
// They run in the module's own scope, so what they remember is saved with its variables.
package packages

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
)

// Entry is the file that a setup module's scope starts from. It imports the module as Module.
const (
	Entry  = `import { load } from "$world"; import * as exported from "` + Module + `"; load(exported);`
	Module = "./$setup"
)

var (
	//go:embed world.js
	world string
	//go:embed kernel.js
	kernel string
)

const (
	root       = "@bendyline/molen-kernel"
	generators = "createRng, rngFromState, seedToInt"
)

var sources = map[string]string{
	root: kernel,
	root + "/determinism": from(root, generators+`, dmath, hashJson, quatMul, quatConjugate, quatNormalize, quatRotateVec3,
		composeTransforms, identityQuat, quatDot, transformPoint, inverseTransformPoint, approach, quatFromAxisAngle,
		quatFromYaw, quatFromEuler, yawOf, quatSlerp, quatFromTo, lookRotation`),
	root + "/world": from(root, generators+", defineComponent, componentHandle, componentDefaults, Transform, Lifetime, Weather"),
	root + "/kinematics": handles("Collider KinematicBody") + `
		export const raycast = (world, ...rest) => __host.molen.raycast(...rest);
		export const overlapCircle = (world, ...rest) => __host.molen.overlapCircle(...rest);`,
	root + "/character":  handles("Character MoveIntent"),
	root + "/platformer": handles("PlatformSolid PlatformBody PlatformIntent"),
	root + "/terrain": `const { terrain } = __host.molen;
		const field = terrain && Object.freeze({ sampleHeight: terrain.heightAt, normalAt: terrain.normalAt });
		export const groundFieldOf = (world) => field;`,
	root + "/vehicles": handles("Mountable Mounted") + `
		export const mountEntity = (world, actor, mount, seat = "driver") => __host.mount(actor, mount, seat);
		export const unmountEntity = (world, actor, options) => __host.unmount(actor, options.groundHeight, options.canExit);`,
	"@bendyline/molen-figures/kernel": handles("Figure FigureIntent FigureState FigureAttachment"),
	"@bendyline/molen-schema":         "export const deepMergeJson = __host.pure.deepMergeJson;",
}

func from(specifier, names string) string {
	return fmt.Sprintf("export { %s } from %q;", names, specifier)
}

func handles(names string) (code string) {
	for name := range strings.FieldsSeq(names) {
		code += fmt.Sprintf("export const %s = Object.freeze({ name: %q });\n", name, strings.ToLower(name[:1])+name[1:])
	}
	return code
}

// Source returns the module of a name.
func Source(specifier string) (string, error) {
	if specifier == "$world" {
		return world, nil
	}
	if code, ok := sources[specifier]; ok {
		return code, nil
	}
	return "", fmt.Errorf("molen does not have this package%s", spell.Suffix(specifier, slices.Sorted(maps.Keys(sources))))
}
