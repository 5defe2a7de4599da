package catalog

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing/fstest"

	_ "modernc.org/sqlite" // the database/sql driver
	"modernc.org/sqlite/vfs"

	"github.com/headroom/headroom/queries"
)

const (
	applicationID = 0x4844524d // "HDRM"
	formatVersion = 1

	// guards are the settings that sqlite.org/security.html advises for files from others.
	guards = "_defensive=1&_dqs=0&_pragma=trusted_schema(0)&_pragma=cell_size_check(1)"
)

// serializer is the part of the driver's connection that moves a database to and from bytes.
type serializer interface {
	Serialize() ([]byte, error)
	Deserialize([]byte) error
}

func connect(ctx context.Context, dsn string, use func(*sql.Conn) error) error {
	pool, err := sql.Open("sqlite", dsn+"&"+guards)
	if err != nil {
		return err
	}
	defer func() { _ = pool.Close() }()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	return use(conn)
}

// reading runs use on the bytes of a file, in place: a copy of thirty regions would take longer than
// reading one. SQLite thus never touches a file on disk.
func reading(ctx context.Context, file []byte, use func(*sql.Conn) error) error {
	name, files, err := vfs.New(fstest.MapFS{"snapshot": {Data: file}})
	if err != nil {
		return err
	}
	defer func() { _ = files.Close() }()
	return connect(ctx, "file:snapshot?mode=ro&immutable=1&_pragma=cache_size(32)&vfs="+name, use)
}

// inMemory runs use on a database of its own that lasts for the call: a copy of file, or the empty
// tables of this format if file is nil.
func inMemory(ctx context.Context, file []byte, use func(*sql.Conn) error) error {
	return connect(ctx, "file:snapshot?mode=memory", func(conn *sql.Conn) (err error) {
		if file != nil {
			err = conn.Raw(func(driver any) error { return driver.(serializer).Deserialize(file) })
		} else {
			// Git may check the schema out with CRLF, which would then be stored in the file.
			_, err = conn.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;\n%s",
				applicationID, formatVersion, strings.ReplaceAll(queries.Schema, "\r\n", "\n")))
		}
		if err != nil {
			return err
		}
		return use(conn)
	})
}

func serialize(conn *sql.Conn) (file []byte, err error) {
	err = conn.Raw(func(driver any) error {
		file, err = driver.(serializer).Serialize()
		return err
	})
	return file, err
}

// schemaText gives the definition of every table, index, view and trigger. sqlc cannot query sqlite_schema.
func schemaText(ctx context.Context, conn *sql.Conn) (text string, err error) {
	err = conn.QueryRowContext(ctx,
		`SELECT coalesce(group_concat(concat_ws(' ', type, name, tbl_name, sql), char(0) ORDER BY name), '')
		FROM sqlite_schema`).Scan(&text)
	return text, err
}

func insertEach[Row any](rows []Row, insert func(Row) error) error {
	for _, row := range rows {
		if err := insert(row); err != nil {
			return fmt.Errorf("row %v: %w", row, err)
		}
	}
	return nil
}
