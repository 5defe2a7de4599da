package sheet

import "errors"

// maxFaults is how many faults are worth showing at once.
const maxFaults = 20

// lineError leaves its line out of its text, for the caller to put beside the file's name.
type lineError struct {
	line int
	error
}

func (e *lineError) Unwrap() error { return e.error }

// LineOf returns the line on which Read met an error, or 0 if it is not on one line.
func LineOf(err error) int {
	if located, ok := errors.AsType[*lineError](err); ok {
		return located.line
	}
	return 0
}

// Faults gathers the first faults of a file, so that they can be mended in one go.
type Faults []error

// Add keeps a fault, or each of several that are joined, if there is room. It passes over nil.
func (f *Faults) Add(err error) {
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		for _, each := range joined.Unwrap() {
			f.Add(each)
		}
	} else if err != nil && !f.Full() {
		*f = append(*f, err)
	}
}

// Full reports whether there is no use in reading on.
func (f Faults) Full() bool { return len(f) >= maxFaults }

// Err joins the faults, and is nil if there are none.
func (f Faults) Err() error { return errors.Join(f...) }
