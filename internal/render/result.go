package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"planner/planner"
	"planner/planner/words"
)

// Result adds an assignment, with a load bar for each consumer, and its figures and findings.
func (p *Page) Result(r *planner.Result) {
	p.Heading("Strategy %s, %s", r.Strategy, promise(r.Certainty, r.Candidates))
	p.Shares(r.Consumers, r.Summary)
	p.candidates(r.Candidates)
	p.Summary(r.Summary)
	p.Findings(r.Findings)
	p.steps(r)
}

func promise(certainty planner.Certainty, open []planner.Candidates) string {
	if len(open) > 0 {
		return fmt.Sprintf("certainty %s: these owners, but for %s", certainty, words.Plural(len(open), "open partition"))
	}
	return fmt.Sprintf("certainty %s: %s", certainty, certainty.Meaning())
}

func (p *Page) candidates(open []planner.Candidates) {
	const most = 20
	var rows [][]string
	for _, c := range open[:min(len(open), most)] {
		rows = append(rows, []string{c.String(), strings.Join(c.Owners, " or ")})
	}
	if len(open) > most {
		rows = append(rows, []string{fmt.Sprintf("and %d more", len(open)-most), "…"})
	}
	if len(rows) > 0 {
		p.Table([]string{"OPEN PARTITION", "OWNER"}, rows)
	}
}

// Shares adds the table of consumers. A bar shows a consumer's load as a multiple of its fair share.
func (p *Page) Shares(shares []planner.Share, sum planner.Summary) {
	totalWeight := 0.0
	for _, share := range shares {
		totalWeight += share.Weight
	}
	header := []string{"CONSUMER", ">WEIGHT", ">LOAD", ">USED", ">SHARE", "", ">COUNT", "PARTITIONS"}
	var rows [][]string
	for _, share := range shares {
		multiple, used := 0.0, ""
		if sum.TotalLoad > 0 {
			multiple = share.Load / sum.TotalLoad * (totalWeight / share.Weight)
		}
		if share.Utilisation != nil {
			used = words.Percent(*share.Utilisation)
		}
		owned := "(idle)"
		if share.Partitions.Len() > 0 {
			owned = Clip(share.Partitions.String(), 100)
		}
		rows = append(rows, []string{
			share.ID, words.Figure(share.Weight), words.Figure(share.Load), used, fmt.Sprintf("%.2fx", multiple),
			Bar(multiple, sum.Imbalance), strconv.Itoa(share.Partitions.Len()), owned,
		})
	}
	if sum.PeakUtilisation == nil {
		header = slices.Delete(header, 3, 4)
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 3, 4)
		}
	}
	p.Table(header, rows)
}

// Summary adds a result's figures.
func (p *Page) Summary(sum planner.Summary) {
	text := fmt.Sprintf("Imbalance %.3f (no assignment goes below %.3f).", sum.Imbalance, sum.LowerBound)
	if sum.Optimal {
		text = fmt.Sprintf("Imbalance %.3f, which is optimal.", sum.Imbalance)
	}
	if sum.WorstImbalance != nil && *sum.WorstImbalance >= sum.Imbalance+0.0005 {
		text += fmt.Sprintf(" It can be as bad as %.3f.", *sum.WorstImbalance)
	}
	if sum.Moves > 0 {
		text += fmt.Sprintf(" %s of %s, with a load of %s.",
			words.Plural(sum.Moves, "move"), words.Plural(sum.Partitions, "partition"), words.Figure(sum.MovedLoad))
	}
	p.Paragraph("%s", text)
}

// Findings adds one line for each finding.
func (p *Page) Findings(findings []planner.Finding) {
	var lines []string
	for _, f := range findings {
		line := fmt.Sprintf("%s %s: %s", f.Severity, f.Code, f.Message)
		if f.Fix != "" {
			line += ". Fix: " + f.Fix
		}
		lines = append(lines, line)
	}
	p.List(lines)
}
