package sim_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/snapshots"
)

// overflowed is nonsense without the bare "Inf", which is also the quota class of Inferentia.
var overflowed = regexp.MustCompile(strings.Replace(nonsense.String(), `\bInf`, `[-+]Inf`, 1))

// bounds are the figures of a snapshot at one end of what catalog.Encode accepts.
type bounds struct {
	price                resource.Money
	vcpus, memory, parts int64 // with no vCPUs, types stay as they are
	instances, quota     int64
}

func (b bounds) apply(r catalog.Region) *catalog.Region {
	r.Prices, r.Quotas, r.SpotPrices = maps.Clone(r.Prices), maps.Clone(r.Quotas), maps.Clone(r.SpotPrices)
	r.Types, r.Running, r.Reservations, r.Subnets = slices.Clone(r.Types), slices.Clone(r.Running), slices.Clone(r.Reservations), slices.Clone(r.Subnets)
	for name := range r.Prices {
		r.Prices[name] = b.price
	}
	for name, zones := range r.SpotPrices {
		r.SpotPrices[name] = maps.Clone(zones)
		for zone := range zones {
			r.SpotPrices[name][zone] = b.price
		}
	}
	for code, q := range r.Quotas {
		q.Value = b.quota
		r.Quotas[code] = q
	}
	for i := range r.Running {
		r.Running[i].Count = b.instances
	}
	for i := range r.Reservations {
		r.Reservations[i].Total, r.Reservations[i].Available = b.instances, b.instances
	}
	for i := range r.Subnets {
		r.Subnets[i].FreeAddresses = min(b.quota, 1<<32)
	}
	for i := 0; i < len(r.Types) && b.vcpus > 0; i++ {
		t := *r.Types[i]
		t.VCPUs, t.MemoryMiB, t.Cores, t.ThreadsPerCore = b.vcpus, b.memory, b.parts, b.parts
		t.Network.Cards, t.Network.Interfaces, t.Network.DefaultCardInterfaces, t.Network.IPv4PerInterface = b.parts, b.parts, b.parts, b.parts
		t.Accelerators = slices.Clone(t.Accelerators)
		for j := range t.Accelerators {
			t.Accelerators[j].Count, t.Accelerators[j].MemoryMiB = b.parts, b.memory
		}
		r.Types[i] = &t
	}
	return &r
}

func TestASnapshotAtItsBoundsGivesSaneAnswers(t *testing.T) {
	example, err := snapshots.Open(t.Context(), "example")
	if err != nil {
		t.Fatal(err)
	}
	region, err := example.Region("us-east-1")
	if err != nil {
		t.Fatal(err)
	}
	const dearest = 100_000 * resource.Dollar
	for name, b := range map[string]bounds{
		"dearest":  {price: dearest, instances: 1 << 20, quota: 1 << 40},
		"cheapest": {price: 1},
		"largest":  {price: dearest, vcpus: 1 << 16, memory: 1 << 27, parts: 1 << 12, instances: 1 << 20, quota: 1 << 40},
		"smallest": {price: dearest, vcpus: 1, memory: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file, err := catalog.Encode(t.Context(), []*catalog.Region{b.apply(*region)})
			if err != nil {
				t.Fatal(err)
			}
			snapshot, err := catalog.Decode(t.Context(), name, file)
			if err != nil {
				t.Fatal(err)
			}
			answered := 0
			for _, simulation := range sim.Simulations {
				for _, e := range examples.Of(simulation.Name) {
					s := simulation.Scenario()
					if err := params.Decode(s.Fields(), e.Query()); err != nil {
						t.Fatal(err)
					}
					s.Sketch()
					if r, err := sim.Run(t.Context(), snapshot, s); err == nil {
						answered++
						if text, err := json.Marshal(r); err != nil || overflowed.Match(text) {
							t.Errorf("%s gives %q, %v", e.File, overflowed.Find(text), err)
						}
					}
				}
			}
			if answered < len(sim.Simulations) {
				t.Errorf("only %d questions were answered", answered)
			}
		})
	}
}
