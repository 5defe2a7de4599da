package manifest

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	k8sresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/headroom/headroom/sim/workload"
)

// Types of field that Decode treats specially. A field of type Value takes the value as it is.
type (
	// Line is set to the line of the struct that holds it.
	Line int32
	// Unread accepts a field, and still looks in it for sizes and counts gone astray.
	Unread struct{}
	// Opaque accepts a field, whatever it holds.
	Opaque struct{}
)

// Decode fills a struct from the object, by json tags or else by the fields' names with a small first
// letter. Whole numbers may not be negative. It returns the faults joined, in order of line.
func (o Object) Decode(into any) error {
	d := decoder{file: o.File}
	d.decode(&o.Value, "", reflect.ValueOf(into).Elem())
	return d.faults.Err()
}

// CheckSingle refuses documents that were joined with no "---" between them.
func (o Object) CheckSingle() error {
	return o.Decode(&struct {
		APIVersion  Opaque `json:"apiVersion"`
		Kind, Items Opaque
		anyOther
	}{})
}

// anyOther, embedded in a struct, accepts all the fields that the struct does not name.
type anyOther struct{}

// Faultf returns a fault at a line of the object's file.
func (o Object) Faultf(line Line, format string, args ...any) error {
	return workload.Faultf(o.File, int(line), format, args...)
}

type decoder struct {
	file   string
	faults workload.Faults
}

func (d *decoder) faultf(v *Value, format string, args ...any) {
	d.faults.Add(workload.Faultf(d.file, int(v.Line), format, args...))
}

// decode reads v, which messages call by name.
func (d *decoder) decode(v *Value, name string, into reflect.Value) {
	if v.Shape == Null {
		return
	}
	if into.Type() != reflect.TypeFor[Opaque]() && strings.Contains(v.Text, "{{") {
		d.faultf(v, "%w", errTemplate)
		return
	}
	switch target := into.Addr().Interface().(type) {
	case *Opaque:
	case *Unread:
		d.lookWithin(v, name)
	case *Value:
		*target = *v
	case *k8sresource.Quantity:
		*target = d.quantity(v, name)
	case *corev1.ResourceList:
		*target = d.resourceList(v, name)
	case *map[string]string:
		*target = d.stringMap(v, name)
	default:
		d.decodeKind(v, name, into)
	}
}

func (d *decoder) decodeKind(v *Value, name string, into reflect.Value) {
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(v, name, into.Elem())
	case reflect.Struct:
		if d.expect(v, name, Mapping) {
			d.fields(v, name, into)
		}
	case reflect.Slice:
		if d.expect(v, name, List) {
			d.elements(v, name, into)
		}
	case reflect.String:
		if d.expect(v, name, String) {
			into.SetString(v.Text)
		}
	case reflect.Bool:
		into.SetBool(d.boolean(v, name))
	default:
		into.SetInt(d.whole(v, name))
	}
}

func (d *decoder) expect(v *Value, name string, shape Shape) bool {
	if v.Shape == shape || shape == String && v.Shape == Literal {
		return true
	}
	wanted := map[Shape]string{String: "a single value", List: `a list, with "-" before each entry`, Mapping: `"name: value" pairs`}
	d.faultf(v, "%s must hold %s", quoted(name), wanted[shape])
	return false
}

func quoted(name string) string {
	if name == "" {
		return "the document"
	}
	return strconv.Quote(name)
}

func (d *decoder) elements(v *Value, name string, into reflect.Value) {
	into.Set(reflect.MakeSlice(into.Type(), len(v.Children), len(v.Children)))
	kept := 0
	for i := range v.Children {
		if v.Children[i].Shape != Null {
			d.decode(&v.Children[i], name, into.Index(kept))
			kept++
		}
	}
	into.SetLen(kept)
}

func (d *decoder) fields(v *Value, name string, into reflect.Value) {
	layout := layoutOf(into.Type())
	if layout.line != nil {
		into.FieldByIndex(layout.line).SetInt(int64(v.Line))
	}
	var firstAt [maxFields]int32
	for i := range v.Children {
		member := &v.Children[i]
		at := slices.Index(layout.names, member.Key)
		if at < 0 {
			d.unknown(member, name, layout)
			continue
		}
		if firstAt[at] > 0 {
			d.repeated(member, name, firstAt[at])
		}
		firstAt[at] = member.Line
		d.decode(member, member.Key, into.FieldByIndex(layout.indexes[at]))
	}
}

func (d *decoder) repeated(member *Value, parent string, first int32) {
	advice := "check the indentation"
	if parent == "" {
		advice += `, or put "---" between documents`
	}
	d.faultf(member, "duplicate key %q, first on line %d; %s", member.Key, first, advice)
}

// stringMap lets the last of a repeated key win, as kubectl does: charts often repeat a label.
func (d *decoder) stringMap(v *Value, name string) map[string]string {
	if !d.expect(v, name, Mapping) {
		return nil
	}
	pairs := make(map[string]string, len(v.Children))
	for i := range v.Children {
		member := &v.Children[i]
		switch {
		case astray(member):
			d.misplaced(member, name)
		case strings.Contains(member.Text, "{{"):
			d.faultf(member, "%w", errTemplate)
		case member.Shape == Null || d.expect(member, member.Key, String):
			pairs[member.Key] = member.Text
		}
	}
	return pairs
}

// boolean takes the spellings of YAML 1.1, which kubectl reads.
func (d *decoder) boolean(v *Value, name string) bool {
	switch strings.ToLower(v.Text) {
	case "true", "yes", "on", "y":
		return true
	case "false", "no", "off", "n":
	default:
		d.faultf(v, "%s: %q is not true or false%s", name, v.Text, VariableHint(v.Text))
	}
	return false
}

func (d *decoder) whole(v *Value, name string) int64 {
	if !d.expect(v, name, String) {
		return 0
	}
	n, err := Whole(v.Text)
	if err != nil {
		d.faultf(v, "%s: %w", name, err)
	}
	return n
}

// Whole reads a count, which in Kubernetes has 32 bits.
func Whole(text string) (int64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || n != math.Trunc(n) || n < 0 || n > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not a whole number from 0 to %d%s", text, math.MaxInt32, VariableHint(text))
	}
	return int64(n), nil
}

// VariableHint is the tail of a message about text that holds a shell variable, and otherwise empty.
func VariableHint(text string) string {
	if strings.Contains(text, "$") {
		return "; fill in the variable first, as with envsubst"
	}
	return ""
}

// maxFields is above the number of fields of any struct that is decoded.
const maxFields = 32

// layout lists the fields of a struct, with those of the structs that it embeds.
type layout struct {
	names   []string
	indexes [][]int
	line    []int
	open    bool
}

var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	if known, found := layouts.Load(t); found {
		return known.(*layout)
	}
	l := &layout{}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Type == reflect.TypeFor[Line]():
			l.line = field.Index
		case field.Type == reflect.TypeFor[anyOther]():
			l.open = true
		case field.IsExported() && !field.Anonymous:
			if name == "" {
				name = strings.ToLower(field.Name[:1]) + field.Name[1:]
			}
			l.names, l.indexes = append(l.names, name), append(l.indexes, field.Index)
		}
	}
	layouts.Store(t, l)
	return l
}
