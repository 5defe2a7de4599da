package ingest

import (
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/headroom/headroom/catalog"
)

func (f *Facts) setZones(r *catalog.Region) outcome {
	var zones []catalog.Zone
	var withoutID []string
	for _, z := range f.Zones {
		if aws.ToString(z.ZoneId) == "" {
			withoutID = append(withoutID, aws.ToString(z.ZoneName))
			continue
		}
		zones = append(zones, catalog.Zone{
			ID: *z.ZoneId, Name: aws.ToString(z.ZoneName), Kind: aws.ToString(z.ZoneType), State: string(z.State),
		})
	}
	r.Zones = distinct(zones, func(z catalog.Zone) string { return z.ID })
	result := outcome{count: len(r.Zones)}
	result.leftOut("no zone ID", withoutID)
	return result
}

// zoneID gives a record's zone ID, or else that of its zone name; empty if neither is known.
func zoneID(r *catalog.Region, id, name *string) string {
	if aws.ToString(id) != "" {
		return *id
	}
	for _, z := range r.Zones {
		if z.Name != "" && z.Name == aws.ToString(name) {
			return z.ID
		}
	}
	return ""
}

// noZoneID is why a record is left out when zoneID has no answer.
const noZoneID = "had no zone ID, nor the name of a known zone"
