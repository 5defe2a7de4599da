package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/workspace"
)

// receiveFiles takes a colleague's scenarios, reviews and snapshots into the workspace, each that is sound.
func (s *server) receiveFiles(r *http.Request) (string, error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return "", err
	}
	var refused []error
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return "/reviews", errors.Join(refused...)
		} else if err != nil {
			return "", err
		}
		// One byte more than the limit lets the reader say that the file is too large.
		content, err := io.ReadAll(io.LimitReader(part, max(catalog.MaxFileSize, review.MaxFile)+1))
		switch name := part.FileName(); {
		case err != nil:
		case workspace.IsSnapshot(name):
			_, err = s.Library.Add(r.Context(), name, content)
		default:
			err = s.keepDocument(name, content)
		}
		refused = append(refused, err)
	}
}

func (s *server) keepDocument(name string, content []byte) (err error) {
	switch {
	case !workspace.IsDocument(content):
		err = fmt.Errorf("%s is no scenario or review; drop a workload on the page of a question", name)
	case review.IsOutline(content):
		_, err = review.ParseOutline(name, content)
	default:
		_, err = review.ParseSaved(name, content)
	}
	if err != nil {
		return err
	}
	return s.Workspace.Add(name, content)
}
