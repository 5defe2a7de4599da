package sheet_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/headroom/headroom/internal/sheet"
)

var priceList = sheet.Options{Score: func(cells []string) int {
	if slices.Contains(cells, "type") && slices.Contains(cells, "price") {
		return 1
	}
	return 0
}}

func read(t *testing.T, text string) *sheet.Table {
	t.Helper()
	table, err := sheet.Read(t.Context(), strings.NewReader(text), priceList)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		line int // of the last row
	}{
		"commas":           {"type,price\nsmall one,1\nbig,2", 3},
		"semicolons":       {"type;price\r\nsmall one;1\r\nbig;2\r\n", 3},
		"tabs":             {"type\tprice\rsmall one\t1\rbig\t2\r", 3},
		"quotes and space": {"\"type\", \"price\"\n \"small one\", 1 \nbig,\u00a02\n", 3},
		"sep line":         {"sep=^\ntype^price\nsmall one^1\nbig^2\n", 4},
		"title":            {"Prices, \"new\n\ntype,price\nsmall one,1\n,\n\nbig,2\n", 7},
		"empty columns":    {",type,,price,\n,small one,,1,\n,big,,2,\n", 3},
		"two files":        {"type,price\nsmall one,1\ntype,price\nbig,2\n", 4},
		"Markdown":         {"```\n| type | price |\n|:--|--:|\n| small one | 1 |\n| big | 2 |\n```\n", 5},
		"aligned":          {"type       price\nsmall one  1\n\x1b[1mbig\x1b[0m        2\n", 3},
		"ruled":            {"     type price\n--------- -----\nsmall one     1\n      big     2\n", 4},
	} {
		t.Run(name, func(t *testing.T) {
			table := read(t, c.text)
			var got []string
			for _, row := range table.Rows {
				if err := table.CheckWidth(row); err != nil {
					t.Error(err)
				}
				got = append(got, row.Cell(table.Column("Type"))+"="+row.Cell(table.Column("PRICE")))
			}
			if !slices.Equal(got, []string{"small one=1", "big=2"}) || table.Rows[1].Line != c.line {
				t.Errorf("rows are %+v", table.Rows)
			}
		})
	}
}

func TestQuotes(t *testing.T) {
	table := read(t, "type,price\n\"two\nlines\",1\n27\" screen,2\nlast,3\n")
	want := []sheet.Row{{Line: 2, Cells: []string{"two\nlines", "1"}}, {Line: 4, Cells: []string{`27" screen`, "2"}}, {Line: 5, Cells: []string{"last", "3"}}}
	if diff := cmp.Diff(want, table.Rows); diff != "" {
		t.Error(diff)
	}
	_, err := sheet.Read(t.Context(), strings.NewReader("title\ntype,price\na,1\nb,\"2\nc,3\n"), priceList)
	if sheet.LineOf(err) != 4 {
		t.Errorf("an unclosed quote on line 4 gave %v on line %d", err, sheet.LineOf(err))
	}
}

func TestCellsThatSlid(t *testing.T) {
	for _, text := range []string{"type,price\na,1,5\n", "type  zone  price\na           1\n"} {
		if table := read(t, text); table.CheckWidth(table.Rows[0]) == nil {
			t.Errorf("%q passed", text)
		}
	}
}

