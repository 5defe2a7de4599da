package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/headroom/headroom/catalog/db"
	"github.com/headroom/headroom/resource"
)

// The bounds are far above anything AWS sells, and low enough that a count times a size or a price
// stays within int64.
const (
	maxRows       = 200_000 // of one table in one region; the LIMIT in queries/snapshot.sql
	maxRegions    = 200
	maxTextLength = 2048 // that of an ARN
	maxNameLength = 64

	maxParts     = 1 << 12 // devices, cards, interfaces or addresses of one instance
	maxVCPUs     = 1 << 16
	maxMemoryMiB = 1 << 27
	maxRate      = 1 << 27 // MHz, Mbps, IOPS or GB
	maxInstances = 1 << 20
	maxAddresses = 1 << 32
	maxQuota     = 1 << 40
	maxPrice     = int64(100_000 * resource.Dollar)
	maxFee       = int64(100_000_000_000 * resource.Dollar)
)

// checkEach holds every text of every row to being printable, and each row to its table's own check.
func checkEach[Row any](table string, rows []Row, check func(Row) error) error {
	if len(rows) >= maxRows {
		return fmt.Errorf("the %s table has too many rows", table)
	}
	for i := range rows {
		row := reflect.ValueOf(&rows[i]).Elem()
		if err := cmp.Or(checkTexts(row), check(rows[i])); err != nil {
			return fmt.Errorf("the %s row %.100q is not valid: %w", table, fmt.Sprint(rows[i]), err)
		}
	}
	return nil
}

func checkTexts(row reflect.Value) error {
	for c := range row.NumField() {
		if column := row.Field(c); column.Kind() == reflect.String {
			if text := column.String(); len(text) > maxTextLength || !printable(text) {
				return errors.New("a text is too long, or not printable")
			}
		}
	}
	return nil
}

func printable(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return utf8.ValidString(text) && !strings.ContainsFunc(text, unprintable)
		}
	}
	return true
}

func unprintable(r rune) bool { return !unicode.IsGraphic(r) }

// names checks words that exports put into YAML and shell commands unquoted.
func names(words ...string) error {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '.' && r != '-' && r != '_'
	}
	for _, word := range words {
		if word == "" || word[0] == '-' || len(word) > maxNameLength || strings.ContainsFunc(word, foreign) {
			return fmt.Errorf("%.70q is not a name of letters, digits, dots and hyphens", word)
		}
	}
	return nil
}

func optionalNames(words ...string) error {
	return names(slices.DeleteFunc(words, func(word string) bool { return word == "" })...)
}

func within(low, high int64, numbers ...int64) error {
	for _, n := range numbers {
		if n < low || n > high {
			return fmt.Errorf("%d is not between %d and %d", n, low, high)
		}
	}
	return nil
}

func oneOf[Word ~string](word string, choices ...Word) error {
	if !slices.Contains(choices, Word(word)) {
		return fmt.Errorf("%.70q is not one of %q", word, slices.Clone(choices))
	}
	return nil
}

func times(texts ...string) error {
	for _, text := range texts {
		if timeText(timeOf(text)) != text {
			return fmt.Errorf("%.70q is not a time in UTC", text)
		}
	}
	return nil
}

// refers checks that key is in rows, which are in the order of keyOf.
func refers[Row any](key string, rows []Row, keyOf func(Row) string) error {
	if _, found := slices.BinarySearchFunc(rows, key, func(row Row, key string) int { return strings.Compare(keyOf(row), key) }); !found {
		return fmt.Errorf("it belongs to %.70q, which is not in the file", key)
	}
	return nil
}

func (rows *sharedRows) check() error {
	if len(rows.regions) == 0 || len(rows.regions) > maxRegions {
		return fmt.Errorf("it has %d regions, and a snapshot has 1 to %d", len(rows.regions), maxRegions)
	}
	return cmp.Or(
		checkEach("snapshot", []db.Snapshot{rows.snapshot}, func(s db.Snapshot) error { return cmp.Or(names(s.ID), times(s.TakenAt)) }),
		checkEach("region", rows.regions, func(r db.Region) error { return names(r.Name) }),
		checkEach("instance_type", rows.types, checkType),
		checkEach("accelerator", rows.accelerators, rows.checkAccelerator),
	)
}

