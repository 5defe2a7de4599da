package catalog_test

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"strings"
	"testing"

	"github.com/headroom/headroom/catalog"
)

// FuzzDecode requires that a damaged file is refused by name, or gives the values of the whole one.
// Its input is edits, not a file: nearly any change to a file's length is refused from the header.
// Each edit is two bytes that pick a place, and the byte to put there.
func FuzzDecode(f *testing.F) {
	good := mustEncode(f, fixtureRegions())
	want, err := mustDecode(f, good).Regions()
	if err != nil {
		f.Fatal(err)
	}
	// Most of each page is empty, so the places are those in use and their neighbours.
	var places []int
	for at := range good {
		if good[at] != 0 || good[max(at-1, 0)] != 0 || good[min(at+1, len(good)-1)] != 0 {
			places = append(places, at)
		}
	}
	for i := 0; i < len(places); i += len(places) / 16 {
		f.Add(append(binary.BigEndian.AppendUint16(nil, uint16(i)), 0xff))
	}
	f.Fuzz(func(t *testing.T, edits []byte) {
		file := bytes.Clone(good)
		for ; len(edits) >= 3; edits = edits[3:] {
			file[places[int(binary.BigEndian.Uint16(edits))%len(places)]] = edits[2]
		}
		var got []*catalog.Region
		snapshot, err := catalog.Decode(t.Context(), "sent.db", file)
		if err == nil {
			got, err = snapshot.Regions()
		}
		switch {
		case err == nil && !reflect.DeepEqual(want, got):
			t.Error("the values changed unnoticed")
		case err != nil && !strings.Contains(err.Error(), "sent.db"):
			t.Errorf("the fault names no file: %v", err)
		case err != nil && strings.ContainsRune(err.Error(), '\x1b'):
			t.Errorf("the fault passes a terminal's escape on: %q", err)
		}
	})
}
