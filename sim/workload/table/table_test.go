package table_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/headroom/headroom/internal/testenv"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/table"
)

func read(tb testing.TB, options workload.ReadOptions, text string) (*workload.Set, error) {
	f, set := table.New(options), &workload.Set{}
	if err := f.Read(tb.Context(), "t.csv", strings.NewReader(text)); err != nil {
		return nil, err
	}
	return set, f.Finish(set)
}

func columns(list string) workload.ReadOptions {
	return workload.ReadOptions{Columns: strings.FieldsFunc(list, func(r rune) bool { return r == ',' })}
}

func mustRead(t *testing.T, options workload.ReadOptions, text string) *workload.Set {
	t.Helper()
	set, err := read(t, options, text)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestSpellingsOfOneRow(t *testing.T) {
	const want = "web x4 cpu=500m,memory=1536Mi,pods=1"
	for _, c := range []struct{ text, columns string }{
		{text: "name,count,cpu,memory,gpu\nweb,4,500m,1.5Gi,"},
		{text: "Service;Replicas;vCPUs;Memory (GiB)\nweb;4,0;0,5;1,5"},
		{text: "app\tnum_pods\tcpu_milli\tmem_mb\nweb\t4\t500\t1,536"},
		{text: "NAME,INSTANCES,MILLICORES,MEMORYGB\nweb,4,500,1536Mi"},
		{text: "#,name,# of tasks,CPU units,RAM per task\n7,web,4,512,1.5 GB"},
		{text: "name,desired,cpu limit,cpu request,memory limit\nweb,4,2,0.5,1.5Gi"},
		{text: "name,count,total cpu,Total memory GiB\nweb,4,2,6"},
		{text: "name,count,total cpu,cpu,memory\nweb,4,2,0.5,1.5Gi"},
		{text: "Plan\n,,Requests,\nname,count,cpu,memory\n,pods,m,MiB\nFront end,,,\nweb,4,500,1536\n#old,1,1,1\nTotal:,4,2000,6144\nPrices are old"},
		{text: "name,count,type,cpu,memory\nweb,4,m5.large,0.5,1.5Gi"},
		{text: "name,count,cpu,memory\nweb,4,0.5,1.5", columns: "memory=memory_gib"},
		{text: "Dienst,Anzahl,Kerne,Speicher\nweb,4,0.5,1536", columns: "dienst=name,anzahl=count,kerne=cpu,speicher=mem_mib"},
		{text: "web,4,0.5,1.5", columns: "name,count,cpu,memory_gib"},
	} {
		if !table.New(columns(c.columns)).Claims([]byte(c.text)) {
			t.Errorf("%q was not claimed", c.text)
		}
		set, err := read(t, columns(c.columns), c.text)
		if err != nil || len(set.Items) != 1 {
			t.Errorf("%q gave %v, %v", c.text, set, err)
		} else if item := set.Items[0]; fmt.Sprintf("%s x%d %s", item.Name, item.Count, item.Request) != want {
			t.Errorf("%q gave %+v", c.text, item)
		}
	}
}

func TestEveryColumn(t *testing.T) {
	set := mustRead(t, workload.ReadOptions{DecimalGB: true},
		"name,owner,kind,min,count,max,cpu,memory,gpu,GPU memory (GiB),disk,volume,cpu usage,mem_used_mib,efa,mig-1g.10gb\n"+
			"fit,ml,batch,1,2,9,4,16GB,0.25,10,20Gi,1Ti,1.5,900,1,2\n")
	want := workload.Item{
		Name: "fit", Kind: "row", Origin: workload.Table, Team: "ml", Batch: true, Min: 1, Count: 2, Max: 9,
		Request: resource.Vector{resource.CPU: 4000, resource.Memory: 16e9, resource.Pods: 1, resource.GPU: 1, resource.Disk: 20 << 30, resource.EFA: 1, resource.MIG1g: 2},
		GPUs:    resource.GPUNeed{Memory: 10 << 30, ShareMilli: 250, MIG: []string{"1g.10gb"}},
		Usage:   resource.Vector{resource.CPU: 1500, resource.Memory: 900 << 20},
		Volumes: []workload.Volume{{Bytes: 1 << 40}},
	}
	if diff := cmp.Diff([]workload.Item{want}, set.Items); diff != "" {
		t.Error(diff)
	}
}

func TestRuns(t *testing.T) {
	set := mustRead(t, columns(""), "name,count,cpu,start,end\na,2,1,10,20\nb,1,1,15,15\nc,1,1,,12\nd,1,1,30,\ne,1,1,,\n")
	var got [][]workload.Run
	for _, item := range set.Items {
		got = append(got, item.Runs)
	}
	run := func(start, end, copies int64) []workload.Run {
		return []workload.Run{{Start: start, End: end, Copies: copies}}
	}
	if diff := cmp.Diff([][]workload.Run{run(10, 20, 2), run(15, 15, 1), run(10, 12, 1), run(30, 31, 1), nil}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTotalsRows(t *testing.T) {
	const rows = "name,count,cpu,memory\ntotal-api,2,1,1Gi\nsummer,3,2,4Gi\n"
	for last, want := range map[string]int{"Grand Total,5,8,14Gi": 2, "shop Total,5,,": 2, ",5,3,5Gi": 2, ",5,8,14Gi": 2, ",5,4,5Gi": 3, "big,1,3,5Gi": 3, "All,5,3,5Gi": 2, "all,1,1,1Gi": 3} {
		if got := len(mustRead(t, columns(""), rows+last).Items); got != want {
			t.Errorf("with %q there are %d items", last, got)
		}
	}
}

func TestNotes(t *testing.T) {
	for text, want := range map[string]string{
		"app,cpu_milli,memory,notes\na,1,1Gi,x":               `read "app" as name, "cpu_milli" as cpu in millicores and memory. Ignored "notes".`,
		"name,cpu,memory\na,1,1GB":                            "read as MiB and GiB",
		"name,cpu,memory\na,500,1Gi":                          "--columns cpu=cpu_milli",
		"Number,name,cpu,memory\n1,a,1,1Gi\n2,b,1,1Gi":        "each row is one copy",
		"name,cpu\na,1":                                       "no column gives the memory",
		"name,cpu,memory,Prod replicas\na,1,1Gi,few":          `--columns "Prod replicas=count"`,
		"name,cpu,memory,A100 GPUs\na,1,1Gi,yes":              `--columns "A100 GPUs=gpu"`,
		"name,cpu,creation_time,deletion_time\na,1,0,5":       "--columns creation_time=start,deletion_time=end",
		"name,cpu,memory\na,1,1Gi\nb,1,2Gi\neverything,2,3Gi": "row 4 is the sum",
	} {
		notes := mustRead(t, columns(""), text).Notes
		if !slices.ContainsFunc(notes, func(n workload.Note) bool { return strings.Contains(n.Message, want) }) {
			t.Errorf("%q: no note has %q: %v", text, want, notes)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ text, columns, want string }{
		{text: "name,cpu,memory\na,1,16", want: `t.csv:2: column 3 (memory): "16" has no unit; did you mean 16Gi or 16Mi? Put the unit in the heading, or say --columns memory=memory_gib`},
		{text: "name,cpu,memory\n\na,1,512m", want: `t.csv:3: column 3 (memory): "512m" is thousandths of a byte to Kubernetes; did you mean 512Mi?`},
		{text: "name,cpu,memory\na,,1Gi", want: "t.csv:2: column 2 (cpu): there is no figure"},
		{text: "name,cpu,memory\na,-1,1Gi", want: "negative"},
		{text: "name,cpu,memory\na,0,5,1Gi", want: "t.csv:2: the row has 4 cells"},
		{text: "name,cpu,memory\na,1,1Gi\nb;1;1Gi", want: "t.csv:3:"},
		{text: "name;cpu;memory\na;1.250;1Gi", want: "write 1250 or 1.2500"},
		{text: "name,cpu,gpu\na,1,1.5", want: "share of one"},
		{text: "name,count,total gpus\na,2,3", want: "1.5 GPUs"},
		{text: "name,cpu,memroy\na,1,1Gi", want: "t.csv:1: no column plainly gives the memory"},
		{text: "name,cpu,memory,Prod replicas\na,1,1Gi,3", want: `t.csv:1: no column plainly gives the count. If "Prod replicas" does`},
		{text: "name,cpu,memory,A100 GPUs\na,1,1Gi,-\nb,1,1Gi,8", want: `--columns "A100 GPUs=gpu"`},
		{text: "name,cpu,cores\na,1,1", want: "--columns cores=ignore"},
		{text: "name,count,max,cpu\na,3,2,1", want: "not in order"},
		{text: "name,cpu,start,end\na,1,9,5", want: "column 4 (end): \"5\" is before the start"},
		{text: "name,cpu,start,end\na,1,1/2/2025,3/2/2025", want: "day or the month"},
		{text: "name,cpu\n", want: "no rows"},
		{text: "hello", want: "a table needs a header"},
		{text: "name,cpu\na,1", columns: "cpu=cups", want: "did you mean cpu?"},
		{text: "name,cpu\na,1", columns: "nam=team", want: "did you mean name?"},
		{text: "name,cpu\n" + strings.Repeat("a,1\n", workload.MaxItems+1), want: "t.csv:200002: a workload may have at most 200,000 rows"},
	} {
		if _, err := read(t, columns(c.columns), c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: want %q, got %v", c.text, c.want, err)
		}
	}
	_, err := read(t, columns(""), "name,cpu,memory\n"+strings.Repeat("a,x,16\n", 50))
	if all := fmt.Sprint(err); strings.Count(all, "t.csv:") != 20 || strings.Count(all, "has no unit") != 1 {
		t.Errorf("want twenty faults, one about the unit: %v", err)
	}
}

func TestOtherFilesAreNotClaimed(t *testing.T) {
	for _, text := range []string{
		"", "# Sizes\n\n| name | cpu |\n|--|--|\n| a | 1 |\n", "name, cpu and memory\nare in the manual\n",
		"type,price\na,1\n", "name,cpu_s\na,1\n", "resources:\n  cpu: 1\n  memory: 1Gi\n", "PK\x03\x04 not a workbook",
	} {
		if table.New(columns("")).Claims([]byte(text)) {
			t.Errorf("%q was claimed", text)
		}
	}
}

func TestGPUTrace(t *testing.T) {
	text, err := os.ReadFile(testenv.Corpus(t, "samples/20-gpu-pod-trace.csv"))
	if err != nil {
		t.Fatal(err)
	}
	for where, want := range map[string]string{
		"":                  "8152 pods, 85436012m, 303546211Mi, 7433 GPUs, 6086.8 shared",
		"pod_phase=Running": "5193 pods, 62505268m, 223645152Mi, 4186 GPUs, 3373.3 shared",
	} {
		set := mustRead(t, workload.ReadOptions{Where: where}, string(text))
		sum := set.Sum()
		shared := sum[resource.GPU] * 1000
		for _, item := range set.Items {
			if item.GPUs.ShareMilli > 0 {
				shared -= 1000 - item.GPUs.ShareMilli
			}
		}
		got := fmt.Sprintf("%d pods, %dm, %dMi, %d GPUs, %.1f shared", sum[resource.Pods], sum[resource.CPU], sum[resource.Memory]>>20, sum[resource.GPU], float64(shared)/1000)
		if got != want || set.Timed() {
			t.Errorf("where %q: %s", where, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("name,count,cpu,memory,gpu\nweb,4,500m,1.5Gi,0.5\n,4,2,6Gi,2", "")
	f.Add("app;min;max;total cpu;mem_gb;start;end\n;;;m;GB\na;1;2;1.000,5;2;13/1/2025;\nb;1;;3;4;;1.2.2025", "app=team")
	f.Add("a  1  2\nb  3  4", "name,gpu_milli,cpu_units")
	f.Fuzz(func(t *testing.T, text, list string) {
		table.New(columns(list)).Claims([]byte(text))
		set, err := read(t, columns(list), text)
		if err != nil {
			return
		}
		if err := set.Check(); err != nil && !strings.Contains(err.Error(), "limit") {
			t.Error(err)
		}
	})
}

func BenchmarkRead25000Rows(b *testing.B) {
	var text strings.Builder
	text.WriteString("name,cpu,memory,gpu,start,end\n")
	for i := range 25_000 {
		fmt.Fprintf(&text, "pod-%d,%dm,%dMi,%d,%d,%d\n", i, 250*(1+i%40), 512*(1+i%90), i%2, i*60, i*60+3600)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := read(b, columns(""), text.String()); err != nil {
			b.Fatal(err)
		}
	}
}