func checkType(t db.InstanceType) error {
	return cmp.Or(
		names(t.Name), optionalNames(t.Arch, t.Hypervisor),
		within(1, maxVCPUs, t.Vcpus), within(0, maxVCPUs, t.Cores), within(1, maxMemoryMiB, t.MemoryMib),
		within(0, maxParts, t.ThreadsPerCore, t.NetworkCards, t.Interfaces, t.DefaultCardInterfaces, t.Ipv4PerInterface, t.Efas, t.EbsAttachments),
		within(0, maxRate, t.ClockMhz, t.NetworkBaselineMbps, t.LocalGb, t.EbsBaselineMbps, t.EbsMaxMbps, t.EbsBaselineIops),
	)
}

func (rows *sharedRows) checkAccelerator(a db.Accelerator) error {
	return cmp.Or(
		refers(a.InstanceType, rows.types, func(t db.InstanceType) string { return t.Name }),
		oneOf(a.Kind, GPU, Neuron, Inference, FPGA, Media),
		within(0, maxParts, a.Position, a.Count, a.Cores), within(0, maxMemoryMiB, a.MemoryMib), within(0, 1000, a.ShareMilli),
	)
}

func checkSource(s db.Source) error {
	return cmp.Or(
		oneOf(s.Name, SourceNames...), oneOf(s.Status, Complete, Partial, Unknown),
		oneOf(s.Origin, Live, Imported, Private, MadeUp, ""), times(s.ReadAt),
	)
}

func checkZone(z db.Zone) error { return cmp.Or(names(z.ID), optionalNames(z.Name)) }

func checkMarket(m db.Market) error { return names(m.InstanceType) }

func checkOffering(o db.Offering) error { return names(o.InstanceType, o.ZoneID) }

func checkPrice(p db.Price) error {
	return cmp.Or(names(p.InstanceType), within(1, maxPrice, p.MicroUsdPerHour))
}

func checkSpotPrice(p db.SpotPrice) error {
	return cmp.Or(names(p.InstanceType, p.ZoneID), within(1, maxPrice, p.MicroUsdPerHour))
}

func checkHyperPodPrice(p db.HyperpodPrice) error { return checkPrice(db.Price(p)) }

func checkInterruption(i db.Interruption) error {
	return cmp.Or(names(i.InstanceType), within(0, int64(len(InterruptionLabels)-1), i.Band))
}

func checkQuota(q db.Quota) error {
	return cmp.Or(optionalNames(q.Service), within(0, maxQuota, q.Value))
}

func checkAccount(a db.Account) error {
	return cmp.Or(optionalNames(a.Number), within(0, maxAddresses, a.Interfaces))
}

func checkInstances(instanceType, market string, count int64) error {
	return cmp.Or(names(instanceType), oneOf(market, OnDemand, Spot, CapacityBlock), within(0, maxInstances, count))
}

func checkRunning(r db.Running) error { return checkInstances(r.InstanceType, r.Market, r.Count) }

func checkGroup(g db.HyperpodGroup) error {
	return cmp.Or(checkInstances(g.InstanceType, g.Market, g.Count), within(0, maxRows, g.Cluster))
}

func checkSubnet(s db.Subnet) error {
	return cmp.Or(names(s.ID), optionalNames(s.Vpc, s.ZoneID), within(0, 32, s.PrefixLength), within(0, maxAddresses, s.FreeAddresses))
}

func checkReservation(r db.Reservation) error {
	return cmp.Or(
		names(r.ID, r.InstanceType), optionalNames(r.ZoneID), within(0, maxInstances, r.Total, r.Available), times(r.StartsAt, r.EndsAt),
	)
}

func checkPlan(p db.TrainingPlan) error {
	return cmp.Or(within(0, maxInstances, p.Total, p.Available), within(0, maxFee, p.FeeMicroUsd), times(p.StartsAt, p.EndsAt))
}

func (rows *regionRows) checkBlock(b db.PlanBlock) error {
	return cmp.Or(
		refers(b.Arn, rows.plans, func(p db.TrainingPlan) string { return p.Arn }),
		optionalNames(b.InstanceType, b.ZoneID), within(0, maxInstances, b.Count), times(b.StartsAt, b.EndsAt),
	)
}
