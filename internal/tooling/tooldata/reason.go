package tooldata

// A Reason is a payload check's error that is the whole reason for rejecting the command.
type Reason string

func (r Reason) Error() string { return string(r) }
