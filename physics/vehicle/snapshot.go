package vehicle

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle/internal/pack"
	"github.com/molen-sim/molen/value"
)

// A snapshot is the magic, the version, 8 bytes of the definition's digest, the packed
// state, and a CRC-32 of all that.
const (
	snapshotMagic   = "MVEH"
	snapshotVersion = 1
	headerSize      = len(snapshotMagic) + 1 + 8
	maxSnapshot     = 1 << 14
)

// partsOf returns the components that hold a vehicle's state besides its transform,
// and the header of its snapshots.
func partsOf(w *kernel.World, id kernel.ID) (parts []string, header []byte, err error) {
	if err := checkVehicle(w, id); err != nil {
		return nil, nil, err
	}
	parts, definition := []string{PlaneInputs.Name(), PlaneStates.Name()}, Planes.Name()
	if Cars.Has(w, id) {
		d, err := currentDesign(w, id)
		if err != nil {
			return nil, nil, err
		}
		if parts, definition = []string{CarInputs.Name(), CarStates.Name()}, Cars.Name(); d.onBody() {
			parts = append(parts, rigid.Motions.Name())
		}
	}
	digest := sha256.Sum256(w.Get(id, definition).AppendCanonical([]byte(definition)))
	return parts, append(append([]byte(snapshotMagic), snapshotVersion), digest[:8]...), nil
}

// Snapshot returns the state of one car or aircraft: its pose, motion, input and
// moving parts, and nothing of the world around it. The bytes are the same on every platform.
func Snapshot(w *kernel.World, id kernel.ID) ([]byte, error) {
	if err := w.Charge(stepsPerSnapshot); err != nil {
		return nil, err
	}
	parts, data, err := partsOf(w, id)
	if err != nil {
		return nil, err
	}
	at := kernel.Transforms.View(w, id)
	rot := at.Rotation()
	state := []value.Member{value.M("pos", value.Numbers(at.Pos[:]...)), value.M("rot", value.Numbers(rot[:]...))}
	for _, name := range parts {
		if part := w.Get(id, name); part.Defined() {
			state = append(state, value.M(name, part))
		}
	}
	data = pack.Append(data, value.Object(state...))
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// Hash returns "sha256:" and the digest of a vehicle's [Snapshot].
func Hash(w *kernel.World, id kernel.ID) (string, error) {
	data, err := Snapshot(w, id)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:]), nil
}

// Restore gives a vehicle the state in a [Snapshot] of any vehicle with the same
// definition. After an error nothing has changed.
func Restore(w *kernel.World, id kernel.ID, data []byte) error {
	if err := w.Charge(stepsPerSnapshot); err != nil {
		return err
	}
	parts, header, err := partsOf(w, id)
	if err != nil {
		return err
	}
	state, err := openSnapshot(data, header)
	if err != nil {
		return blame(w, id, err)
	}
	pose := []value.Member{value.M("pos", state.Get("pos")), value.M("rot", state.Get("rot"))}
	err = w.CheckComponent(kernel.Transforms.Name(), value.Object(pose...))
	for _, name := range parts {
		if part := state.Get(name); err == nil && part.Defined() {
			err = value.Within(w.CheckComponent(name, part), name)
		}
	}
	if err != nil {
		return blame(w, id, fmt.Errorf("the snapshot holds no vehicle's state: %w", err))
	}
	for _, name := range parts {
		if part := state.Get(name); part.Defined() {
			err = errors.Join(err, w.Set(id, name, part))
		} else {
			w.Remove(id, name)
		}
	}
	return errors.Join(err, w.Patch(id, kernel.Transforms.Name(), pose...))
}

func openSnapshot(data, header []byte) (value.Value, error) {
	end := len(data) - crc32.Size
	switch {
	case end < headerSize || len(data) > maxSnapshot || !bytes.HasPrefix(data, []byte(snapshotMagic)):
		return value.Value{}, fmt.Errorf("these %d bytes are no vehicle's snapshot", len(data))
	case data[len(snapshotMagic)] != snapshotVersion:
		return value.Value{}, fmt.Errorf("the snapshot has version %d; expected %d", data[len(snapshotMagic)], snapshotVersion)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return value.Value{}, errors.New("the snapshot is damaged: its checksum is wrong")
	case !bytes.HasPrefix(data, header):
		return value.Value{}, errors.New("the snapshot is of a vehicle with another definition")
	}
	state, ok := pack.Read(data[headerSize:end])
	if !ok {
		return state, errors.New("the snapshot is damaged: its state cannot be read")
	}
	return state, nil
}
