package cluster

import (
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/internal/yamldoc"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// object is a mapping, with its line and the keys that T lacks.
type object[T any] struct {
	is     T
	line   int
	unread []string
}

// UnmarshalYAML refuses a key that looks like a slip for a missing one, whose default would then pass unseen.
func (o *object[T]) UnmarshalYAML(n *yaml.Node) error {
	var all map[string]yaml.Node
	if err := n.Decode(&all); err != nil {
		return err
	}
	if err := n.Decode(&o.is); err != nil {
		return err
	}
	var missing []string
	for field := range reflect.TypeFor[T]().Fields() {
		key := field.Tag.Get("yaml")
		if _, given := all[key]; !given {
			missing = append(missing, key)
		}
		delete(all, key)
	}
	o.line, o.unread = n.Line, slices.Sorted(maps.Keys(all))
	for _, key := range o.unread {
		if err := slip(key, missing, all[key].Line); err != nil {
			return err
		}
	}
	return nil
}

// whole is a number that may be in quotes, as ParallelCluster allows.
type whole int64

func (w *whole) UnmarshalYAML(n *yaml.Node) error {
	number, err := strconv.ParseInt(strings.TrimSuffix(n.Value, ".0"), 10, 64)
	if *w = whole(number); err != nil {
		return workload.Faultf("", n.Line, "%q is not a whole number", n.Value)
	}
	return nil
}

// lookalikes are real keys that are near to ones which are read.
var lookalikes = []string{"CurrentCount", "TargetCount", "InstanceTypeDetails", "SecurityGroupIds", "Id"}

func slip(key string, known []string, line int) error {
	same := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, key) })
	near := suggest.Closest(key, known)
	if same >= 0 {
		near = known[same : same+1]
	}
	if len(near) == 0 || slices.Contains(lookalikes, key) || same < 0 && max(len(key)-len(near[0]), len(near[0])-len(key)) > 1 {
		return nil
	}
	return workload.Faultf("", line, "unknown key %q; did you mean %s?", key, near[0])
}

var (
	// notYAML is a Markdown fence, or half of a character that JSON escapes in two, which only names have.
	notYAML  = regexp.MustCompile("(?m)^```.*|\\\\u[dD][89a-fA-F]..")
	yamlLine = regexp.MustCompile(`line (\d+): (.*)`)
	goType   = regexp.MustCompile(`^cannot unmarshal !!\w+ ?(.*) into (\S+).*`)
)

// Limits on a configuration. The YAML library's own guard against aliases starts afresh in each
// UnmarshalYAML, and it compares every key of a mapping with every other.
const (
	maxValues = 200_000
	maxKeys   = 200
	maxDepth  = 100
)

// checkSize counts the values under a node, with aliases written out.
func checkSize(n *yaml.Node, depth int, values *int) error {
	switch *values++; {
	case *values > maxValues || depth > maxDepth:
		return workload.Faultf("", n.Line, "the file has more than the limit of %s values or %d levels, counting what aliases repeat", resource.Count(maxValues), maxDepth)
	case n.Kind == yaml.MappingNode && len(n.Content) > 2*maxKeys:
		return workload.Faultf("", n.Line, "this mapping has more than the limit of %d keys", maxKeys)
	case n.Kind == yaml.AliasNode:
		return checkSize(n.Alias, depth+1, values)
	}
	for _, child := range n.Content {
		if err := checkSize(child, depth+1, values); err != nil {
			return err
		}
	}
	return nil
}

// decode reads YAML or JSON, and gives a fault its line.
func decode(text []byte, into any) error {
	var root yaml.Node
	text = notYAML.ReplaceAll(text, nil)
	if err := yaml.Unmarshal(text, &root); err != nil {
		line, cause := yamldoc.Explain(text, err)
		return &workload.FileError{Line: line, Err: cause}
	}
	err := checkSize(&root, 0, new(int))
	if err == nil {
		err = root.Decode(into)
	}
	if _, located := errors.AsType[*workload.FileError](err); err == nil || located {
		return err
	}
	parts := yamlLine.FindStringSubmatch(err.Error())
	if parts == nil {
		return err
	}
	line, _ := strconv.Atoi(parts[1]) // it is digits
	if wrong := goType.FindStringSubmatch(parts[2]); wrong != nil {
		wanted := map[string]string{"bool": "true or false", "string": "text", "float64": "a number"}[wrong[2]]
		if wanted == "" {
			return workload.Faultf("", line, "a list or a mapping is out of place here; check the indentation")
		}
		return workload.Faultf("", line, "the value %s should be %s", wrong[1], wanted)
	}
	return workload.Faultf("", line, "%s", parts[2])
}

func typeName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }
