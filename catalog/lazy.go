package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/headroom/headroom/catalog/db"
	"github.com/headroom/headroom/resource"
)

// lazyRegion is read on first use. The result serves every caller, so no caller's context may cut it short.
type lazyRegion struct {
	row    db.Region
	once   sync.Once
	region *Region
	rows   int64
	err    error
}

// readers is how many regions are read side by side.
const readers = 2

func (s *Snapshot) readAll() error {
	names := s.RegionNames()
	var taken atomic.Int64
	var all, covered int64
	read := func(ctx context.Context, conn *sql.Conn) error {
		q, err := db.Prepare(ctx, conn)
		if err != nil {
			return err
		}
		defer func() { _ = q.Close() }()
		at := int(taken.Add(1)) - 1
		for ; at < len(names); at = int(taken.Add(1)) - 1 {
			s.regions[names[at]].fill(s.types, func() fetched { return fetch(ctx, q, names[at]) })
		}
		if at == len(names) {
			all, err = q.CountRegionalRows(ctx)
		}
		return err
	}
	var group errgroup.Group
	for range readers {
		group.Go(func() error { return visit(context.Background(), s.file, read) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, name := range names {
		if err := s.regions[name].err; err != nil {
			return err
		}
		covered += s.regions[name].rows
	}
	if all != covered {
		return fmt.Errorf("its checksums cover %s of its %s rows", resource.Count(covered), resource.Count(all))
	}
	return nil
}

// fetched is a region as its rows give it, before they are held to their checksum.
type fetched struct {
	region   *Region
	rows     int64
	checksum string
	// invalid is the fault of rows that could be read.
	unread, invalid error
}

func fetch(ctx context.Context, q *db.Queries, name string) (f fetched) {
	rows, err := selectRegion(ctx, q, name)
	if err != nil {
		return fetched{unread: err}
	}
	if f = (fetched{rows: rows.count(), checksum: rows.checksum(), invalid: rows.check()}); f.invalid == nil {
		f.region = rows.region()
	}
	return f
}

// fetchAlone is fetch on a connection of its own.
func fetchAlone(ctx context.Context, file []byte, name string) (f fetched) {
	f.unread = visit(ctx, file, func(ctx context.Context, conn *sql.Conn) error {
		f = fetch(ctx, db.New(conn), name)
		return f.unread
	})
	return f
}

// fill takes the region from the first caller that has it.
func (lazy *lazyRegion) fill(types []*InstanceType, get func() fetched) {
	lazy.once.Do(func() {
		switch f := get(); {
		case f.unread == nil && f.checksum != lazy.row.Checksum:
			lazy.err = fmt.Errorf("the rows of %s do not match their checksum", lazy.row.Name)
		case f.unread != nil || f.invalid != nil:
			lazy.err = cmp.Or(f.unread, f.invalid)
		default:
			f.region.Types = types
			lazy.region, lazy.rows = f.region, f.rows
		}
	})
}
