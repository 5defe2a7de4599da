package ingest

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/headroom/headroom/catalog"
)

func (f *Facts) setOfferings(r *catalog.Region) (result outcome) {
	r.Offerings = map[string][]string{}
	unplaced := 0
	for _, o := range f.Offerings {
		name, zone := string(o.InstanceType), ""
		switch o.LocationType {
		case ec2types.LocationTypeAvailabilityZoneId:
			zone = aws.ToString(o.Location)
		case ec2types.LocationTypeAvailabilityZone:
			zone = zoneID(r, nil, o.Location)
		}
		if zone == "" {
			unplaced++
		} else if at, found := slices.BinarySearch(r.Offerings[name], zone); !found {
			r.Offerings[name] = slices.Insert(r.Offerings[name], at, zone)
			result.count++
		}
	}
	result.dropped(unplaced, "offering", noZoneID)
	return result
}
