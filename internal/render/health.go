package render

import (
	"cmp"
	"fmt"

	"planner/planner"
	"planner/planner/health"
	"planner/planner/words"
)

// Checklist draws the outcome of the checks.
func (p *Page) Checklist(list health.Checklist) {
	p.grade(list)
	p.outcome(list)
}

// Health draws the outcome of the checks on a running group, with its figures.
func (p *Page) Health(h *health.Health) {
	p.grade(h.Checklist)
	members, imbalance, rebalances := orUnknown(h.ActiveMembers), "unknown", "unknown"
	if h.ExpectedMembers != nil {
		members += fmt.Sprintf(" of %d", *h.ExpectedMembers)
	}
	if h.Imbalance != nil {
		imbalance = fmt.Sprintf("%.2f (%s)", *h.Imbalance, h.LoadFrom)
	}
	if count := h.Rebalances; count != nil {
		if rebalances = fmt.Sprint(count.LastHour); !count.Exact {
			rebalances += " or more"
		}
	}
	p.Table([]string{"state", "members", "partitions", "lag", "imbalance", "rebalances in the last hour"},
		[][]string{{cmp.Or(h.State, "unknown"), members, orUnknown(h.AssignedPartitions), orUnknown(h.TotalLag), imbalance, rebalances}})
	p.outcome(h.Checklist)
}

func orUnknown[T int | int64](value *T) string {
	if value == nil {
		return "unknown"
	}
	return fmt.Sprint(*value)
}

func (p *Page) grade(list health.Checklist) {
	counts := map[planner.Severity]int{}
	for _, f := range list.Findings {
		counts[f.Severity]++
	}
	p.Heading("Status: %s (%s, %s, %d info)", list.Status,
		words.Plural(counts[planner.Error], "error"), words.Plural(counts[planner.Warning], "warning"), counts[planner.Info])
}

func (p *Page) outcome(list health.Checklist) {
	p.Findings(list.Findings)
	if len(list.Reasons) > 0 {
		p.Paragraph("Not checked:")
		p.List(list.Reasons)
	}
}
