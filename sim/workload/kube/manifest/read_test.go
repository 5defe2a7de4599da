package manifest_test

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

// list writes each object as "Kind name@line".
func list(text string) (objects []string, err error) {
	err = manifest.Read(context.Background(), "f", bufio.NewReader(strings.NewReader(text)), func(o manifest.Object) error {
		objects = append(objects, fmt.Sprintf("%s %s@%d", o.Kind, o.Get("name").Text, o.Line))
		return nil
	})
	return objects, err
}

func TestForms(t *testing.T) {
	for _, c := range []struct{ form, text, want string }{
		{"documents", "%YAML 1.2\n---\n# none\n--- # one\nkind: A\nname: a\n...\n--- {kind: B, name: b}\n", "A a@5, B b@8"},
		{"indented paste", "  kind: A\n  name: a\n  ---\n  kind: B\n  name: b", "A a@1, B b@4"},
		{"CRLF", "kind: A\r\nname: a\r\n---\r\nkind: B\r\nname: b\r\n", "A a@1, B b@4"},
		{"fenced", "```yaml\nkind: A\nname: a\n```\n", "A a@2"},
		{"merge keys", "x: &x {kind: A, name: old}\n<<: *x\nname: a", "A a@1"},
		{"YAML list, kind last", "items:\n- name: a\n- {kind: B, name: b}\nkind: AList", "A a@2, B b@3"},
		{"concatenated JSON", "{\"kind\": \"A\", \"name\": \"a\"}\n\n{\"kind\": \"B\", \"name\": \"b\"}", "A a@1, B b@3"},
		{"JSON array", "[\n{\"kind\": \"A\", \"name\": \"a\"}]", "A a@2"},
		{"JSON list, kind first", "{\"kind\": \"AList\", \"items\": [\n{\"name\": \"a\"}]}", "A a@2"},
		{"JSON list, kind last", "{\"items\": [\n{\"name\": \"a\"},\n{\"name\": \"p\", \"spec\": {\"containers\": []}}], \"kind\": \"AList\"}", "Pod p@3, A a@2"},
		{"lists in a list", `{"kind": "List", "items": [{"kind": "AList", "items": [{"name": "a"}]}]}`, "A a@1"},
		{"empty lists", `{"kind": "List", "items": []} {"kind": "PodList", "items": null}`, ""},
		{"items of something else", `{"kind": "A", "name": "a", "items": [1]}`, "A a@1"},
	} {
		if got, err := list(c.text); err != nil || strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.form, got, err, c.want)
		}
	}
}

func TestLongListsKeepTheirLines(t *testing.T) {
	const items = 3000 // of 3 kB, which passes the limit on one object
	padding := strings.Repeat("x", 3000)
	var want []string
	var inYAML, inJSON strings.Builder
	for i := range items {
		want = append(want, fmt.Sprintf("A n%d@%d", i, 3+3*i))
		fmt.Fprintf(&inYAML, "- kind: A\n  name: n%d\n  padding: %s\n", i, padding)
		fmt.Fprintf(&inJSON, "{\"kind\": \"A\",\n\"name\": \"n%d\",\n\"padding\": %q},\n", i, padding)
	}
	for _, text := range []string{"apiVersion: v1\nitems:\n" + inYAML.String() + "kind: List\n", "{\n\"items\": [\n" + inJSON.String() + `null], "kind": "List"}`} {
		if got, err := list(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%.20q: got %d objects, %v", text, len(got), err)
		}
	}
}

func TestFaultsAndLimits(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	huge := strings.Repeat("x", manifest.MaxObjectBytes+1<<20)
	for _, c := range [][2]string{
		{"{\"a\": 1,\n\"b\": 2,\n}", "not valid JSON"},
		{"{\"items\": [\n{\"kind\": \"A\"},\n{\"ki", "f:3: the JSON stops short"},
		{"{\"a\":\n{{ .Values.a }}}", `f:2: "{{ }}" marks a template`},
		{"a: 1\n---\nb: 1\nc: d: e\n", "f:4: not valid YAML"},
		{"a: |\n  {{ $x }}\nb: c: d\n", "f:3: not valid YAML"},
		{"kind: List\nitems: []\nitems: []\n", `f:3: duplicate key "items"`},
		{"a:\n\u00a0\u00a0b: 1\n", "f:2: this line has a no-break space"},
		{"a: 1\nb:\u00a02\nc: 3\n", "f:2: this line has a no-break space"},
		{"a:\n\tb: 1\n", "f:2: not valid YAML: indent with spaces, not tabs"},
		{"a: 1\n---\nb: 1\n# caf\xe9\n", "f:4: this line is not UTF-8"},
		{laughs, "aliases expand to more than the limit"},
		{"a: &a [*a]", "nesting is deeper"},
		{`{"a": ` + strings.Repeat("[", 200), "f:1: nesting is deeper"},
		{"a: 1\nb: " + huge, "f:2: this object is larger than the limit of 8 MiB"},
		{`{"a": "` + huge + `"}`, "f:1: this object is larger"},
	} {
		if _, err := list(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.30q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a: &a {b: 1}\n<<: [*a]\n---\nitems:\n- kind: A\n", `{"items": [{"a": [1, null]}], "kind": "AList"} [{}]`, "a: {{ b }}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := list(text); err != nil && (!strings.HasPrefix(err.Error(), "f:") || strings.HasPrefix(err.Error(), "f: ")) {
			t.Errorf("no line in %v", err)
		}
	})
}
