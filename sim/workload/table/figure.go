package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
)

// wholeGPU is one GPU in thousandths, in which GPU columns are held until they are put in a request.
const wholeGPU = 1000

// figures reads the cells of one column of numbers.
type figures struct {
	column
	notation  sheet.Notation
	decimalGB bool
	// known spares parsing the few sizes of a long table again and again.
	known map[string]int64
	// sawGB is set once a size in KB, MB, GB or TB has been read.
	sawGB bool
}

// read returns millicores, bytes, thousandths of a GPU or a count.
func (f *figures) read(cell string) (int64, error) {
	if n, seen := f.known[cell]; seen {
		return n, nil
	}
	whole := f.isCopies() || f.meaning == gpuShare || slices.Contains([]string{"millicores", ecsUnits, "B", "KiB", "KB", "MiB", "MB"}, f.unit) && unitOf(cell) == "" ||
		slices.Contains([]string{"m", "Mi", "MiB", "MB"}, unitOf(cell))
	text, err := f.notation.Plain(cell, whole)
	if err != nil {
		return 0, err
	}
	n, err := f.parse(text)
	if err == nil {
		f.known[cell] = n
	}
	return n, err
}

// unitOf returns the letters that end a cell.
func unitOf(cell string) string { return cell[len(strings.TrimRightFunc(cell, unicode.IsLetter)):] }

func (f *figures) parse(text string) (int64, error) {
	bare := unitOf(text) == "" && startsWithDigit(text)
	switch {
	case f.isBytes():
		return f.parseBytes(text, bare)
	case f.unit == ecsUnits:
		units, err := resource.ParseCount(text)
		return resource.CeilDiv(units*resource.Core, 1024), err
	case f.isCPU() && bare && f.unit != "":
		return resource.ParseCPU(text + "m")
	case f.isCPU():
		return resource.ParseCPU(text)
	case f.meaning == gpu:
		var r resource.Request
		if err := r.Set(string(gpu), text); err != nil {
			return 0, fmt.Errorf("%w; give whole GPUs, or a share of one such as 0.5", errors.Unwrap(err))
		}
		if r.GPUs.ShareMilli > 0 {
			return r.GPUs.ShareMilli, nil
		}
		return r.Amounts[resource.GPU] * wholeGPU, nil
	default:
		return resource.ParseCount(text)
	}
}

func (f *figures) parseBytes(text string, bare bool) (int64, error) {
	if bare && f.unit != "" {
		text += " " + f.unit
	}
	unit := unitOf(text)
	if upper := strings.ToUpper(unit); slices.Contains([]string{"KB", "MB", "GB", "TB"}, upper) {
		f.sawGB = true
		prefix := upper[:1] + "i"
		if f.decimalGB {
			prefix = strings.Replace(upper[:1], "K", "k", 1)
		}
		text = strings.TrimSuffix(text, unit) + prefix
	}
	bytes, err := resource.ParseBytes(text)
	if _, notNumber := resource.ParseBytes(text + "B"); err != nil && bare && f.unit == "" && notNumber == nil {
		return 0, fmt.Errorf("%w %w", err, unitless{f.column})
	}
	return bytes, err
}

// unitless is the fix for a column of sizes that have no unit, which is worth saying only once.
type unitless struct{ column }

func (u unitless) Error() string {
	as := u.heading + "=" + string(u.meaning)
	if u.total {
		as += "_total"
	}
	return fmt.Sprintf("Put the unit in the heading, or say %s or %s", flag(as+"_gib"), flag(as+"_mib"))
}
