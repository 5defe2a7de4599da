package catalog

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"
)

// ShareOptions says what to leave out of a shared copy, beyond the identifiers.
type ShareOptions struct {
	Regions     []string // those to keep; none keeps all
	DropRegions []string
	// DropPrivatePrices drops prices whose origin is Private, and the fees of training plans.
	DropPrivatePrices bool
}

// Copy is a snapshot file to pass on, and what it holds.
type Copy struct {
	File    []byte
	ID      string
	Regions []*Region
}

// Share gives a copy with stand-ins for the account's identifiers. The file is built
// anew, so no page of it holds anything that was removed.
func Share(ctx context.Context, s *Snapshot, o ShareOptions) (Copy, error) {
	all, err := s.Regions()
	if err != nil {
		return Copy{}, err
	}
	kept, dropped, err := o.split(s, all)
	if err != nil {
		return Copy{}, err
	}
	types := slices.DeleteFunc(slices.Clone(s.types), func(t *InstanceType) bool {
		mentions := func(r *Region) bool { return r.mentions(t.Name) }
		return slices.ContainsFunc(dropped, mentions) && !slices.ContainsFunc(kept, mentions)
	})
	mask := newMask(kept, dropped)
	for i, r := range kept {
		shared := *r
		shared.Types, shared.Sources, shared.Quotas = types, maps.Clone(r.Sources), maps.Clone(r.Quotas)
		shared.Subnets, shared.Reservations, shared.TrainingPlans = slices.Clone(r.Subnets), slices.Clone(r.Reservations), slices.Clone(r.TrainingPlans)
		mask.apply(&shared)
		if o.DropPrivatePrices {
			shared.dropPrivatePrices()
		}
		kept[i] = &shared
	}
	file, id, err := encode(ctx, s, kept)
	return Copy{file, id, kept}, err
}

// unmasked are the tables that name no account. A shared copy has a region's rows of each either
// unchanged or not at all.
var unmasked = []string{"market", "offering", "price", "spot_price", "interruption", "hyperpod_price"}

// clear deletes from a copy of the file all that may have changed. The rest, which is most of the
// file, stays, and is taken off the rows to write.
func (s *Snapshot) clear(ctx context.Context, conn *sql.Conn, shared *sharedRows, perRegion []*regionRows) (err error) {
	run := func(query string, args ...any) {
		if err == nil {
			_, err = conn.ExecContext(ctx, query, args...)
		}
	}
	if run("DELETE FROM snapshot; DELETE FROM region"); len(shared.types) == len(s.types) {
		shared.types, shared.accelerators = nil, nil
	} else {
		run("DELETE FROM accelerator; DELETE FROM instance_type")
	}
	for _, name := range s.RegionNames() {
		rows := &regionRows{}
		if at := slices.IndexFunc(perRegion, func(r *regionRows) bool { return r.name == name }); at >= 0 {
			rows = perRegion[at]
		}
		for _, t := range rows.tables() {
			if slices.Contains(unmasked, t.name) && t.count() > 0 {
				t.forget()
			} else {
				run("DELETE FROM "+t.name+" WHERE region = ?", name)
			}
		}
	}
	return err
}

func (o ShareOptions) split(s *Snapshot, all []*Region) (kept, dropped []*Region, err error) {
	keep, drop := map[*Region]bool{}, map[*Region]bool{}
	for i, typed := range slices.Concat(o.Regions, o.DropRegions) {
		if strings.TrimSpace(typed) == "" {
			return nil, nil, errors.New("the name of a region is empty")
		}
		r, err := s.FindRegion(typed)
		if err != nil {
			return nil, nil, err
		}
		keep[r], drop[r] = true, i >= len(o.Regions)
	}
	for _, r := range all {
		if (keep[r] || len(o.Regions) == 0) && !drop[r] {
			kept = append(kept, r)
		} else {
			dropped = append(dropped, r)
		}
	}
	if len(kept) == 0 {
		return nil, nil, errors.New("that leaves no region to share")
	}
	return kept, dropped, nil
}

func (r *Region) dropPrivatePrices() {
	drop := func(name SourceName) bool {
		source := r.Sources[name]
		if source.Origin == Private {
			r.Sources[name] = Source{Status: Unknown, ReadAt: source.ReadAt, Detail: "private prices were left out of this copy"}
		}
		return source.Origin == Private
	}
	if drop(SourcePrices) {
		r.Prices = nil
	}
	if drop(SourceSpotPrices) {
		r.SpotPrices = nil
	}
	if drop(SourceHyperPodPrices) {
		r.HyperPodPrices = nil
	}
	for i := range r.TrainingPlans {
		r.TrainingPlans[i].Fee = nil
	}
}

// mentions reports whether any of the region's facts is about a type.
func (r *Region) mentions(name string) bool {
	_, listed := r.Markets[name]
	planned := func(p TrainingPlan) bool {
		return slices.ContainsFunc(p.Blocks, func(b PlanBlock) bool { return b.Type == name })
	}
	return listed || len(r.Offerings[name]) > 0 || len(r.SpotPrices[name]) > 0 || r.Prices[name] > 0 || r.HyperPodPrices[name] > 0 ||
		slices.ContainsFunc(r.Running, func(u Running) bool { return u.Type == name }) ||
		slices.ContainsFunc(r.Reservations, func(c Reservation) bool { return c.Type == name }) ||
		slices.ContainsFunc(r.HyperPod, func(g HyperPodGroup) bool { return g.Type == name }) ||
		slices.ContainsFunc(r.TrainingPlans, planned)
}
