package manifest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"
)

// batchBytes is how much of a long list is parsed at once. The parser takes some 30 times as much
// memory. Aliases work only within a batch, which no list written by a person outgrows.
const batchBytes = 512 << 10

// yamlReader cuts a file into documents, and a long list into batches of items, for the parser.
type yamlReader struct {
	*objects
	converter
	text      []byte // the lines that await parsing
	firstLine int32  // of text
	margin    int    // the indentation of the document's first content; -1 before it
	inItems   bool   // within a top-level "items:"
	dash      int    // the indentation of those items; -1 before the first
	batched   int    // bytes of the batches that have left items held
}

func readYAML(o *objects, content io.Reader) error {
	r := &yamlReader{objects: o, firstLine: 1, margin: -1}
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, MaxObjectBytes)
	number := int32(1)
	for ; lines.Scan(); number++ {
		if err := r.take(lines.Bytes(), number); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return r.fault(number, errTooLarge)
	} else if lines.Err() != nil {
		return r.fault(number, lines.Err())
	}
	return r.parse(r.endDocument)
}

func (r *yamlReader) take(line []byte, number int32) error {
	content := bytes.TrimLeft(line, " ")
	indent := len(line) - len(content)
	var err error
	switch {
	case len(bytes.TrimSpace(content)) == 0 || content[0] == '#':
	case content[0] == '%' && r.margin < 0:
		line = nil
	case (indent <= r.margin || r.margin < 0) && isBoundary(content):
		err = r.parse(r.endDocument)
		r.firstLine, r.margin, r.inItems, r.batched = number, -1, false, 0
		if line = bytes.TrimSpace(content[3:]); content[0] == '`' {
			line = nil
		}
	default:
		err = r.takeContent(content, indent, number)
	}
	r.text = append(append(r.text, line...), '\n')
	if err == nil && len(r.text)+r.batched > MaxObjectBytes {
		return r.fault(r.firstLine, errTooLarge)
	}
	return err
}

// isBoundary knows YAML's marks between documents, and the Markdown fence that is pasted with them.
func isBoundary(content []byte) bool {
	return startsWith(content, "---") || startsWith(content, "...") || bytes.HasPrefix(content, []byte("```"))
}

func startsWith(content []byte, word string) bool {
	rest, found := bytes.CutPrefix(content, []byte(word))
	return found && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '\t')
}

func (r *yamlReader) takeContent(content []byte, indent int, number int32) error {
	if r.margin < 0 {
		r.margin = indent
	}
	if !r.inItems || !startsWith(content, "-") {
		if indent == 0 {
			r.inItems, r.dash = startsWith(content, "items:"), -1
		}
		return nil
	}
	if r.dash < 0 {
		r.dash = indent
	}
	if indent != r.dash || len(r.text) < batchBytes {
		return nil
	}
	size := len(r.text)
	err := r.parse(r.endBatch)
	if len(r.held) > 0 {
		r.batched += size
	}
	r.text, r.firstLine = append(r.text, "items:\n"...), number-1
	return err
}

func (r *yamlReader) endBatch(batch Value) error {
	r.header.Children = append(r.header.Children, slices.DeleteFunc(slices.Clone(batch.Children), func(v Value) bool { return v.Key == "items" })...)
	for _, item := range batch.Get("items").Children {
		if err := r.item(item); err != nil {
			return err
		}
	}
	return nil
}

func (r *yamlReader) endDocument(document Value) error {
	document.Children = append(r.header.Children, document.Children...)
	return r.end(document)
}

// parse empties r.text into use.
func (r *yamlReader) parse(use func(Value) error) error {
	text := r.text
	r.text, r.above = r.text[:0], r.firstLine-1
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); len(text) > 0; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			line, cause := explain(text, err)
			return r.fault(r.above+int32(line), cause)
		}
		document := r.convert(root.Content[0], 0, false)
		if r.err != nil {
			return r.fault(r.errLine, r.err)
		}
		if err := use(document); err != nil {
			return err
		}
	}
	return r.ctx.Err()
}
