package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/headroom/headroom/catalog/db"
)

// idLength is the number of hex digits in a snapshot's ID.
const idLength = 12

// Encode gives the bytes of a snapshot file. The same regions, in any order, give the same bytes.
// The file holds every region's Types once; where two describe a type differently, the first by
// name wins. It is dated by the latest source. Values that Decode would refuse are an error.
func Encode(ctx context.Context, regions []*Region) ([]byte, error) {
	file, _, err := encode(ctx, nil, regions)
	return file, err
}

// encode starts from a copy of base, if that is not nil: see Snapshot.clear.
func encode(ctx context.Context, base *Snapshot, regions []*Region) (file []byte, id string, err error) {
	if len(regions) == 0 {
		return nil, "", errors.New("a snapshot needs at least one region")
	}
	shared, perRegion := toRows(regions)
	err = shared.check()
	for _, rows := range perRegion {
		err = cmp.Or(err, rows.check())
	}
	if err != nil {
		return nil, "", fmt.Errorf("building the snapshot: %w", err)
	}
	if base != nil {
		file = base.file
	}
	err = inMemory(ctx, file, func(conn *sql.Conn) error {
		if base != nil {
			if err := base.clear(ctx, conn, &shared, perRegion); err != nil {
				return err
			}
		}
		if err := insertAll(ctx, conn, shared, perRegion); err != nil {
			return err
		}
		// VACUUM builds the file anew, with full pages and no trace of deleted rows (sqlite.org/lang_vacuum.html).
		if _, err := conn.ExecContext(ctx, "VACUUM"); err != nil {
			return err
		}
		file, err = serialize(conn)
		return err
	})
	if err != nil {
		return nil, "", fmt.Errorf("building the snapshot: %w", err)
	}
	return file, shared.snapshot.ID, nil
}

func toRows(regions []*Region) (shared sharedRows, perRegion []*regionRows) {
	regions = slices.SortedFunc(slices.Values(regions), func(a, b *Region) int { return strings.Compare(a.Name, b.Name) })
	types := map[string]*InstanceType{}
	for _, r := range slices.Backward(regions) {
		for _, t := range r.Types {
			types[t.Name] = t
		}
	}
	for _, name := range sortedKeys(types) {
		shared.addType(types[name])
	}

	facts := newDigest()
	shared.hashFacts(facts)
	var takenAt time.Time
	for _, r := range regions {
		rows := newRegionRows(r)
		rows.hashFacts(facts)
		perRegion = append(perRegion, rows)
		shared.regions = append(shared.regions, db.Region{Name: r.Name, Checksum: rows.checksum()})
		for _, source := range r.Sources {
			shared.snapshot.MadeUp = shared.snapshot.MadeUp || source.Origin == MadeUp
			if source.ReadAt.After(takenAt) {
				takenAt = source.ReadAt
			}
		}
	}
	shared.snapshot.ID, shared.snapshot.TakenAt = facts.hex()[:idLength], timeText(takenAt)
	shared.snapshot.Checksum = shared.checksum()
	return shared, perRegion
}

func insertAll(ctx context.Context, conn *sql.Conn, shared sharedRows, perRegion []*regionRows) error {
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	q, err := db.Prepare(ctx, tx)
	if err != nil {
		return err
	}
	if err := shared.insert(ctx, q); err != nil {
		return err
	}
	for _, rows := range perRegion {
		if err := rows.insert(ctx, q); err != nil {
			return err
		}
	}
	return tx.Commit()
}
