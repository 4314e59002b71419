package scene

import (
	"errors"

	"github.com/molen-sim/molen/internal/art"
)

// materialImage keeps the baker out of the browser's download.
func materialImage(string, []byte) (*art.File, error) {
	return nil, errors.New(`this build bakes no material; give it the files that "molen export" makes`)
}
