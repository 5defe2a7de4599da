package saved

import (
	"errors"
	"fmt"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
)

func (t *table) readPrice(row sheet.Row, own, known *catalog.Region) error {
	if market := t.cell(row, colMarket); market != "" && sheet.Key(market) != "ondemand" {
		return fmt.Errorf("the market is %q, and a table can give only on-demand prices; remove the row", market)
	}
	if currency := t.cell(row, colCurrency); currency != "" && !strings.EqualFold(currency, "USD") {
		return fmt.Errorf("the currency is %q, and prices must be in US dollars", currency)
	}
	if len(known.Types) == 0 {
		return errors.New("there are no instance types to price; add --base bundled, or the output of describe-instance-types")
	}
	offer, err := known.FindType(t.cell(row, colType))
	if err != nil {
		return err
	}
	price, err := t.hourlyPrice(t.cell(row, colPrice))
	if err != nil {
		return err
	}
	prices, source := &own.Prices, catalog.SourcePrices
	if offer.HyperPod {
		prices, source = &own.HyperPodPrices, catalog.SourceHyperPodPrices
	}
	if earlier, has := (*prices)[offer.Name]; has && earlier != price {
		return fmt.Errorf("%s has the price %s here and %s in an earlier row", offer.Title(), price, earlier)
	}
	put(prices, offer.Name, price)
	own.Sources[source] = catalog.Source{}
	return nil
}

const maxHourlyPrice = 100_000 * resource.Dollar

var dollarMarks = strings.NewReplacer("US$", "", "USD", "", "usd", "", "$", "", "hourly", "", "per hour", "", "/hour", "", "/hr", "", "/h", "")

func (t *table) hourlyPrice(cell string) (resource.Money, error) {
	plain, err := t.notation.Plain(strings.TrimSpace(dollarMarks.Replace(cell)), false)
	if err != nil {
		return 0, err
	}
	price, err := resource.ParseMoney(plain)
	if err != nil {
		return 0, err
	}
	if t.monthly {
		price = (price + resource.HoursPerMonth/2) / resource.HoursPerMonth
	}
	if price > maxHourlyPrice {
		return 0, fmt.Errorf("the price is %q, over the limit of %s an hour", cell, maxHourlyPrice)
	}
	if price <= 0 {
		return 0, fmt.Errorf("the price is %q, but no instance is free; leave the cell empty if it is not known", cell)
	}
	return price, nil
}
