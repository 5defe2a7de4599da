package ingest

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	sagemakertypes "github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
)

func (f *Facts) setTrainingPlans(r *catalog.Region) (result outcome) {
	var plans []catalog.TrainingPlan
	lostBlocks, lostFees := 0, 0
	for _, record := range f.TrainingPlans {
		if aws.ToString(record.TrainingPlanArn) == "" {
			continue
		}
		plan := catalog.TrainingPlan{
			ARN: *record.TrainingPlanArn, Name: aws.ToString(record.TrainingPlanName), Status: string(record.Status),
			ForHyperPod: slices.Contains(record.TargetResources, sagemakertypes.SageMakerResourceNameHyperpodCluster),
			Total:       whole(record.TotalInstanceCount), Available: whole(record.AvailableInstanceCount),
			Start: instant(record.StartTime), End: instant(record.EndTime),
			Blocks: planBlocks(r, record.ReservedCapacitySummaries),
		}
		switch fee, err := resource.ParseMoney(aws.ToString(record.UpfrontFee)); {
		case aws.ToString(record.CurrencyCode) != "USD" || record.UpfrontFee == nil:
		case err != nil:
			lostFees++
		default:
			plan.Fee = &fee
		}
		lostBlocks += len(record.ReservedCapacitySummaries) - len(plan.Blocks)
		plans = append(plans, plan)
	}
	result.dropped(len(f.TrainingPlans)-len(plans), "plan", "had no ARN")
	result.dropped(lostBlocks, "block", "lacked a type or a known zone")
	if lostFees > 0 {
		result.note = "the fee of " + resource.Plural(lostFees, "plan") + " could not be read"
	}
	r.TrainingPlans = distinct(plans, func(p catalog.TrainingPlan) string { return p.ARN })
	result.count = len(r.TrainingPlans)
	return result
}

func planBlocks(r *catalog.Region, records []sagemakertypes.ReservedCapacitySummary) (blocks []catalog.PlanBlock) {
	for _, record := range records {
		block := catalog.PlanBlock{
			Type: ec2Name(record.InstanceType), ZoneID: zoneID(r, record.AvailabilityZoneId, record.AvailabilityZone),
			Status: string(record.Status), Count: whole(record.TotalInstanceCount),
			Start: instant(record.StartTime), End: instant(record.EndTime),
		}
		if block.Type != "" && block.ZoneID != "" {
			blocks = append(blocks, block)
		}
	}
	slices.SortFunc(blocks, func(a, b catalog.PlanBlock) int {
		return cmp.Or(a.Start.Compare(b.Start), a.End.Compare(b.End), cmp.Compare(a.Type, b.Type), cmp.Compare(a.ZoneID, b.ZoneID),
			cmp.Compare(a.Count, b.Count), cmp.Compare(a.Status, b.Status))
	})
	return blocks
}
