package ecs

import (
	"strings"
)

// target is the range in which Application Auto Scaling keeps a service.
type target struct {
	// The service is a resource of the same template, or a name in a cluster.
	serviceID, cluster, name string
	least, most              int64
}

func (f *format) addTarget(v value) {
	if v.get("scalableDimension").scalar() != "ecs:service:DesiredCount" {
		f.read.Skip("scaling target", "is not of an ECS service", 1)
		return
	}
	least, most, id := v.get("minCapacity"), v.get("maxCapacity"), v.get("resourceId")
	t := target{least: least.count(), most: most.count()}
	if !least.exists() || !most.exists() || t.least > t.most {
		most.failf("a scaling target needs a MinCapacity, and a MaxCapacity no lower")
	}
	t.serviceID, t.name = id.reference()
	if parts := strings.Split(id.spell(), "/"); len(parts) == 3 && !strings.Contains(parts[1], "${") {
		t.cluster = parts[1]
	}
	f.targets = append(f.targets, t)
}

// scales reports whether the target is that of a service.
func (t target) scales(s service) bool {
	if t.serviceID != "" {
		return t.serviceID == s.resourceID
	}
	return t.name == s.name && (t.cluster == s.cluster || t.cluster == "" || s.cluster == "")
}
