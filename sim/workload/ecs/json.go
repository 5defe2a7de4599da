package ecs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// jsonTree reads JSON by its own rules: YAML's parser refuses escaped emoji, and documents that follow one another.
type jsonTree struct {
	decoder *json.Decoder
	text    []byte
	// line is that of the byte at offset.
	line, offset int
	budget       int
}

func jsonDocuments(text []byte) documents {
	t := &jsonTree{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	t.decoder.UseNumber()
	return func() (*yaml.Node, int, error) {
		t.budget = maxValues
		root, err := t.node(0)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, errTooLarge) {
			err = fmt.Errorf("the JSON is not valid: %w", err)
		}
		return root, t.line, err
	}
}

func (t *jsonTree) token(depth int) (json.Token, error) {
	token, err := t.decoder.Token()
	end := int(t.decoder.InputOffset())
	t.line, t.offset = t.line+bytes.Count(t.text[t.offset:end], []byte("\n")), end
	if depth > 0 && errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

func (t *jsonTree) node(depth int) (*yaml.Node, error) {
	if t.budget--; t.budget < 0 || depth > maxDepth {
		return nil, errTooLarge
	}
	token, err := t.token(depth)
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Line: t.line}
	switch token {
	case nil:
		n.Tag = nullTag
		return n, nil
	case json.Delim('{'):
		n.Kind = yaml.MappingNode
	case json.Delim('['):
		n.Kind = yaml.SequenceNode
	default:
		n.Value = fmt.Sprint(token)
		return n, nil
	}
	for t.decoder.More() {
		child, err := t.node(depth + 1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = t.token(depth + 1)
	return n, err
}
