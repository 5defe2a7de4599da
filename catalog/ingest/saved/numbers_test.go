package saved

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/headroom/headroom/catalog"
)

// numbered has every figure that an import keeps, each between « and ».
var numbered = []string{
	`{"InstanceTypes": [{"InstanceType": "g9.xlarge", "VCpuInfo": {"DefaultVCpus": «4», "DefaultCores": «2», "DefaultThreadsPerCore": «2»},
		"MemoryInfo": {"SizeInMiB": «8192»}, "ProcessorInfo": {"SupportedArchitectures": ["x86_64"], "SustainedClockSpeedInGhz": «3.5»},
		"GpuInfo": {"Gpus": [{"Count": «1», "GpuPartitionSize": «0.5», "MemoryInfo": {"SizeInMiB": «1024»}}]},
		"NeuronInfo": {"NeuronDevices": [{"Count": «1», "CoreInfo": {"Count": «2»}}]},
		"NetworkInfo": {"MaximumNetworkCards": «2», "MaximumNetworkInterfaces": «4», "Ipv4AddressesPerInterface": «15», "EfaInfo": {"MaximumEfaInterfaces": «1»},
			"NetworkCards": [{"MaximumNetworkInterfaces": «2», "BaselineBandwidthInGbps": «50»}, {"NetworkCardIndex": 1, "BaselineBandwidthInGbps": «50»}]},
		"InstanceStorageInfo": {"TotalSizeInGB": «100»},
		"EbsInfo": {"MaximumEbsAttachments": «28», "EbsOptimizedInfo": {"BaselineBandwidthInMbps": «1», "MaximumBandwidthInMbps": «2», "BaselineIops": «3»}}}]}`,
	`{"SpotPriceHistory": [{"AvailabilityZone": "us-east-1a", "InstanceType": "c5.xlarge", "ProductDescription": "Linux/UNIX", "SpotPrice": "«0.06»"}]}`,
	`{"PriceList": [{"product": {"attributes": {"instanceType": "c5.xlarge", "regionCode": "us-east-1"}},
		"terms": {"OnDemand": {"a": {"priceDimensions": {"b": {"unit": "Hrs", "pricePerUnit": {"USD": "«0.17»"}}}}}}}]}`,
	strings.Replace(bulkCSV(0), "0.1700000000", "«0.17»", 1),
	strings.Replace(quotaFile("111122223333", "L-417A185B", 8), "8.0", "«8»", 1),
	listOf("Subnets", strings.Replace(subnet("subnet-1", 251), "251", "«251»", 1)),
	`{"CapacityReservations": [{"CapacityReservationId": "cr-1", "InstanceType": "c5.xlarge", "AvailabilityZone": "us-east-1a", "State": "active",
		"TotalInstanceCount": «4», "AvailableInstanceCount": «2»}]}`,
	`{"TrainingPlanSummaries": [{"TrainingPlanArn": "arn:aws:sagemaker:us-east-1:111122223333:training-plan/p", "Status": "Active",
		"TotalInstanceCount": «4», "AvailableInstanceCount": «2», "UpfrontFee": "«100»", "CurrencyCode": "USD",
		"ReservedCapacitySummaries": [{"InstanceType": "ml.c5.xlarge", "AvailabilityZone": "us-east-1a", "TotalInstanceCount": «4»}]}]}`,
	`{"ClusterArn": "arn:aws:sagemaker:us-east-1:111122223333:cluster/c", "InstanceGroups": [{"InstanceType": "ml.c5.xlarge", "CurrentCount": «3», "TargetCount": «4»,
		"InstanceTypeDetails": [{"InstanceType": "ml.m5.xlarge", "CurrentCount": «1»}]}],
		"RestrictedInstanceGroups": [{"InstanceType": "ml.c5.xlarge", "CurrentCount": «1», "TargetCount": «1»}]}`,
	"type,price\nc5.xlarge,«0.1»\n",
	"type,monthly price\nc5.xlarge,«73»\n",
	"class,market,limit\nP,spot,«96»\n",
}

var (
	figure = regexp.MustCompile(`«[^»]*»`)
	unmark = strings.NewReplacer("«", "", "»", "")
)

// imported returns the notes and the stored region of a file, or else the fault as it is shown.
func imported(t *testing.T, base *catalog.Snapshot, text string) ([]string, *catalog.Region, error) {
	result, err := attempt(t, over(base), unmark.Replace(text))
	if err != nil {
		return nil, nil, err
	}
	if _, err := catalog.Encode(t.Context(), result.Regions); err != nil {
		return nil, nil, result.Blame(t.Context(), err)
	}
	return result.Notes, result.Regions[0], nil
}

func TestAnImpossibleFigureIsRefusedOrNoted(t *testing.T) {
	base := smallBase(t)
	for _, text := range numbered {
		usual, _, err := imported(t, base, text)
		if err != nil {
			t.Fatal(err)
		}
		// The last span takes all the figures at once, where two that overflow could cancel out.
		for _, span := range append(figure.FindAllStringIndex(text, -1), []int{0, len(text)}) {
			for _, odd := range []string{"-1", "-1e300", "9223372036854775807", "18446744073709551617", "1e300", "1e999", "NaN", "Infinity"} {
				changed := text[:span[0]] + figure.ReplaceAllString(text[span[0]:span[1]], odd) + text[span[1]:]
				notes, _, err := imported(t, base, changed)
				if err == nil && slices.Equal(notes, usual) || err != nil && !strings.HasPrefix(err.Error(), "1: ") {
					t.Errorf("%s after %q: %v", odd, text[max(0, span[0]-40):span[0]], err)
				}
			}
		}
	}
}

func TestAPriceOfZeroIsUnknown(t *testing.T) {
	base := smallBase(t)
	for _, text := range numbered {
		for _, zero := range []string{"0", "0.0000001"} {
			_, r, err := imported(t, base, figure.ReplaceAllString(text, zero))
			if err != nil {
				continue
			}
			if _, priced := r.Prices["c5.xlarge"]; priced || len(r.SpotPrices) > 0 {
				t.Errorf("%s in %.30q gave %v and %v", zero, text, r.Prices, r.SpotPrices)
			}
		}
	}
}
