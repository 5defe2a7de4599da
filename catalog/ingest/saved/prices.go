package saved

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/catalog/ingest"
)

// priceList holds the few products of a list that a snapshot needs.
type priceList struct {
	products map[string]*product // by SKU, while a bulk list is read
	// early holds the terms of a bulk list that come before its products.
	early map[string][]ingest.Rate
	// byRegion has the key "" for products from before lists had region codes, whose places are in locations.
	byRegion  map[string][]*product
	locations map[string]bool
}

type product struct {
	source     catalog.SourceName
	attributes map[string]string
	rates      []ingest.Rate
}

func newPriceList() *priceList {
	return &priceList{early: map[string][]ingest.Rate{}, byRegion: map[string][]*product{}, locations: map[string]bool{}}
}

// add returns nil for a product that is not needed. It keeps no reference to attributes.
func (l *priceList) add(attributes map[string]string) *product {
	region := attributes["regionCode"]
	source, _, ok := ingest.Priced(region, attributes)
	if !ok {
		return nil
	}
	if region == "" {
		l.locations[attributes["location"]] = true
	}
	// The dozens of other attributes have done their job, and would fill memory for a list of every region.
	p := &product{source: source, attributes: map[string]string{
		"instanceType": strings.Clone(attributes["instanceType"]), "usagetype": strings.Clone(attributes["usagetype"]),
	}}
	l.byRegion[region] = append(l.byRegion[region], p)
	return p
}

func (l *priceList) input(what string, published time.Time) (*input, error) {
	priced := false
	for _, products := range l.byRegion {
		for _, p := range products {
			priced = priced || len(p.rates) > 0
		}
	}
	switch {
	case !priced:
		return nil, errors.New("has no on-demand price of a plain Linux instance of EC2, nor of a HyperPod instance")
	case len(l.locations) > 1:
		return nil, errors.New("is an old price list of several regions, without their codes; use the list of one region")
	}
	l.products, l.early = nil, nil
	return &input{what: what, date: published, prices: l}, nil
}

type described struct {
	Attributes map[string]string `json:"attributes"`
}

// readProducts reads the PriceList of get-products. Each element is a string of JSON or, after jq's fromjson, an object.
func readProducts(documents []jsontext.Value, head []byte) (*input, error) {
	if len(documents) == 0 {
		return &input{what: "skipped: a price list with no products"}, nil
	}
	list := newPriceList()
	var published time.Time
	for i, document := range documents {
		var item struct {
			Product described `json:"product"`
			Terms   struct {
				OnDemand ingest.Terms
			} `json:"terms"`
			Published time.Time `json:"publicationDate"`
		}
		if document.Kind() == '"' {
			document, _ = jsontext.AppendUnquote(nil, document) // the decoder has checked it
		}
		if err := json.Unmarshal(document, &item, jsonOptions); err != nil || item.Product.Attributes == nil {
			return nil, misfit(head, fmt.Sprintf("%s, or edited: product %d is not as AWS writes it", reshaped, i+1))
		}
		if p := list.add(item.Product.Attributes); p != nil {
			p.rates = item.Terms.OnDemand.Rates()
		}
		if item.Published.After(published) {
			published = item.Published
		}
	}
	return list.input("prices", published)
}
