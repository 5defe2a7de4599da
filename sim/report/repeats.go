package report

// A kind of finding, by level and code, is cut to its first few if there are more than mostAlike of it.
const mostAlike, firstAlike = 6, 3

// WithoutRepeats divides findings, so that a long run of one kind does not hide the others.
func WithoutRepeats(findings []Finding) (first, repeats []Finding) {
	type kind struct {
		level Level
		code  string
	}
	all, seen := map[kind]int{}, map[kind]int{}
	for _, f := range findings {
		all[kind{f.Level, f.Code}]++
	}
	for _, f := range findings {
		k := kind{f.Level, f.Code}
		if seen[k]++; all[k] > mostAlike && seen[k] > firstAlike {
			repeats = append(repeats, f)
		} else {
			first = append(first, f)
		}
	}
	return first, repeats
}
