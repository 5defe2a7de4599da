// Package yamldoc keeps Go values as YAML that people read and edit. It goes by their JSON tags, so that a
// type has one stored form. It refuses an unknown key with its line, and keeps comments when it rewrites a file.
package yamldoc

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/headroom/headroom/internal/suggest"
)

// Document is a parsed file.
type Document struct {
	name string
	root *yaml.Node
}

// Parse reads a mapping. The name is for errors.
func Parse(name string, text []byte) (*Document, error) {
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		line, cause := Explain(text, err)
		return nil, fmt.Errorf("%s:%d: %w", name, line, cause)
	}
	if len(file.Content) == 0 || file.Content[0].Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s: is empty, or has no keys", name)
	}
	return &Document{name, file.Content[0]}, nil
}

// child returns a key and its value or, of a list, an entry twice.
func child(n *yaml.Node, key string) (at, value *yaml.Node) {
	if i, err := strconv.Atoi(key); n.Kind == yaml.SequenceNode && err == nil && i < len(n.Content) {
		return n.Content[i], n.Content[i]
	}
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return n.Content[i], n.Content[i+1]
		}
	}
	return nil, nil
}

// Value returns the text under a key of the top level, and whether the key is there.
func (d *Document) Value(key string) (string, bool) {
	if _, value := child(d.root, key); value != nil {
		return value.Value, true
	}
	return "", false
}

// Errorf returns an error at the line of a path of keys and list positions, as far as the file has it.
func (d *Document) Errorf(path []string, format string, args ...any) error {
	at, n := d.root, d.root
	for _, key := range path {
		if key, value := child(n, key); value != nil {
			at, n = key, value
		}
	}
	return d.fault(at, format, args...)
}

func (d *Document) fault(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.name, n.Line, fmt.Errorf(format, args...))
}

// Decode fills the struct that into points to.
func (d *Document) Decode(into any) error {
	text, err := d.appendJSON(nil, d.root, reflect.TypeOf(into))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	return nil
}

var fieldTypes sync.Map // of fieldsOf, by type

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if known, found := fieldTypes.Load(t); found {
		return known.(map[string]reflect.Type)
	}
	fields := map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); f.IsExported() && !f.Anonymous && name != "-" {
			fields[cmp.Or(name, f.Name)] = f.Type
		}
	}
	fieldTypes.Store(t, fields)
	return fields
}

// appendJSON writes a node as the JSON for a type. A nil type takes whatever the node has.
func (d *Document) appendJSON(out []byte, n *yaml.Node, t reflect.Type) ([]byte, error) {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case n.Kind == yaml.AliasNode:
		return nil, d.fault(n, "aliases are not read; write the value out")
	case n.Tag == "!!null":
		return append(out, "null"...), nil
	case t != nil && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		own, err := d.appendJSON(nil, n, nil)
		if err == nil {
			if err = json.Unmarshal(own, reflect.New(t).Interface()); err != nil {
				err = d.fault(n, "%w", err)
			}
		}
		return append(out, own...), err
	case n.Kind == yaml.ScalarNode:
		return d.appendScalar(out, n, t)
	case t != nil && (n.Kind == yaml.SequenceNode) != (t.Kind() == reflect.Slice) || t != nil && !slices.Contains([]reflect.Kind{reflect.Slice, reflect.Struct, reflect.Map}, t.Kind()):
		return nil, d.fault(n, "this should be %s", expected(t))
	}
	brackets, step, seen := "{}", 2, map[string]bool{}
	if n.Kind == yaml.SequenceNode {
		brackets, step = "[]", 1
	}
	out = append(out, brackets[0])
	for i := 0; i < len(n.Content); i += step {
		var inner reflect.Type
		key := n.Content[i]
		if t != nil && t.Kind() != reflect.Struct {
			inner = t.Elem()
		} else if t != nil {
			if inner = fieldsOf(t)[key.Value]; inner == nil {
				return nil, d.fault(key, "unknown key %q%s", key.Value, suggest.HintOrAll(key.Value, slices.Sorted(maps.Keys(fieldsOf(t)))))
			}
		}
		if i > 0 {
			out = append(out, ',')
		}
		if step == 2 && seen[key.Value] {
			return nil, d.fault(key, "%q is given twice", key.Value)
		} else if step == 2 {
			out, seen[key.Value] = append(appendString(out, key.Value), ':'), true
		}
		var err error
		if out, err = d.appendJSON(out, n.Content[i+step-1], inner); err != nil {
			return nil, err
		}
	}
	return append(out, brackets[1]), nil
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // any string encodes
	return append(out, quoted...)
}

func expected(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "keys with values"
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text"
	default:
		return "a whole number"
	}
}

func (d *Document) appendScalar(out []byte, n *yaml.Node, t reflect.Type) ([]byte, error) {
	isText := t != nil && (t.Kind() == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()))
	literal := []byte(strings.ToLower(n.Value))
	if isText || t == nil && (n.Tag == "!!str" || !json.Valid(literal)) {
		literal = appendString(nil, n.Value)
	}
	if t != nil && t.Kind() != reflect.String {
		if err := json.Unmarshal(literal, reflect.New(t).Interface()); err != nil && isText {
			return nil, d.fault(n, "%w", err)
		} else if err != nil {
			return nil, d.fault(n, "%q should be %s", n.Value, expected(t))
		}
	}
	return append(out, literal...), nil
}
