package libmolen

// #include "shim.h"
import "C"

import (
	"unsafe"

	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/host/feed"
)

// Joints are copied as they are. These compile only while Go and C agree on them.
var (
	_ [unsafe.Sizeof(drawing.Joint{})]byte            = [C.sizeof_molen_joint]byte{}
	_ [unsafe.Offsetof(drawing.Joint{}.Rotation)]byte = [unsafe.Offsetof(C.molen_joint{}.rotation)]byte{}
)

//export molen_go_add_joints
func molen_go_add_joints(game C.molen_game) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		g.Feed.ShowJoints()
		return nil
	})
}

//export molen_go_copy_joints
func molen_go_copy_joints(game C.molen_game, entity C.molen_entity, joints *C.molen_joint, capacity C.size_t, count *C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		own, err := g.Joints(feed.Handle(entity))
		if err != nil {
			return err
		}
		if count != nil {
			*count = C.size_t(len(own))
		}
		return copyOut("joints", own, unsafe.Pointer(joints), capacity)
	})
}

//export molen_go_joint_name
func molen_go_joint_name(game C.molen_game, entity C.molen_entity, index C.int32_t, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) {
		return g.JointName(feed.Handle(entity), int(index))
	})
}
