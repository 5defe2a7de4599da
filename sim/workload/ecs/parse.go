package ecs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/headroom/headroom/internal/yamldoc"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// Limits on one file. CloudFormation takes templates of up to 1 MB, and the CLI describes 100 instances at a time.
const (
	maxJSONBytes = 64 << 20
	maxYAMLBytes = 4 << 20
	maxValues    = 2_000_000 // in one JSON document, or in a YAML file with its aliases written out
	maxDepth     = 100
)

var (
	errTooLarge = fmt.Errorf("the document has more than the limit of %s values or %d levels, counting what aliases repeat", resource.Count(maxValues), maxDepth)
	// jsonStart includes a comment, which JSON forbids, so that the error names it.
	jsonStart = regexp.MustCompile(`^\s*[{\[/]`)
	// fence comes with text copied from Markdown.
	fence = regexp.MustCompile("(?m)^```.*")
)

// parse calls visit with each document of a file. JSON gives the same tree as YAML, so that both keep their lines.
func parse(ctx context.Context, file string, text []byte, visit func(*yaml.Node)) error {
	if text = workload.WithNewlines(text); bytes.HasPrefix(text, []byte("```")) {
		text = fence.ReplaceAll(text, nil)
	}
	limit, next := maxYAMLBytes, yamlDocuments(text)
	if jsonStart.Match(text) {
		limit, next = maxJSONBytes, jsonDocuments(text)
	}
	if len(text) > limit {
		return workload.Faultf(file, 0, "the file is over the limit of %s; split it", resource.SizeText(int64(limit)))
	}
	for ctx.Err() == nil {
		root, line, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return &workload.FileError{File: file, Line: line, Err: err}
		}
		visit(root)
	}
	return ctx.Err()
}

// documents returns the next document, or an error and its line. The error after the last is io.EOF.
type documents func() (root *yaml.Node, line int, err error)

func yamlDocuments(text []byte) documents {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	budget := maxValues
	return func() (*yaml.Node, int, error) {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return nil, 0, err
		} else if err != nil {
			line, cause := yamldoc.Explain(text, err)
			return nil, line, cause
		}
		if !within(&doc, &budget, maxDepth) {
			return nil, doc.Line, errTooLarge
		}
		return doc.Content[0], 0, nil
	}
}

// within spends the budget on a tree as its aliases expand it, which also catches an alias that contains itself.
func within(n *yaml.Node, budget *int, depth int) bool {
	if *budget--; *budget < 0 || depth < 0 {
		return false
	}
	for _, child := range n.Content {
		if !within(child, budget, depth-1) {
			return false
		}
	}
	return n.Alias == nil || within(n.Alias, budget, depth-1)
}
