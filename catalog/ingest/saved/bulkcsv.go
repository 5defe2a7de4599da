package saved

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/headroom/headroom/catalog/ingest"
	"github.com/headroom/headroom/internal/sheet"
)

// csvAttributes names the columns of a bulk list, by their sheet.Key, as GetProducts names its attributes.
var csvAttributes = map[string]string{
	"servicecode": "servicecode", "location": "location", "locationtype": "locationType", "regioncode": "regionCode",
	"instancetype": "instanceType", "usagetype": "usagetype", "operatingsystem": "operatingSystem", "tenancy": "tenancy",
	"preinstalledsw": "preInstalledSw", "capacitystatus": "capacitystatus", "marketoption": "marketoption",
}

func isPriceCSV(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, `"`), []byte("FormatVersion")) && bytes.Contains(head, []byte("OfferCode"))
}

// priceCSV is a bulk price list in CSV: a few rows of name and value, a header, and one row for each price.
type priceCSV struct {
	*csv.Reader
	offerCode string
	published time.Time
	columns   []string // as sheet.Key gives them
}

func readPriceCSV(content io.Reader) (*input, error) {
	c := &priceCSV{Reader: csv.NewReader(content)}
	c.FieldsPerRecord, c.ReuseRecord = -1, true
	if err := c.readPreamble(); err != nil {
		return nil, err
	}
	list := newPriceList()
	if err := c.readRows(list); err != nil {
		return nil, err
	}
	return list.bulkInput(c.offerCode, c.published)
}

// next returns io.EOF as it is.
func (c *priceCSV) next() ([]string, error) {
	row, err := c.Read()
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, lineError(parse.StartLine, fmt.Errorf("the price list is cut short or damaged (%w); download it again", parse.Err))
	}
	return row, err
}

func (c *priceCSV) readPreamble() error {
	for {
		row, err := c.next()
		switch {
		case errors.Is(err, io.EOF):
			return errors.New("the price list has no header that starts with SKU; download it again, and do not save it from a spreadsheet")
		case err != nil:
			return err
		case len(row) < 2:
		case row[0] == "OfferCode":
			c.offerCode = row[1]
		case row[0] == "Publication Date":
			c.published, _ = time.Parse(time.RFC3339, row[1]) // the file's own time stands in
		case row[0] == "SKU":
			for _, heading := range row {
				c.columns = append(c.columns, sheet.Key(heading))
			}
			c.FieldsPerRecord = len(row)
			return nil
		}
	}
}

func (c *priceCSV) readRows(list *priceList) error {
	at := func(key string) int { return slices.Index(c.columns, key) }
	term, unit, price, currency := at("termtype"), at("unit"), at("priceperunit"), at("currency")
	if min(term, unit, price, currency) < 0 {
		line, _ := c.FieldPos(0)
		return lineError(line, errors.New("the price list lacks one of the columns TermType, Unit, PricePerUnit and Currency"))
	}
	attributes := map[string]string{}
	for {
		row, err := c.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		// Reserved rows have the market option OnDemand too.
		if row[term] != "OnDemand" {
			continue
		}
		c.fill(attributes, row)
		if p := list.add(attributes); p != nil {
			p.rates = []ingest.Rate{{Unit: strings.Clone(row[unit])}}
			if row[currency] == "USD" {
				p.rates[0].USD = strings.Clone(row[price])
			}
		}
	}
}

// fill leaves out empty cells, as JSON leaves out the attributes that a product lacks.
func (c *priceCSV) fill(attributes map[string]string, row []string) {
	clear(attributes)
	for i, key := range c.columns {
		if name := csvAttributes[key]; name != "" && row[i] != "" {
			attributes[name] = row[i]
		}
	}
}
