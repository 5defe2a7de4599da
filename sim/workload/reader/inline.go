package reader

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/base64"
	"io"
	"strings"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// inlinePrefix starts a file name that is the file itself, so that a URL can hold a small workload.
const inlinePrefix = "inline:"

// Inline returns a name that stands for the content, wherever a file may be named.
func Inline(content []byte) string {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression) // the level is valid
	_, _ = w.Write(content)                                    // a buffer takes everything
	_ = w.Close()
	return inlinePrefix + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// maxInlineSize bounds what a name unpacks to. A page puts far less into one.
const maxInlineSize = 4 * resource.MiB

func (r *Reader) addInline(ctx context.Context, packed string) error {
	const name = "the workload in the link"
	unpacked := flate.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	content, err := io.ReadAll(io.LimitReader(unpacked, maxInlineSize+1))
	switch {
	case err != nil:
		return workload.Faultf(name, 0, "is damaged, or the link was cut short: %w", err)
	case int64(len(content)) > maxInlineSize:
		return workload.Faultf(name, 0, "unpacks to more than the limit of %s; give it as a file", resource.SizeText(maxInlineSize))
	}
	return r.Add(ctx, name, bytes.NewReader(content))
}
