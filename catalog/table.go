package catalog

import (
	"context"
	"reflect"

	"github.com/headroom/headroom/catalog/db"
)

// table is what can be done with one region's rows of any table.
type table struct {
	name   string
	load   func(ctx context.Context, q *db.Queries, region string) error
	insert func(ctx context.Context, q *db.Queries) error
	check  func() error
	hash   func(digest)
	count  func() int64
	forget func()
}

// bind ties rows to their queries. sqlc gives an insert a Params type of its own, with the fields of Row.
func bind[Row, Params any](name string, rows *[]Row,
	list func(*db.Queries, context.Context, string) ([]Row, error),
	insert func(*db.Queries, context.Context, Params) error,
	check func(Row) error,
) table {
	return table{
		name: name,
		load: func(ctx context.Context, q *db.Queries, region string) (err error) {
			*rows, err = list(q, ctx, region)
			return err
		},
		insert: func(ctx context.Context, q *db.Queries) error {
			return insertEach(*rows, func(row Row) error {
				return insert(q, ctx, reflect.ValueOf(row).Convert(reflect.TypeFor[Params]()).Interface().(Params))
			})
		},
		check:  func() error { return checkEach(name, *rows, check) },
		hash:   func(d digest) { hashRows(d, name, *rows) },
		count:  func() int64 { return int64(len(*rows)) },
		forget: func() { *rows = nil },
	}
}
