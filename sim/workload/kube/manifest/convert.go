package manifest

import (
	"errors"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/headroom/headroom/internal/yamldoc"
	"github.com/headroom/headroom/resource"
)

var errTooAliased = errors.New("aliases expand to more than the limit of " + resource.Plural(MaxAliased, "value"))

// converter turns the YAML parser's nodes into Values, expanding aliases and merge keys.
type converter struct {
	above   int32 // lines of the file above the parsed text
	aliased int
	err     error // the first fault
	errLine int32
}

func (c *converter) fail(n *yaml.Node, err error) {
	if c.err == nil {
		c.err, c.errLine = err, c.above+int32(n.Line)
	}
}

func (c *converter) convert(n *yaml.Node, depth int, inAlias bool) Value {
	v := Value{Line: c.above + int32(n.Line)}
	if inAlias {
		c.aliased++
	}
	switch {
	case c.err != nil:
	case c.aliased > MaxAliased:
		c.fail(n, errTooAliased)
	case depth > MaxDepth:
		c.fail(n, errTooDeep)
	case n.Kind == yaml.AliasNode:
		return c.convert(n.Alias, depth+1, true)
	case n.Kind == yaml.MappingNode:
		v.Shape, v.Children = Mapping, c.members(n, depth+1, inAlias)
	case n.Kind == yaml.SequenceNode:
		v.Shape, v.Children = List, make([]Value, len(n.Content))
		for i, element := range n.Content {
			v.Children[i] = c.convert(element, depth+1, inAlias)
		}
	default:
		v.Shape, v.Text = scalar(n)
	}
	return v
}

func scalar(n *yaml.Node) (Shape, string) {
	switch n.ShortTag() {
	case "!!null":
		return Null, ""
	case "!!int":
		if whole, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
			return Literal, strconv.FormatInt(whole, 10)
		}
		return Literal, n.Value
	case "!!float", "!!bool":
		return Literal, n.Value
	default:
		return String, n.Value
	}
}

func (c *converter) members(n *yaml.Node, depth int, inAlias bool) []Value {
	members := make([]Value, 0, len(n.Content)/2)
	var merged []Value
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind == yaml.MappingNode {
			// YAML reads {{ x }} as a mapping whose key is a mapping.
			c.fail(key, errTemplate)
		}
		if strings.HasPrefix(key.Value, "\u00a0") {
			c.fail(key, yamldoc.ErrNoBreakSpace)
		}
		if dropped(key.Value) {
			continue
		}
		member := c.convert(n.Content[i+1], depth, inAlias)
		member.Key, member.Line = key.Value, c.above+int32(key.Line)
		switch {
		case key.Tag != "!!merge":
			members = append(members, member)
		case member.Shape == List:
			merged = append(merged, member.Children...)
		default:
			merged = append(merged, member)
		}
	}
	return merge(members, merged)
}

// merge adds the members of the mappings whose keys are new; of those, the first wins.
func merge(members, mappings []Value) []Value {
	if len(mappings) == 0 {
		return members
	}
	taken := map[string]bool{}
	for _, member := range members {
		taken[member.Key] = true
	}
	for _, mapping := range mappings {
		for _, member := range mapping.Children {
			if !taken[member.Key] {
				members, taken[member.Key] = append(members, member), true
			}
		}
	}
	return members
}
