package screen

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes is needed by the classic console, which would print them as text.
func enableEscapes(console *os.File) bool {
	handle, mode := windows.Handle(console.Fd()), uint32(0)
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
