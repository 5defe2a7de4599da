package workload

import (
	"fmt"

	"github.com/headroom/headroom/internal/sheet"
)

// FileError is a fault at a place in a file.
type FileError struct {
	File string
	Line int // from 1; 0 if the fault is not on one line
	Err  error
}

func (e *FileError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }

// Faults gathers the first faults of some files, so that they can be mended in one go.
type Faults = sheet.Faults

// Faultf returns a *FileError.
func Faultf(file string, line int, format string, args ...any) error {
	return &FileError{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}