func TestNumbers(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		separator, other, cell string
		whole                  bool
		want                   string
	}{
		{";", "1", "0,5", false, "0.5"},
		{";", "1", "1.234,5 GiB", false, "1234.5 GiB"},
		{";", "1", "1\u202f234,5", false, "1234.5"},
		{";", "1", "1'234", false, "1234"},
		{",", "1", "12,34,567", false, "1234567"},
		{",", "1", "１２", false, "12"},
		{",", "1", "1.125", false, "1.125"},
		{",", "1", "1,125", false, refused},
		{",", "1", "1,000", true, "1000"},
		{",", "0.5", "1,125", false, "1125"},
		{";", "1", "1.125", false, refused},
		{";", "0,5", "1.125", false, "1125"},
		{";", "0,5", "1,125", false, "1.125"},
		{"\t", "1", "2.048", true, "2048"},
		{"\t", "1", "2.000", true, refused},
		{"\t", "1", "1.2.3", false, "1.2.3"},
	} {
		table := read(t, "type"+c.separator+"price\na"+c.separator+`"`+c.other+`"`)
		got, err := table.Notation(1).Plain(c.cell, c.whole)
		if err != nil {
			got = refused
		}
		if got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

// seconds reads the first of a column of times.
func seconds(t *testing.T, unit string, cells ...string) (int64, error) {
	t.Helper()
	table := read(t, "type;price\na;"+strings.Join(cells, "\na;"))
	clock := table.Clock(table.Notation(1), 1)
	first, err := clock.Seconds(table.Rows[0], 1, unit)
	_, errLast := clock.Seconds(table.Rows[len(cells)-1], 1, unit)
	return first, errors.Join(err, errLast)
}

func TestTimes(t *testing.T) {
	want := time.Date(2025, time.March, 4, 14, 30, 0, 0, time.UTC).Unix()
	for _, cells := range [][]string{
		{"2025-03-04 14:30"}, {"2025-03-04T16:30:00+02:00"}, {"2025-03-04T14:30:00.250Z"}, {"2025/3/4 14:30:00"},
		{"4 Mar 2025 14:30"}, {"March 4, 2025 2:30 pm"}, {"04.03.2025 14:30"}, {"1741098600"},
		{"4/3/2025 14:30", "13/3/2025"}, {"3/4/25 2:30 PM", "3/13/25"},
	} {
		if got, err := seconds(t, "", cells...); got != want || err != nil {
			t.Errorf("%q gave %d, %v", cells, got, err)
		}
	}
	if got, err := seconds(t, "h", "1,5"); got != 5400 || err != nil {
		t.Errorf("1,5 hours gave %d, %v", got, err)
	}
	for message, cells := range map[string][]string{
		"day or the month": {"4/3/2025"}, "month first": {"13/3/2025", "3/13/2025"}, "counts days": {"45720.5"},
		"milliseconds": {"1741098600000"}, "throughout": {"2025-03-04", "60"}, "not a time": {"2025-03-04 14:30 EST"},
	} {
		if _, err := seconds(t, "", cells...); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q gave %v", cells, err)
		}
	}
}

func TestHeadings(t *testing.T) {
	v := sheet.NewVocabulary("- of", "memory mem memory", "total total")
	for _, heading := range []string{"Total memory (GiB)", "mem_total_gib", "TOTALMEMGI", "GiB of memory, total"} {
		if got, _ := v.Parse(heading); !cmp.Equal(got, sheet.Heading{Words: []string{"memory", "total"}, Unit: "GiB"}) {
			t.Errorf("%q gave %+v", heading, got)
		}
	}
	for _, heading := range []string{"", "memo", "memory %", "memory MiB GiB", "mem_gib_s"} {
		if got, known := v.Parse(heading); known {
			t.Errorf("%q gave %+v", heading, got)
		}
	}
}

func workbook(tb testing.TB) []byte {
	tb.Helper()
	book := excelize.NewFile()
	rounded, errStyle := book.NewStyle(&excelize.Style{NumFmt: 1})
	err := errors.Join(errStyle, book.SetCellValue("Sheet1", "A1", "Read me"))
	for _, name := range []string{"Old", "Prices", "Next year"} {
		_, errSheet := book.NewSheet(name)
		err = errors.Join(err, errSheet,
			book.SetCellValue(name, "A1", "A title"),
			book.SetSheetRow(name, "B3", &[]string{"type", "price", "since"}),
			book.SetCellValue(name, "B5", name),
			book.SetCellDefault(name, "C5", "0.30000000000000004"),
			book.SetCellStyle(name, "C5", "C5", rounded),
			book.SetCellValue(name, "D5", time.Date(2025, time.March, 4, 14, 30, 0, 0, time.UTC)))
	}
	var content bytes.Buffer
	if err := errors.Join(err, book.SetSheetVisible("Old", false), book.Write(&content)); err != nil {
		tb.Fatal(err)
	}
	return content.Bytes()
}

func TestWorkbook(t *testing.T) {
	table := read(t, string(workbook(t)))
	row := table.Rows[0]
	if row.Line != 5 || row.Cell(1) != "Prices" || row.Cell(2) != "0.3" || !slices.Equal(table.OtherSheets, []string{"Next year"}) {
		t.Errorf("read %+v", table)
	}
	if got, err := table.Notation(2).Plain("2.048", true); err == nil {
		t.Errorf("2.048 where a whole number is due gave %s", got)
	}
	if got, err := table.Clock(table.Notation(), 3).Seconds(row, 3, ""); got != 1741098600 || err != nil {
		t.Errorf("the date gave %d, %v", got, err)
	}
}

