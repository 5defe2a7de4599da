package workload

import (
	"bytes"
	"context"
	"io"
	"strings"
)

// Format reads one family of files. One value reads all the files of a workload, so that it can
// join them: an autoscaler to its Deployment, a service to its task definition.
type Format interface {
	// Claims reports whether a file that starts with head, up to HeadSize bytes of it, is of this format.
	// The lines of a text's head end in LF.
	Claims(head []byte) bool
	// Read takes in one file. Text arrives as UTF-8 with no byte-order mark. A fault in the file is
	// a *FileError, or several joined.
	Read(ctx context.Context, name string, content io.Reader) error
	// Finish adds what was read to the set, after the last file.
	Finish(set *Set) error
}

// HeadSize is how much of a file Format.Claims sees.
const HeadSize = 1 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithNewlines returns a text with each CRLF and lone CR as LF, which is the only end of a line to package regexp.
func WithNewlines(text []byte) []byte {
	if !bytes.ContainsRune(text, '\r') {
		return text
	}
	return []byte(lineEnds.Replace(string(text)))
}

// ReadOptions settle what a file leaves open.
type ReadOptions struct {
	Columns   []string `name:"columns" label:"Columns" placeholder:"NAME" help:"The fields of sacct output or a table that has no header, in order; or HEADING=MEANING to say what a column holds."`
	Where     string   `name:"where" label:"Only rows where" placeholder:"HEADING=VALUE" help:"Read only the rows of a table, or the jobs of sacct output, that have this value."`
	TeamLabel string   `name:"team-label" label:"Team label" placeholder:"LABEL" help:"The Kubernetes label that names the team. By default, the namespace is the team."`
	DecimalGB bool     `name:"decimal-gb" label:"GB is decimal" help:"In tables, read MB and GB as powers of 1000. By default they are MiB and GiB, as AWS uses them."`
}
