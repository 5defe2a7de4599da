package catalog

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/headroom/headroom/catalog/db"
	"github.com/headroom/headroom/resource"
)

// MaxFileSize bounds a snapshot file, which is held in memory.
const MaxFileSize = 256 * resource.MiB

// readTimeout bounds each visit to a file. Reading every region of a sound one takes a second or two.
const readTimeout = time.Minute

// Snapshot is an opened snapshot file. It never changes, is safe for concurrent use and needs no closing.
type Snapshot struct {
	ID      string // hash of the facts alone, not of when or how they were read
	Name    string // for people: "bundled", or the file's base name
	TakenAt time.Time
	MadeUp  bool // some source has the origin MadeUp

	file    []byte
	types   []*InstanceType
	regions map[string]*lazyRegion
	verify  func() error
}

// Open reads a snapshot file into memory. Later changes to the file do not reach the result.
func Open(ctx context.Context, path string) (*Snapshot, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the snapshot: %w", err)
	}
	defer func() { _ = f.Close() }()
	var file bytes.Buffer
	if info, err := f.Stat(); err == nil {
		if info.Size() > MaxFileSize {
			return nil, fmt.Errorf("%s %w", filepath.Base(path), errTooLarge)
		}
		file.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := file.ReadFrom(io.LimitReader(f, MaxFileSize+1)); err != nil {
		return nil, fmt.Errorf("reading the snapshot: %w", err)
	}
	return Decode(ctx, filepath.Base(path), file.Bytes())
}

// Decode opens the bytes of a snapshot file, which the caller must not change afterwards. It checks
// the format, the schema and the rows that all regions share; Region and Verify check the rest.
func Decode(ctx context.Context, name string, file []byte) (*Snapshot, error) {
	if err := checkHeader(file); err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	// Most questions are of the default region, which is therefore read beside the shared rows.
	var usual fetched
	var wait sync.WaitGroup
	rows, err := readShared(ctx, file, func() { wait.Go(func() { usual = fetchAlone(ctx, file, DefaultRegion) }) })
	wait.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, damaged(name, err)
	}
	s := &Snapshot{
		ID: rows.snapshot.ID, Name: name, TakenAt: timeOf(rows.snapshot.TakenAt), MadeUp: rows.snapshot.MadeUp,
		file: file, types: rows.instanceTypes(), regions: map[string]*lazyRegion{},
	}
	for _, row := range rows.regions {
		s.regions[row.Name] = &lazyRegion{row: row}
	}
	if lazy, has := s.regions[DefaultRegion]; has {
		lazy.fill(s.types, func() fetched { return usual })
	}
	s.verify = sync.OnceValue(s.readAll)
	return s, nil
}

// visit runs read on file, under a deadline.
func visit(ctx context.Context, file []byte, read func(context.Context, *sql.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	err := reading(ctx, file, func(conn *sql.Conn) error { return read(ctx, conn) })
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("reading it took over %s", readTimeout)
	}
	return err
}

// readShared calls safe once the file is known to be safe to query.
func readShared(ctx context.Context, file []byte, safe func()) (rows sharedRows, err error) {
	go formatSchema() //nolint:errcheck // checkSchema waits for the same result
	err = visit(ctx, file, func(ctx context.Context, conn *sql.Conn) (err error) {
		if err := checkSchema(ctx, conn); err != nil {
			return err
		}
		safe()
		rows, err = selectShared(ctx, db.New(conn))
		return err
	})
	if err != nil {
		return rows, err
	}
	if rows.checksum() != rows.snapshot.Checksum {
		return rows, errors.New("its instance types and regions do not match their checksum")
	}
	return rows, rows.check()
}

// File gives the bytes that the snapshot was opened from, which the caller must not change.
func (s *Snapshot) File() []byte { return s.file }

// RegionNames lists the snapshot's regions in alphabetical order.
func (s *Snapshot) RegionNames() []string { return sortedKeys(s.regions) }

// Region gives the region of exactly this name, reading and checking its rows on first use.
func (s *Snapshot) Region(name string) (*Region, error) {
	lazy, ok := s.regions[name]
	if !ok {
		return nil, fmt.Errorf("snapshot %s has no region %q", s.Name, name)
	}
	lazy.fill(s.types, func() fetched { return fetchAlone(context.Background(), s.file, name) })
	if lazy.err != nil {
		return nil, damaged(s.Name, lazy.err)
	}
	return lazy.region, nil
}

// Regions verifies the snapshot and gives its regions in alphabetical order.
func (s *Snapshot) Regions() ([]*Region, error) {
	if err := s.Verify(); err != nil {
		return nil, err
	}
	var regions []*Region
	for _, name := range s.RegionNames() {
		regions = append(regions, s.regions[name].region)
	}
	return regions, nil
}

// Verify checks every region, and that the file has no row outside them.
func (s *Snapshot) Verify() error {
	if err := s.verify(); err != nil {
		return damaged(s.Name, err)
	}
	return nil
}

// checkSchema must come before any query: a view or a generated column would run its author's SQL.
func checkSchema(ctx context.Context, conn *sql.Conn) error {
	got, err := schemaText(ctx, conn)
	if err != nil {
		return err
	}
	want, err := formatSchema()
	if err == nil && got != want {
		return fmt.Errorf("its tables are not those of snapshot format %d", formatVersion)
	}
	return err
}

var formatSchema = sync.OnceValues(func() (text string, err error) {
	err = inMemory(context.Background(), nil, func(empty *sql.Conn) error {
		text, err = schemaText(context.Background(), empty)
		return err
	})
	return text, err
})

// damaged keeps only the cause's text, on one line: SQLite's messages can quote any bytes of the file.
func damaged(name string, cause error) error {
	return fmt.Errorf("%s is damaged or was edited: %s", name, oneLine(cause.Error()))
}