func TestLimits(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: sheet.MaxBytes + 1})
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	for message, content := range map[string]string{
		"unpacks to 128 MiB": archive.String(),
		"1,048,576 rows":     "type|price\n" + strings.Repeat("a\n", sheet.MaxRows+1),
		"1 MiB for a row":    "type,price\n" + strings.Repeat(",", 1<<20+1),
		"16,384 cells":       string(withRows(t, "<row>"+strings.Repeat("<c/>", 1<<20)+"</row>")),
		"20,000 merged":      string(withRows(t, "</sheetData><mergeCells>"+strings.Repeat(`<mergeCell ref="A2:A3"/>`, 20_001))),
		"old .xls":           "\xd0\xcf\x11\xe0",
		"no header was":      "\x1f\x8b\x08\x00",
		"no header":          "a,b\n",
	} {
		if _, err := sheet.Read(t.Context(), strings.NewReader(content), priceList); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("want %q, got %v", message, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := sheet.Read(ctx, strings.NewReader("type,price\na,1\n"), priceList); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled read gave %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("sep=;\ntype;price\n\"a\";1.234,5\nb\"c;4/3/2025 10:00\n"))
	f.Add([]byte("type price\n---- -----\n   a     1\n"))
	f.Add([]byte("a  1\nb  2\n"))
	f.Add(workbook(f))
	f.Fuzz(func(t *testing.T, content []byte) {
		table, err := sheet.Read(t.Context(), bytes.NewReader(content), sheet.Options{Score: priceList.Score, Headings: []string{"type", "price"}})
		if err != nil {
			return
		}
		clock, line := table.Clock(table.Notation(1), 1), table.Header.Line
		for _, row := range table.Rows {
			if row.Line <= line {
				t.Fatalf("line %d follows line %d", row.Line, line)
			}
			line = row.Line
			_, _ = clock.Seconds(row, 1, "") // must not panic
		}
	})
}

// withRows returns a workbook whose first sheet has a header, and then some XML.
func withRows(tb testing.TB, rows string) []byte {
	tb.Helper()
	const header = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` +
		`<row r="1"><c r="A1" t="str"><v>type</v></c><c t="inlineStr"><is><t>price</t></is></c></row>`
	content := workbook(tb)
	original, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		tb.Fatal(err)
	}
	var changed bytes.Buffer
	w := zip.NewWriter(&changed)
	for _, file := range original.File {
		if file.Name != "xl/worksheets/sheet1.xml" {
			_ = w.Copy(file) // writing to memory does not fail
		}
	}
	part, _ := w.CreateHeader(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml"})
	_, _ = part.Write([]byte(header + rows))
	_ = w.Close()
	return changed.Bytes()
}

const mergedPrices = `<row r="2"><c><v>1</v></c><c><v>7</v></c></row><row r="3"><c><v>2</v></c></row><row r="5"><c><v>3</v></c></row>` +
	`</sheetData><mergeCells><mergeCell ref="B2:XFD4"/></mergeCells></worksheet>`

func TestAMergedCellHoldsForEachOfItsRows(t *testing.T) {
	var prices []string
	for _, row := range read(t, string(withRows(t, mergedPrices))).Rows {
		prices = append(prices, row.Cell(1))
	}
	if got := strings.Join(prices, ","); got != "7,7," {
		t.Errorf("the prices are %q", got)
	}
}

// farRight returns a workbook with a cell in the last column of each row.
func farRight(tb testing.TB, rows int) []byte {
	var xml strings.Builder
	for line := 2; line < 2+rows; line++ {
		fmt.Fprintf(&xml, `<row r="%d"><c><v>1</v></c><c r="XFD%[1]d"><v>1</v></c></row>`, line)
	}
	return withRows(tb, xml.String())
}

func TestCellsFarToTheRight(t *testing.T) {
	// Each row has 16,384 - 256 - 1 empty cells past column 256, so the 66th passes 1,048,576.
	if rows := read(t, string(farRight(t, 65))).Rows; len(rows) != 65 {
		t.Errorf("read %d rows", len(rows))
	}
	_, err := sheet.Read(t.Context(), bytes.NewReader(farRight(t, 5000)), priceList)
	if sheet.LineOf(err) != 67 || !strings.Contains(err.Error(), "column XFD") {
		t.Errorf("line %d: %v", sheet.LineOf(err), err)
	}
}

func BenchmarkRefuseCellsFarToTheRight(b *testing.B) {
	content := farRight(b, 20_000)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := sheet.Read(b.Context(), bytes.NewReader(content), priceList); err == nil {
			b.Fatal("the workbook was read")
		}
	}
}

// FuzzWorksheet changes the XML inside a workbook, which changes to the archive would hardly reach.
func FuzzWorksheet(f *testing.F) {
	f.Add(mergedPrices)
	f.Add(`<row r="2"><c r="A2" t="s"><v>1</v></c><c r="B2" s="2"><v>45000.5</v></c></row></sheetData></worksheet>`)
	f.Add(`<row><c t="s"><v>-1</v></c><c s="-1"><v>1</v></c><c s="99" t="d"><v>2025-01-01</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		if table, err := sheet.Read(t.Context(), bytes.NewReader(withRows(t, rows)), priceList); err == nil && table.Header.Line < 1 {
			t.Errorf("the header is on line %d", table.Header.Line)
		}
	})
}
