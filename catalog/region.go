// Package catalog is a snapshot of what EC2 offers an account, as plain Go values, and the SQLite
// file that holds it. It knows nothing of simulations or of the AWS SDK.
package catalog

import (
	"time"

	"github.com/headroom/headroom/resource"
)

// Region is all that a snapshot knows of one region. It is shared between requests: never change it.
// A key missing from a map is unknown unless the map's source is Complete.
type Region struct {
	Name string
	// Types is every type in the snapshot, sold here or not, ordered by CompareTypes.
	Types []*InstanceType

	Zones     []Zone                    // ordered by ID
	Markets   map[string]Markets        // by type, for those that the region lists
	Offerings map[string][]string       // by type, the sorted IDs of the zones that sell it
	Prices    map[string]resource.Money // by type, Linux on-demand for one hour; never 0
	Quotas    map[string]Quota          // by quota code

	// PricesFrom is the region whose Prices these are, in a copy that borrows them.
	PricesFrom string

	SpotPrices     map[string]map[string]resource.Money // by type and zone ID; never 0
	Interruptions  map[string]Interruption              // by type
	HyperPodPrices map[string]resource.Money            // by type, without "ml."; never 0

	// Account is the account's number, or its stand-in; empty if unknown.
	Account string
	// The lists are in a fixed order, whatever the order in which they were read.
	Running       []Running
	Subnets       []Subnet
	Reservations  []Reservation
	Interfaces    int64 // network interfaces in use
	HyperPod      []HyperPodGroup
	TrainingPlans []TrainingPlan

	Sources map[SourceName]Source
}

// Zone is an availability, local or Wavelength zone.
type Zone struct {
	ID    string // the same in every account
	Name  string // this account's name for it; empty if unknown
	Kind  string // "availability-zone", "local-zone" or "wavelength-zone"
	State string // "available", "constrained" and so on; empty if unknown
}

// Markets says how a type can be bought in a region.
type Markets struct {
	OnDemand, Spot, CapacityBlock bool
}

// SourceName names one kind of fact.
type SourceName string

// The kinds of fact in a snapshot.
const (
	SourceZones     SourceName = "zones"
	SourceTypes     SourceName = "instance-types"
	SourceOfferings SourceName = "offerings"
	SourceQuotas    SourceName = "ec2-quotas"
	SourcePrices    SourceName = "prices"

	SourceSpotPrices     SourceName = "spot-prices"
	SourceInterruptions  SourceName = "spot-interruptions"
	SourceSubnets        SourceName = "subnets"
	SourceInstances      SourceName = "instances"
	SourceReservations   SourceName = "reservations"
	SourceInterfaceQuota SourceName = "interface-quota"
	SourceInterfaces     SourceName = "interfaces"
	SourceHyperPodQuotas SourceName = "hyperpod-quotas"
	SourceHyperPodUsage  SourceName = "hyperpod-usage"
	SourceHyperPodPrices SourceName = "hyperpod-prices"
	SourceTrainingPlans  SourceName = "training-plans"
)

// SourceNames lists every kind of fact, in the order in which they are shown.
var SourceNames = []SourceName{
	SourceZones, SourceTypes, SourceOfferings, SourcePrices, SourceSpotPrices, SourceInterruptions,
	SourceQuotas, SourceInstances, SourceReservations, SourceSubnets, SourceInterfaceQuota, SourceInterfaces,
	SourceHyperPodQuotas, SourceHyperPodUsage, SourceHyperPodPrices, SourceTrainingPlans,
}

// Origin says how a source got into the snapshot.
type Origin string

// The origins.
const (
	Live     Origin = "live"
	Imported Origin = "imported" // from saved output of AWS's
	// Private is a team's own table, such as of negotiated prices.
	Private Origin = "private"
	MadeUp  Origin = "made-up"
)

// Status says how much of a source was read.
type Status string

// A source that was never tried has no entry, which counts as Unknown.
const (
	Complete Status = "complete"
	Partial  Status = "partial"
	Unknown  Status = "unknown"
)

// Source records how one kind of fact was read in one region.
type Source struct {
	Status Status
	Origin Origin
	ReadAt time.Time
	Detail string // why it is not complete, with the IAM action that was missing, or where it came from
}
