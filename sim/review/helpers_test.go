package review_test

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/sim/workload/reader"
	"github.com/headroom/headroom/snapshots"
)

// The hand calculations rest on AWS's us-east-1 prices for an hour: m5.xlarge $0.192, m5.4xlarge $0.768,
// c5.xlarge $0.17, g5.xlarge $1.006, g5.2xlarge $1.212. The made-up account of 2026-07-06 uses 1,280 of
// 1,920 standard vCPUs; a month earlier it used 1,152 of 1,280.

// files is a folder in memory.
type files map[string]string

// on runs scenarios on a snapshot or, if that is empty, on their own.
func (f files) on(snapshot string) *review.Folder {
	return &review.Folder{
		Read: func(name string) ([]byte, error) {
			if text, found := f[name]; found {
				return []byte(text), nil
			}
			return nil, fs.ErrNotExist
		},
		Snapshot: func(ctx context.Context, _ string, ref review.SnapshotRef) (*catalog.Snapshot, string, error) {
			opened, err := snapshots.Open(ctx, cmp.Or(snapshot, ref.Name))
			return opened, strings.TrimPrefix(cmp.Or(snapshot, ref.Name), snapshots.BundledName), err
		},
		Files: func(string) reader.Opener {
			return func(ctx context.Context, r *reader.Reader, name string) error {
				return r.Add(ctx, name, strings.NewReader(f[name]))
			}
		},
	}
}

// must fails the test, by a panic, on an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func scenario(simulation string, options ...string) string {
	return "version: 1\nsimulation: " + simulation + "\nsnapshot: {name: example}\noptions:\n  " + strings.Join(options, "\n  ") + "\n"
}

// launching is a scenario of plain instances, each with one address.
func launching(instances string, options ...string) string {
	return scenario("preflight", append(options, "launch: "+instances, "platform: slurm")...)
}

func run(t *testing.T, text string) *review.Outcome {
	return must(files{"s.yaml": text}.on("").Run(t.Context(), "s.yaml"))
}

func build(t *testing.T, folder *review.Folder, outline string) (*review.Review, *review.Totals) {
	r := must(folder.Build(t.Context(), must(review.ParseOutline("r.yaml", []byte("version: 1\n"+outline)))))
	return r, r.Summary.Result.(*review.Totals)
}

func written(write func(io.Writer, report.Output) error, format string) string {
	var text strings.Builder
	return must(&text, write(&text, report.Output{Format: format})).String()
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantUSD(t *testing.T, what string, got *resource.Money, want float64) {
	t.Helper()
	if got == nil || math.Abs(got.USD()-want) > 0.005 {
		t.Errorf("%s is %v, want $%.2f", what, got, want)
	}
}
