package reader_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/reader"
)

func load(t *testing.T, name string) (*workload.Set, error) {
	t.Helper()
	files := reader.Files{Names: []string{name}}
	err := files.Load(t.Context(), nil)
	return files.Set(), err
}

func inline(text string) string { return reader.Inline([]byte(text)) }

// samples has a file of each format.
func samples(tb testing.TB) []string {
	texts := []string{
		"instance type,count,zone\nm5.large,3,us-east-1a\n",
		"# a note\nHeadNode: {InstanceType: m5.large}\nScheduling:\n  SlurmQueues:\n  - {Name: q, ComputeResources: [{Name: c, InstanceType: c5.large, MaxCount: 4}]}\n",
		"aws sagemaker create-cluster --cluster-name a \\\n" + `--instance-groups '[{"InstanceGroupName":"g","InstanceType":"ml.m5.large","InstanceCount":1}]'`,
		`{"ok":true,"launch":{"instances":"m5.large=2"}}`,
		"JobID|AllocCPUS|ReqMem\n1|2|4G\n",
		"# a note\nfamily: web\ncontainerDefinitions:\n- {cpu: 256, memory: 512}\n",
	}
	_, names := examples.Files("")
	for _, name := range names {
		folder, _ := examples.Files(name)
		files, _ := fs.Glob(folder, "*")
		for _, file := range files {
			content, err := fs.ReadFile(folder, file)
			if err != nil {
				tb.Fatal(err)
			}
			texts = append(texts, string(content))
		}
	}
	return texts
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const table, head = "name,cpu,memory\nweb,1,1Gi\n", "HeadNode: {InstanceType: m5.large}\n"
	link := inline(table)
	for _, c := range []struct{ name, file, want string }{
		{"long link", inline(table + strings.Repeat("\n", 4<<20) + "api,1,1Gi\n"), "limit of 4 MiB"},
		{"link cut short", link[:len(link)-12], "cut short"},
		{"empty items", inline(`{"headroom_workload":1,"items":[` + strings.Repeat("{},", workload.MaxItems) + "{}]}"), "the link: has more than the limit of 200,000"},
		{"aliases in a cluster", inline(head + "a: &a {InstanceType: c5.large}\n" +
			"b: &b {Name: b, Instances: [" + strings.Repeat("*a,", 100) + "]}\n" +
			"c: &c {Name: c, ComputeResources: [" + strings.Repeat("*b,", 100) + "]}\n" +
			"Scheduling: {SlurmQueues: [" + strings.Repeat("*c,", 100) + "]}\n"), "limit of 200,000 values"},
		{"alias of itself", inline(head + "Scheduling: &a {<<: *a}\n"), "100 levels"},
		{"keys in a cluster", inline(head + strings.Repeat("key: 1\n", 200)), "limit of 200 keys"},
	} {
		if _, err := load(t, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want %q, got %v", c.name, c.want, err)
		}
	}
}

func TestATableThatIsNotUTF8IsRefusedAtItsLine(t *testing.T) {
	for kind, text := range map[string]string{
		"workload":    "name,cpu,memory\r\nweb,1,1Gi\r\ncaf\xe9,1,1Gi\r\n",
		"heading":     "title\r\rName;Kerne;Gr\xf6\xdfe\rweb;1;1Gi\r",
		"nodes":       "instance type,count,note\nm5.large,1,\nc5.large,1,caf\xe9\n",
		"commitments": "kind,usd_per_hour,discount,note\ncompute-savings-plan,1,20%,\ncompute-savings-plan,1,20%,caf\xe9\n",
		"sacct":       "JobID|AllocCPUS|Account\n1|2|a\n2|2|caf\xe9\n",
	} {
		if _, err := load(t, inline(text)); !errors.Is(err, sheet.ErrNotUTF8) || !strings.Contains(err.Error(), "link:3: ") {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestAccentsAreKept(t *testing.T) {
	// With one of the two paddings, a letter lies across the end of the head that tells formats apart.
	for _, padding := range []string{"", "x"} {
		name := padding + strings.Repeat("é", 10_000)
		r := reader.New(workload.ReadOptions{})
		if err := r.AddFound(t.Context(), "file", strings.NewReader("cpu,memory,name\n1,1Gi,"+name+"\n")); err != nil {
			t.Fatal(err)
		}
		if set, err := r.Finish(); err != nil || len(set.Items) != 1 || set.Items[0].Name != name {
			t.Errorf("the name was not kept: %v", err)
		}
	}
}

func TestAJobsNameMayHoldAnyBytes(t *testing.T) {
	if set, err := load(t, inline("JobID|JobName|AllocCPUS\n1|caf\xc3|2\n")); err != nil || len(set.Items) != 1 {
		t.Errorf("got %+v, %v", set, err)
	}
}

func TestLineEndsDoNotChangeWhatIsRead(t *testing.T) {
	for _, text := range append(samples(t), "# a note\n[cluster a]\nmaster_instance_type = m5.large\nmax_queue_size = many\n") {
		want, wantErr := load(t, inline(text))
		for _, end := range []string{"\r\n", "\r"} {
			got, err := load(t, inline(strings.ReplaceAll(text, "\n", end)))
			if diff := cmp.Diff(want, got); diff != "" || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Errorf("%.40q with %q: %v\n%s", text, end, err, diff)
			}
		}
	}
}

// FuzzAdd reaches every format, and requires that what is read can be saved and read again.
func FuzzAdd(f *testing.F) {
	for _, text := range samples(f) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		read := func(content []byte) (*workload.Set, error) {
			r := reader.New(workload.ReadOptions{})
			if err := r.Add(t.Context(), "file", bytes.NewReader(content)); err != nil {
				return nil, err
			}
			return r.Finish()
		}
		set, err := read(content)
		if err != nil {
			return
		}
		saved, err := reader.Save(set)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := read(saved); err != nil || len(again.Items) != len(set.Items) {
			t.Errorf("%s is not read back: %v", saved, err)
		}
	})
}

func TestSacctOutputThatWasEdited(t *testing.T) {
	if set, err := load(t, inline("JobID|AllocCPUS\n1|2\nTotal|2\n")); err != nil || set.Sum()[resource.CPU] != 2000 {
		t.Errorf("with a total: %+v, %v", set, err)
	}
	if _, err := load(t, inline("JobID|AllocCPUS\n1.0|2.0\n")); !strings.Contains(fmt.Sprint(err), `link:2: every JobID is that of a step, as "1.0" is`) {
		t.Errorf("with ids as decimals: %v", err)
	}
}
