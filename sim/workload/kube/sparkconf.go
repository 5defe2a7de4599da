package kube

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/headroom/headroom/sim/workload"

	k8sresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/headroom/headroom/sim/workload/kube/manifest"
	"github.com/headroom/headroom/sim/workload/spark"
)

// sparkConf reads an application's settings. Each may be a field of the manifest or a key of its
// sparkConf; the field wins, since the operator passes it to spark-submit later.
type sparkConf struct {
	manifest.Value
	place  place
	faults workload.Faults
}

// setting is the first of a field and some keys that is given, or the zero Value.
func (c *sparkConf) setting(field manifest.Value, keys ...string) manifest.Value {
	for _, key := range keys {
		if field.Shape == manifest.Null {
			field = c.Get(key)
		}
	}
	return field
}

func (c *sparkConf) key(keys ...string) manifest.Value { return c.setting(manifest.Value{}, keys...) }

// parsed returns nil for a setting that is not given, or is at fault.
func parsed[T any](c *sparkConf, v manifest.Value, parse func(string) (T, error)) *T {
	if v.Shape == manifest.Null {
		return nil
	}
	value, err := parse(v.Text)
	if err != nil {
		c.faults.Add(c.place.on(manifest.Line(v.Line)).faultf("%s: %w", v.Key, err))
		return nil
	}
	return &value
}

func (c *sparkConf) size(v manifest.Value, bare int64) *int64 {
	return parsed(c, v, func(text string) (int64, error) { return spark.ParseSize(text, bare) })
}

func (c *sparkConf) whole(v manifest.Value) *int64 { return parsed(c, v, manifest.Whole) }

func (c *sparkConf) quantity(v manifest.Value) *k8sresource.Quantity {
	return parsed(c, v, manifest.Quantity)
}

func (c *sparkConf) factor(v manifest.Value) *float64 {
	const largest = 100
	return parsed(c, v, func(text string) (float64, error) {
		factor, err := strconv.ParseFloat(text, 64)
		if err != nil || !(factor >= 0 && factor <= largest) {
			return 0, fmt.Errorf("%q is not a factor from 0 to %d, such as 0.1", text, largest)
		}
		return factor, nil
	})
}

func (c *sparkConf) enabled(key string) bool { return strings.EqualFold(c.Get(key).Text, "true") }

// under returns the settings whose keys have a prefix, without it.
func (c *sparkConf) under(prefix string) map[string]string {
	settings := map[string]string{}
	for _, member := range c.Children {
		if key, found := strings.CutPrefix(member.Key, prefix); found {
			settings[key] = member.Text
		}
	}
	return settings
}
