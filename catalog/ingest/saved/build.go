package saved

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/headroom/headroom/catalog"
)

type builder struct {
	Options
	inputs  []*input
	outputs []*input // those that are the output of a call to one region
	account string
	regions map[string]*catalog.Region
	types   map[string]*catalog.InstanceType
	notes   []string
}

// Finish joins the files with each other and with the base, which it leaves unchanged. Call it once.
func (im *Importer) Finish() (*Result, error) {
	b := &builder{Options: im.options, inputs: im.inputs, regions: map[string]*catalog.Region{}}
	b.outputs = slices.DeleteFunc(slices.Clone(b.inputs), func(in *input) bool { return in.call == nil || in.call == identityCall })
	for _, step := range []func() error{b.loadBase, b.findAccount, b.place, b.layOutputs, b.layTables} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if len(b.touched()) == 0 {
		return nil, errors.New("the files hold nothing to import; `headroom snapshot import --commands` prints the commands whose output does")
	}
	result := &Result{builder: b}
	types := b.allTypes()
	if len(types) == 0 {
		b.notef("the snapshot has no instance types; add --base bundled, or the output of %s", typesCall.command)
	}
	for _, name := range slices.Sorted(maps.Keys(b.regions)) {
		region := *b.regions[name]
		region.Types = types
		result.Regions = append(result.Regions, &region)
	}
	for _, in := range b.inputs {
		result.Files = append(result.Files, Taken{in.name, in.what, in.count, in.regions, in.date})
	}
	result.Notes = b.notes
	return result, nil
}

func (b *builder) notef(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

func newRegion(name string) *catalog.Region {
	return &catalog.Region{Name: name, Sources: map[catalog.SourceName]catalog.Source{}}
}

// region gives a region as it stands, which is empty if the snapshot lacks it so far.
func (b *builder) region(name string) *catalog.Region {
	return cmp.Or(b.regions[name], newRegion(name))
}

func (b *builder) allTypes() []*catalog.InstanceType {
	return slices.SortedFunc(maps.Values(b.types), catalog.CompareTypes)
}

func (b *builder) addTypes(types []*catalog.InstanceType) {
	for _, t := range types {
		put(&b.types, t.Name, t)
	}
}

// touched gives the sorted names of the regions that the files speak of.
func (b *builder) touched() (names []string) {
	for _, in := range b.inputs {
		names = append(names, in.regions...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (b *builder) loadBase() error {
	if b.Base == nil {
		return nil
	}
	for _, name := range b.Base.RegionNames() {
		region, err := b.Base.Region(name)
		if err != nil {
			return err
		}
		b.regions[name] = region
		b.addTypes(region.Types)
	}
	return nil
}

func (b *builder) findAccount() error {
	var from string
	for _, in := range b.inputs {
		switch {
		case in.account == "":
		case b.account == "":
			b.account, from = in.account, in.name
		case in.account != b.account:
			return fmt.Errorf("%s: is of account %s, and %s of account %s; a snapshot is of one account", in.name, in.account, from, b.account)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.regions)) {
		r := b.regions[name]
		madeUp := slices.ContainsFunc(catalog.SourceNames, func(s catalog.SourceName) bool { return r.Sources[s].Origin == catalog.MadeUp })
		if b.account != "" && r.Account != "" && r.Account != b.account && !madeUp {
			return fmt.Errorf("%s: is of account %s, and the base of account %s, or of a stand-in if it was shared; build on the account's own snapshot, or on bundled",
				from, b.account, r.Account)
		}
	}
	return nil
}

func (b *builder) layOutputs() error {
	var described [][]*catalog.InstanceType
	for _, name := range b.touched() {
		r, err := b.readRegion(name)
		if err != nil {
			return err
		}
		described = append(described, r.Types)
		b.layOutput(r)
	}
	// The first region by name describes a type, as in catalog.Encode.
	for _, types := range slices.Backward(described) {
		b.addTypes(types)
	}
	return nil
}

func (b *builder) layOutput(r *catalog.Region) {
	read := slices.DeleteFunc(slices.Clone(catalog.SourceNames), func(s catalog.SourceName) bool { return r.Sources[s].Origin == "" })
	switch b.Coverage {
	case Whole:
	case Filtered:
		for _, source := range read {
			qualify(r.Sources, source, catalog.Partial, "from filtered output")
		}
	default:
		doubt(r, b.region(r.Name), len(b.types))
	}
	b.lay(r, b.Coverage)
	for _, source := range read {
		if s := r.Sources[source]; s.Detail != "" {
			b.notef("%s of %s: %s (%s)", source, r.Name, s.Status, s.Detail)
		}
	}
}

// readRegion gives what the files, but for tables, say of a region.
func (b *builder) readRegion(name string) (*catalog.Region, error) {
	old, g := b.region(name), newGathering(name)
	r := &catalog.Region{}
	// The base's zones turn zone names into IDs, unless the files have their own.
	if old.Sources[catalog.SourceZones].Origin != catalog.MadeUp {
		r.Zones = old.Zones
	}
	for _, in := range slices.Backward(b.inputs) {
		switch {
		case !slices.Contains(in.regions, name):
		case in.prices != nil:
			g.addPrices(in)
		case in.bands != nil:
			g.mark(catalog.SourceInterruptions, in)
			in.count += keepKeys(&r.Interruptions, in.bands[name])
		default:
			if err := b.checkZoneNames(in, r.Zones); err != nil {
				return nil, err
			}
			g.addOutput(in)
			if g.Account = cmp.Or(b.account, g.Account); g.Account == "" && slices.Contains(in.owners, old.Account) {
				g.Account = old.Account
			}
		}
	}
	g.noteMissingCalls()
	if g.calls[spotRequestsCall] && !g.calls[instancesCall] {
		b.notef("spot requests of %s: not counted, without %s", name, instancesCall.command)
	}
	g.Apply(r)
	if source, present := g.Sources[catalog.SourceInterruptions]; present {
		r.Sources[catalog.SourceInterruptions] = source
	}
	return r, nil
}

// checkZoneNames refuses offerings by zone name when nothing gives the account's names their IDs.
func (b *builder) checkZoneNames(in *input, baseZones []catalog.Zone) error {
	byName := slices.ContainsFunc(in.output.InstanceTypeOfferings, func(o ec2types.InstanceTypeOffering) bool {
		return o.LocationType == ec2types.LocationTypeAvailabilityZone
	})
	inFiles := slices.ContainsFunc(b.outputs, func(other *input) bool { return other.call == zonesCall && other.regions[0] == in.regions[0] })
	inBase := slices.ContainsFunc(baseZones, func(z catalog.Zone) bool { return z.Name != "" })
	if byName && !inFiles && !inBase {
		return fmt.Errorf("%s: lists offerings by zone name, and names differ between accounts; add the same account's zones:\n  %s", in.name, zonesCall.line())
	}
	return nil
}

func (b *builder) layTables() error {
	for _, in := range b.inputs {
		if in.table != nil {
			if err := b.layTable(in); err != nil {
				return err
			}
		}
	}
	return nil
}
