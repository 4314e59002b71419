package libmolen

// #include "shim.h"
import "C"

import (
	"unsafe"

	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/host/feed"
)

// Poses and statuses are copied as they are. These compile only while Go and C agree on them.
var (
	_ [unsafe.Sizeof(feed.Pose{})]byte            = [C.sizeof_molen_pose]byte{}
	_ [unsafe.Offsetof(feed.Pose{}.Rotation)]byte = [unsafe.Offsetof(C.molen_pose{}.rotation)]byte{}
	_ [unsafe.Offsetof(feed.Pose{}.Scale)]byte    = [unsafe.Offsetof(C.molen_pose{}.scale)]byte{}
	_ [unsafe.Offsetof(feed.Pose{}.Flags)]byte    = [unsafe.Offsetof(C.molen_pose{}.flags)]byte{}

	_ [feed.Placed][feed.Teleported][feed.Unconfirmed]byte = [C.MOLEN_PLACED][C.MOLEN_TELEPORTED][C.MOLEN_PREDICTED]byte{}
	_ [feed.Predicted][feed.Confirmed][feed.Withdrawn]byte = [C.MOLEN_EVENT_PREDICTED][C.MOLEN_EVENT_CONFIRMED][C.MOLEN_EVENT_WITHDRAWN]byte{}
)

//export molen_go_add_field
func molen_go_add_field(game C.molen_game, path *C.molen_text, field *C.int32_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		text, err := textOf("path", path)
		if err != nil {
			return err
		} else if field == nil {
			return isNull("field")
		}
		added, err := g.AddField(text)
		if err == nil {
			*field = C.int32_t(added)
		}
		return err
	})
}

//export molen_go_read_frame
func molen_go_read_frame(game C.molen_game, frame *C.molen_frame) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		if frame == nil {
			return isNull("frame")
		}
		f := g.ReadFrame()
		*frame = C.molen_frame{
			tick: C.int64_t(f.Tick), fraction: C.double(f.Fraction), entities: C.int32_t(len(f.Entities)),
			appeared: C.int32_t(len(f.Appeared)), gone: C.int32_t(len(f.Gone)), events: C.int32_t(len(f.Events)),
		}
		return nil
	})
}

//export molen_go_copy_entities
func molen_go_copy_entities(game C.molen_game, entities *C.molen_entity, capacity C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		return copyOut("entities", g.LastFrame.Entities, unsafe.Pointer(entities), capacity)
	})
}

//export molen_go_copy_poses
func molen_go_copy_poses(game C.molen_game, poses *C.molen_pose, capacity C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		return copyOut("poses", g.LastFrame.Poses, unsafe.Pointer(poses), capacity)
	})
}

//export molen_go_copy_field
func molen_go_copy_field(game C.molen_game, field C.int32_t, values *C.double, capacity C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		numbers, err := g.Field(int(field))
		if err != nil {
			return err
		}
		return copyOut("values", numbers, unsafe.Pointer(values), capacity)
	})
}

//export molen_go_copy_appeared
func molen_go_copy_appeared(game C.molen_game, entities *C.molen_entity, capacity C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		return copyOut("entities", g.LastFrame.Appeared, unsafe.Pointer(entities), capacity)
	})
}

//export molen_go_copy_gone
func molen_go_copy_gone(game C.molen_game, entities *C.molen_entity, capacity C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		return copyOut("entities", g.LastFrame.Gone, unsafe.Pointer(entities), capacity)
	})
}

//export molen_go_copy_events
func molen_go_copy_events(game C.molen_game, events *C.molen_event, capacity C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		into, err := room("events", events, capacity, len(g.LastFrame.Events))
		for i := range into {
			e := &g.LastFrame.Events[i]
			into[i] = C.molen_event{
				id: C.int64_t(e.ID), tick: C.int64_t(e.Tick), entity: C.molen_entity(e.Entity),
				status: C.int32_t(e.Status), first: C.int32_t(flag(e.First, 1)),
			}
		}
		return err
	})
}

//export molen_go_find
func molen_go_find(game C.molen_game, id *C.molen_text, entity *C.molen_entity) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		name, err := textOf("id", id)
		if err != nil {
			return err
		} else if entity == nil {
			return isNull("entity")
		}
		*entity = C.molen_entity(g.Feed.Find(name))
		return nil
	})
}
