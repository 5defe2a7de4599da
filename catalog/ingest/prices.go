package ingest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
)

// priceTerm is a value that an attribute of a product must have.
type priceTerm struct{ field, value string }

// ec2PriceTerms picks plain Linux on-demand products. Without capacitystatus and marketoption the list has
// reservation and Capacity Block twins; a term on productFamily would lose bare metal.
var ec2PriceTerms = []priceTerm{
	{"operatingSystem", "Linux"},
	{"tenancy", "Shared"},
	{"preInstalledSw", "NA"},
	{"capacitystatus", "Used"},
	{"marketoption", "OnDemand"},
}

// hyperPodPriceTerms spares reading the prices of training, hosting and notebooks, which are most of SageMaker's.
var hyperPodPriceTerms = []priceTerm{{"component", "Cluster"}}

// hyperPodUsageType matches "USE1-Cluster:ml.p5.48xlarge", and not its "ReservedCluster" twin.
var hyperPodUsageType = regexp.MustCompile(`^(?:[A-Z0-9]+-)?Cluster:ml\.(\S+)$`)

// matches passes an attribute that the product lacks, as those of older price lists do.
func matches(attributes map[string]string, terms ...priceTerm) bool {
	return !slices.ContainsFunc(terms, func(term priceTerm) bool {
		value, present := attributes[term.field]
		return present && value != term.value
	})
}

// Priced says which source of a region a product of the price list belongs to, and for which type.
// It reports false for most products, so a reader of a bulk list need not keep them.
func Priced(region string, attributes map[string]string) (source catalog.SourceName, instanceType string, ok bool) {
	// Outposts have products of their own under the region's code.
	if !matches(attributes, priceTerm{"regionCode", region}, priceTerm{"locationType", "AWS Region"}) {
		return "", "", false
	}
	if usage := hyperPodUsageType.FindStringSubmatch(attributes["usagetype"]); usage != nil {
		return catalog.SourceHyperPodPrices, usage[1], true
	}
	name := attributes["instanceType"]
	if name == "" || strings.HasPrefix(name, sageMakerPrefix) ||
		!matches(attributes, ec2PriceTerms...) || !matches(attributes, priceTerm{"servicecode", "AmazonEC2"}) {
		return "", "", false
	}
	return catalog.SourcePrices, name, true
}

// Terms are the on-demand terms of one product, in the JSON of a price list.
type Terms map[string]struct {
	Dimensions map[string]struct {
		Unit  string `json:"unit"`
		Price struct {
			USD string
		} `json:"pricePerUnit"`
	} `json:"priceDimensions"`
}

// Rate is one price of a product. USD is empty if it is in another currency.
type Rate struct{ Unit, USD string }

// Rates lists the prices of the terms, in no order.
func (t Terms) Rates() (rates []Rate) {
	for _, term := range t {
		for _, dimension := range term.Dimensions {
			rates = append(rates, Rate{dimension.Unit, dimension.Price.USD})
		}
	}
	return rates
}

// AddPrices takes the on-demand rates of a product of EC2 or SageMaker, with its attributes named as in
// GetProducts, and passes over them unless it is Priced.
func (f *Facts) AddPrices(attributes map[string]string, rates []Rate) {
	source, name, ok := Priced(f.Region, attributes)
	for _, r := range rates {
		if ok && r.Unit == "Hrs" {
			f.priceList(source).add(name, r.USD)
		}
	}
}

// addProduct takes one element of GetProducts' PriceList, which the SDK leaves as a string of JSON.
func (f *Facts) addProduct(document string) error {
	var p struct {
		Product struct{ Attributes map[string]string }
		Terms   struct{ OnDemand Terms }
	}
	if err := json.Unmarshal([]byte(document), &p); err != nil {
		return err
	}
	f.AddPrices(p.Product.Attributes, p.Terms.OnDemand.Rates())
	return nil
}

func (f *Facts) priceList(source catalog.SourceName) *priceList {
	if source == catalog.SourceHyperPodPrices {
		return &f.hyperPodPrices
	}
	return &f.ec2Prices
}

func (f *Facts) setPrices(r *catalog.Region) (result outcome) {
	r.Prices, result = f.ec2Prices.settle()
	return result
}

func (f *Facts) setHyperPodPrices(r *catalog.Region) (result outcome) {
	r.HyperPodPrices, result = f.hyperPodPrices.settle()
	return result
}

// priceList gathers the hourly rates of one service.
type priceList struct {
	rates                 map[string]resource.Money
	ambiguous, notDollars []string
	malformed             int
}

// add skips a rate of zero, which means that there is no price.
func (l *priceList) add(name, usd string) {
	rate, err := resource.ParseMoney(usd)
	earlier, priced := l.rates[name]
	switch {
	case err != nil:
		l.notDollars = append(l.notDollars, name)
	case rate <= 0 || rate == earlier:
	case priced:
		l.ambiguous = append(l.ambiguous, name)
	case l.rates == nil:
		l.rates = map[string]resource.Money{name: rate}
	default:
		l.rates[name] = rate
	}
}

// settle leaves a type with two different prices unpriced, since nothing says which applies.
func (l *priceList) settle() (prices map[string]resource.Money, result outcome) {
	prices = map[string]resource.Money{}
	for name, rate := range l.rates {
		if !slices.Contains(l.ambiguous, name) {
			prices[name] = rate
		}
	}
	result.count = len(prices)
	result.leftOut("more than one price", l.ambiguous)
	result.leftOut("no price in US dollars", l.notDollars)
	result.dropped(l.malformed, "product", "could not be parsed")
	return prices, result
}
