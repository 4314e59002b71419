package sandbox

import "github.com/dop251/goja"

// nearFrames is how much of the call stack Place looks at first. The script's frame is
// almost always the one below the verb's.
const nearFrames = 4

func (s *scope) Place() string {
	var near [nearFrames]goja.StackFrame
	for _, depth := range [...]int{nearFrames, 0} { // 0 is the whole stack
		stack := s.realm.vm.CaptureCallStack(depth, near[:0])
		for i := range stack {
			if file := s.fileOf(&stack[i]); file != nil && !file.BuiltIn {
				return file.Locate(stack[i].Position())
			}
		}
	}
	return ""
}
