package rigid_test

import (
	"testing"

	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/physics/rigid"
)

func TestFingerprint(t *testing.T) { rig.WantFingerprint(t, rigid.Plugin(rigid.Options{})) }
