package lockstep

import (
	"bytes"
	"runtime"

	"github.com/klauspost/compress/zstd"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/keyframe"
)

// maxParcelBytes bounds a state between peers, both as sent and once inflated.
const maxParcelBytes = 256 << 20

func thisPeer(state *keyframe.Keyframe) matchfile.Peer {
	return matchfile.Peer{Engine: version.Engine, Platform: runtime.GOOS + "/" + runtime.GOARCH, State: state}
}

// packParcel returns a state as it travels: one Zstandard frame that holds a line
// for the engine, a line for the platform, and the keyframe's file. Nil is empty.
func packParcel(k *keyframe.Keyframe) []byte {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if k == nil || err != nil {
		return nil
	}
	peer := thisPeer(k)
	//dmath:allow only its padding, which is off, is random
	return encoder.EncodeAll(append([]byte(peer.Engine+"\n"+peer.Platform+"\n"), k.Bytes()...), nil)
}

// unpackParcel gives no state for what it cannot read.
func unpackParcel(data []byte) (peer matchfile.Peer) {
	//dmath:allow only its streaming mode, which is not used, starts goroutines
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxParcelBytes))
	if err != nil {
		return peer
	}
	defer decoder.Close()
	text, err := decoder.DecodeAll(data, nil)
	if parts := bytes.SplitN(text, []byte("\n"), 3); err == nil && len(parts) == 3 {
		const longest = 100
		peer.Engine, peer.Platform = string(parts[0][:min(len(parts[0]), longest)]), string(parts[1][:min(len(parts[1]), longest)])
		peer.State, _ = keyframe.Parse(parts[2])
	}
	return peer
}
