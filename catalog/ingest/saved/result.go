package saved

import (
	"context"
	"fmt"
	"time"

	"github.com/headroom/headroom/catalog"
)

// Result is a finished import.
type Result struct {
	Regions []*catalog.Region // ordered by name
	Files   []Taken
	// Notes say what is less than complete, and why.
	Notes []string

	builder *builder
}

// Blame explains a failure to store the regions. If the records of one file are enough to cause it,
// it returns an error that names that file, and otherwise err.
func (r *Result) Blame(ctx context.Context, err error) error {
	for _, in := range r.builder.inputs {
		alone := *r.builder
		alone.inputs = []*input{in}
		for _, name := range in.regions {
			if in.table != nil || ctx.Err() != nil {
				break
			}
			region, fault := alone.readRegion(name)
			if fault == nil {
				_, fault = catalog.Encode(ctx, []*catalog.Region{region})
			}
			if fault != nil && fault.Error() == err.Error() {
				return fmt.Errorf("%s: %w", in.name, err)
			}
		}
	}
	return err
}

// Taken says what a file, or one document in it, was taken for.
type Taken struct {
	File, What string
	Records    int
	Regions    []string // none if it was skipped, or is of the whole account
	Date       time.Time
}
