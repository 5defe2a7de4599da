package nodetable_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/nodetable"
)

// read gives the nodes as "count type", or the fault.
func read(t *testing.T, text string) string {
	format, set := nodetable.New(), &workload.Set{}
	if !format.Claims([]byte(text)) {
		return "not claimed"
	}
	if err := format.Read(t.Context(), "f", strings.NewReader(text)); err != nil {
		return err.Error()
	}
	if err := format.Finish(set); err != nil {
		t.Fatal(err)
	}
	var nodes []string
	for _, n := range set.Nodes {
		nodes = append(nodes, fmt.Sprint(n.Count, " ", n.Type))
	}
	return strings.Join(nodes, ", ")
}

var tables = map[string]string{
	"Instance type,Qty\n,pcs\nM5.large,2\nc5.large,1\nm5.large,3\nTotal,6\n":        "5 m5.large, 1 c5.large",
	"NAME  ROLES   VERSION  INSTANCE-TYPE  ZONE\na     <none>  v1.33    m5.large\n": "1 m5.large",
	"name,cpu,memory,instance type\nweb,1,1Gi,m5.large\n":                           "not claimed",
	"instance type,count\n":                 "f:1: this table of nodes has no rows under its header",
	"instance type,count\nm5.large,1,200\n": `f:2: the row has 3 cells and the header has 2; does a cell hold a ","?`,
}

func TestTables(t *testing.T) {
	for text, want := range tables {
		if got := read(t, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range tables {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := read(t, text); strings.HasPrefix(got, "0 ") || strings.HasPrefix(got, "-") {
			t.Errorf("an impossible count in %s", got)
		}
	})
}
