package table

import (
	"fmt"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/internal/suggest"
)

// choices are what --columns says.
type choices struct {
	positional []string
	named      []choice
	err        error
}

// choice is one HEADING=MEANING.
type choice struct {
	heading string
	as      column
}

func (c choice) names(heading string) bool { return sheet.Key(heading) == sheet.Key(c.heading) }

func parseChoices(entries []string) choices {
	var all choices
	for _, entry := range entries {
		heading, as, paired := strings.Cut(entry, "=")
		heading, as = strings.TrimSpace(heading), strings.TrimSpace(as)
		if !paired {
			all.positional = append(all.positional, heading)
			continue
		}
		c := understand(as)
		if c.meaning == ignored && !strings.EqualFold(as, string(ignored)) {
			known := []string{string(ignored)}
			for _, sense := range senses {
				known = append(known, string(sense.meaning))
			}
			all.err = fmt.Errorf("--columns: %q is not something that a column can hold%s", as, suggest.HintOrAll(as, known))
		}
		c.rank = chosenRank
		all.named = append(all.named, choice{heading, c})
	}
	return all
}

// column reads a heading as chosen, or else by its words.
func (all choices) column(heading string) column {
	for _, c := range all.named {
		if c.names(heading) {
			c.as.heading = heading
			return c.as
		}
	}
	return understand(heading)
}

// score counts the known headings of a row that has a size among two or more of them.
func (all choices) score(cells []string) int {
	known, sized := 0, false
	for _, cell := range cells[:min(len(cells), maxColumns)] {
		if c := all.column(cell); c.meaning != ignored {
			known, sized = known+1, sized || c.isSize()
		}
	}
	if !sized || known < 2 {
		return 0
	}
	return known
}
