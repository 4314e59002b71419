package engine

// What structuredClone has in common in every engine. It charges a step for each value
// that it meets, and each object in progress is a level of nesting.
const (
	// CloneErrorName is the name of the Error for a value that cannot be cloned.
	CloneErrorName = "DataCloneError"
	// CloneErrorMessage is that error's format. It takes "a function", "a symbol" or
	// "an object of type WeakMap".
	CloneErrorMessage = "structuredClone cannot copy %s"
	// CloneNoArgument is the message of the TypeError for a call with no argument.
	CloneNoArgument = "structuredClone needs a value to copy"
	// CloneNesting is what [Budget.CheckNesting] is told.
	CloneNesting = "values to clone"
)
