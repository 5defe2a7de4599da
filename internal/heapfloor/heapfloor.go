// Package heapfloor keeps the garbage collector from running while the heap is small. By default it
// first runs at 4 MB, and so three times before a command has opened its snapshot.
//
// The package imports nothing, and is therefore initialised before the libraries whose tables fill
// those megabytes (go.dev/ref/spec#Program_initialization).
package heapfloor

// Ballast counts as live heap. It is never touched, so it takes no memory of the machine's.
var Ballast = make([]byte, 32<<20)
