package ecs

import (
	"cmp"
	"strconv"
	"strings"
)

// defaultCluster is the cluster of a service that names none.
const defaultCluster = "default"

// service is what is kept of a service until it is joined to its task definition.
type service struct {
	place
	resourceID    string
	cluster, name string // the cluster is empty if the file leaves it open
	// The definition is a resource of the same template, or a family and perhaps a revision.
	definitionID, family string
	revision             int64

	count                            int64
	counted, daemon, fargate, closed bool
	rules
}

func readService(v value, logicalID string) service {
	name, _ := v.get("serviceName").label()
	s := service{place: v.place(), resourceID: v.doc.resourceID(logicalID), name: cmp.Or(name, logicalID), rules: readRules(v)}
	if s.cluster = lastName(v.get("cluster").or(v.get("clusterArn"))); !v.has("cluster") && !v.has("clusterArn") {
		s.cluster = defaultCluster
	}
	var named string
	s.definitionID, named = v.get("taskDefinition").reference()
	family, revision, _ := strings.Cut(named, ":")
	s.family = family
	s.revision, _ = strconv.ParseInt(revision, 10, 64) // none means the latest

	count := v.get("desiredCount")
	s.count, s.counted = count.count(), count.exists()
	s.daemon = strings.EqualFold(v.get("schedulingStrategy").text(), "DAEMON")
	s.closed = v.raw("status").scalar() == "INACTIVE" || v.raw("status").scalar() == "DRAINING"
	s.fargate = v.get("launchType").scalar() == "FARGATE"
	for _, strategy := range v.get("capacityProviderStrategy").elements() {
		s.fargate = s.fargate || strings.HasPrefix(strategy.raw("capacityProvider").scalar(), "FARGATE")
	}
	return s
}

// lastName returns a name, or the name that ends an ARN; empty if it is not known.
func lastName(v value) string {
	text, _ := v.label()
	return text[strings.LastIndex(text, "/")+1:]
}
