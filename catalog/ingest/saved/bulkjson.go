package saved

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/headroom/headroom/catalog/ingest"
)

// bulkProducts and bulkTerms stream the two halves of a bulk price list, which are joined by SKU.
type (
	bulkProducts struct{ *priceList }
	bulkTerms    struct{ *priceList }
)

func (l bulkProducts) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	l.products = map[string]*product{}
	item := described{Attributes: map[string]string{}}
	return eachMember(dec, func(sku string) error {
		clear(item.Attributes)
		if err := json.UnmarshalDecode(dec, &item); err != nil {
			return err
		}
		if p := l.add(item.Attributes); p != nil {
			l.products[sku], p.rates = p, l.early[sku]
		}
		return nil
	})
}

func (l bulkTerms) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return eachMember(dec, func(sku string) error {
		p := l.products[sku]
		if p == nil && l.products != nil {
			return dec.SkipValue()
		}
		var t ingest.Terms
		err := json.UnmarshalDecode(dec, &t)
		if p != nil {
			p.rates = t.Rates()
		} else {
			l.early[sku] = t.Rates()
		}
		return err
	})
}

// eachMember calls read with the name of each member of an object, to consume its value.
func eachMember(dec *jsontext.Decoder, read func(name string) error) error {
	open, err := dec.ReadToken()
	if err != nil {
		return err
	}
	if open.Kind() != '{' {
		return fmt.Errorf("expected an object, not %s", open.Kind())
	}
	for {
		token, err := dec.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := read(token.String()); err != nil {
			return err
		}
	}
}

func (l *priceList) bulkInput(offerCode string, published time.Time) (*input, error) {
	if offerCode != "AmazonEC2" && offerCode != "AmazonSageMaker" {
		return nil, fmt.Errorf("is the price list of %q; only those of AmazonEC2 and AmazonSageMaker can be imported", offerCode)
	}
	return l.input("bulk price list of "+offerCode, published)
}
