package main

import (
	"os"
	"runtime/debug"

	"github.com/headroom/headroom/internal/heapfloor"
	"github.com/headroom/headroom/resource"
)

// spareMemory has the collector work harder if the input may be large, and returns what undoes that. It keeps
// a plan for 150,000 rows within 300 MB: by default the garbage would grow as large as the rows themselves.
// A pipe or a folder may as well be small, and so keeps the heap's floor.
func spareMemory(files []string) (undo func()) {
	harder := false
	for _, name := range files {
		info, err := os.Stat(name)
		if err == nil && info.Mode().IsRegular() && info.Size() > resource.MiB {
			harder, heapfloor.Ballast = true, nil
		}
		harder = harder || name == "-" || err == nil && !info.Mode().IsRegular()
	}
	if !harder || os.Getenv("GOGC") != "" {
		return func() {}
	}
	percent := debug.SetGCPercent(50)
	return func() { debug.SetGCPercent(percent) }
}
