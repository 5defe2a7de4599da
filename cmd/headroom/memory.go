package main

import (
	"os"
	"runtime/debug"
	"slices"

	"github.com/headroom/headroom/internal/heapfloor"
	"github.com/headroom/headroom/resource"
)

// spareMemory has the collector work harder if a file is large, and returns what undoes that. It keeps a
// plan for 150,000 rows within 300 MB: by default the garbage would grow as large as the rows themselves.
func spareMemory(files []string) (undo func()) {
	large := func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && info.Size() > resource.MiB
	}
	if !slices.ContainsFunc(files, large) || os.Getenv("GOGC") != "" {
		return func() {}
	}
	heapfloor.Ballast = nil
	percent := debug.SetGCPercent(50)
	return func() { debug.SetGCPercent(percent) }
}
