// Package commitments reads a table of Savings Plans and Reserved Instances.
package commitments

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

type format struct{ read []workload.Commitment }

// New returns the format of tables of commitments.
func New() workload.Format { return &format{} }

// The headings of each column, the likeliest first.
var (
	kindHeadings     = []string{"kind", "plantype", "savingsplantype", "type"}
	coversHeadings   = []string{"covers", "instancetype", "instancefamily", "family"}
	countHeadings    = []string{"count", "instancecount", "instances", "quantity"}
	hourlyHeadings   = []string{"usd_per_hour", "usdh", "hourly", "commitment", "hourlycommitment", "rate", "hourlyrate", "priceperhour"}
	discountHeadings = []string{"discount", "discountpercent", "saving", "savingpercent"}
	// ownHeadings are in no other kind of table.
	ownHeadings = []string{"covers", "plantype", "savingsplantype", "commitment", "hourlycommitment"}

	reserved = regexp.MustCompile(`(?i)reserved|^ris?$`)
	plan     = regexp.MustCompile(`(?i)savings?.?plan|sp$`)
)

// score counts the columns that a row names, if there are two or more.
func score(cells []string) (known int) {
	for _, headings := range [][]string{kindHeadings, coversHeadings, countHeadings, hourlyHeadings, discountHeadings} {
		known += min(1, sheet.Find(cells, headings)+1)
	}
	if known < 2 {
		return 0
	}
	return known
}

func kindOf(text string) workload.CommitmentKind {
	switch lower := strings.ToLower(text); {
	case reserved.MatchString(text):
		return workload.Reserved
	case strings.Contains(lower, "instance") && plan.MatchString(text), sheet.Key(text) == "ec2instance":
		return workload.InstancePlan
	case plan.MatchString(text) && !strings.Contains(lower, "sagemaker"), lower == "compute":
		return workload.ComputePlan
	}
	return ""
}

// Claims also takes a table that lacks rows or a column, if it can be nothing else, so that Read can say so.
func (*format) Claims(head []byte) bool {
	t, err := sheet.Peek(head, sheet.Options{Score: score})
	if err != nil {
		return false
	}
	header := t.Header.Cells
	has := func(headings ...string) bool { return sheet.Find(header, headings) >= 0 }
	// "Compute" alone is AWS's name for a plan, but under a plain heading it may be a kind of machine.
	kinds := sheet.Find(header, kindHeadings)
	ofPlans := strings.Contains(sheet.Key(t.Header.Cell(kinds)), "plan")
	named := slices.ContainsFunc(t.Values(kinds), func(text string) bool { return kindOf(text) != "" && (ofPlans || !strings.EqualFold(text, "compute")) })
	switch {
	case named && has(hourlyHeadings...):
		return true
	case 2*score(header) <= len(header):
		return false
	default:
		// With types, counts and "reserved", it may be a table of nodes.
		return has(ownHeadings...) || named && !has("instancetype") || has(discountHeadings...) && (named || len(t.Rows) == 0)
	}
}

func (f *format) Read(ctx context.Context, name string, content io.Reader) error {
	t, err := sheet.Read(ctx, content, sheet.Options{Score: score})
	if err != nil {
		return &workload.FileError{File: name, Line: sheet.LineOf(err), Err: err}
	}
	column := func(headings []string) int { return sheet.Find(t.Header.Cells, headings) }
	for _, needed := range [][]string{kindHeadings, hourlyHeadings} {
		if column(needed) < 0 {
			return workload.Faultf(name, t.Header.Line, "this table of commitments has no column %s; its columns are kind, covers, count, usd_per_hour and discount", needed[0])
		}
	}
	if len(t.Rows) == 0 {
		return workload.Faultf(name, t.Header.Line, "this table of commitments has no rows under its header")
	}
	notation := t.Notation(column(countHeadings), column(hourlyHeadings), column(discountHeadings))
	var faults sheet.Faults
	for _, row := range t.Rows {
		kind := kindOf(row.Cell(column(kindHeadings)))
		if row.IsTotal() || kind == "" && !row.HasDigits() {
			continue
		}
		errs := [4]error{t.CheckWidth(row)}
		cell := func(headings []string, whole bool) string {
			plain, err := notation.Plain(strings.TrimPrefix(row.Cell(column(headings)), "$"), whole)
			errs[0] = cmp.Or(errs[0], err)
			if sheet.IsNone(plain) {
				return "0"
			}
			return plain
		}
		c := workload.Commitment{Kind: kind, Covers: strings.ToLower(row.Cell(column(coversHeadings)))}
		c.Count, errs[1] = resource.ParseCount(cell(countHeadings, true))
		c.Hourly, errs[2] = resource.ParseMoney(cell(hourlyHeadings, false))
		discount := strings.ReplaceAll(cell(discountHeadings, false), " ", "")
		if c.Discount.UnmarshalText([]byte(discount)) != nil {
			errs[3] = c.Discount.UnmarshalText([]byte(strings.TrimSuffix(discount, "%") + "%")) // 28 is a percentage, as 0.28 is not
		}
		if err := cmp.Or(append(errs[:], c.Check())...); err != nil {
			faults.Add(workload.Faultf(name, row.Line, "%w", err))
		}
		f.read = append(f.read, c)
	}
	return faults.Err()
}

func (f *format) Finish(set *workload.Set) error {
	set.Commitments = append(set.Commitments, f.read...)
	return nil
}
