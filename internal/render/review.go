package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/review"
	"planner/planner/words"
)

// Review adds a pre-deploy review. Its length does not depend on the size of the group: JSON has the whole lists.
func (p *Page) Review(r *review.Assessment) {
	most := 40
	if p.Markdown {
		most = 10
	}
	title := "Review"
	if r.Group != "" {
		title += " of " + Clip(r.Group, 80)
	}
	if r.Baseline != "" {
		title += " against " + Clip(r.Baseline, 120)
	}
	p.Heading("%s: %s", title, strings.ToUpper(string(r.Verdict)))
	p.List(first(r.Notes, most, func(note string) string { return Clip(note, 400) }))
	if len(r.Changes) > 0 {
		p.changes(first(r.Changes, 2*most, changeLine))
	} else if r.Before != nil && r.After != nil {
		p.Paragraph("No changes to the config.")
	}
	p.sides(r.Before, r.After)
	if r.Moves != nil {
		p.moves(r.Moves, r.After, most)
	}
	if len(r.NewlyIdle) > 0 {
		p.Paragraph("Newly idle: %s.", Clip(words.List(r.NewlyIdle, most), 400))
	}
	if r.Before == nil {
		p.someFindings("Findings", r.Findings, most)
	} else {
		p.someFindings("New findings", r.Findings, most)
	}
	if len(r.Resolved) > 0 {
		codes := first(r.Resolved, len(r.Resolved), func(f planner.Finding) string { return f.Code })
		p.Paragraph("Resolved: %s.", words.List(slices.Compact(codes), most))
	}
	var gates [][]string
	for _, gate := range r.Gates {
		gates = append(gates, []string{gate.Name, strings.ToUpper(string(gate.Status)), gate.Message})
	}
	if len(gates) > 0 {
		p.Table([]string{"GATE", "RESULT", "WHY"}, gates)
	}
}

// first words the first items, and says how many more there are.
func first[T any](items []T, most int, line func(T) string) []string {
	var lines []string
	for _, item := range items[:min(len(items), most)] {
		lines = append(lines, line(item))
	}
	if len(items) > most {
		lines = append(lines, fmt.Sprintf("… and %d more", len(items)-most))
	}
	return lines
}

func changeLine(c review.ConfigChange) string {
	path, before, after := Clip(c.Path, 100), Clip(c.Before, 150), Clip(c.After, 150)
	switch {
	case before == "":
		return "+ " + path + " = " + after
	case after == "":
		return "- " + path + " = " + before
	}
	return "~ " + path + " = " + before + " -> " + after
}

// changes adds lines that each start with a sign of our own, so that none can close Markdown's fence.
func (p *Page) changes(lines []string) {
	for i, line := range lines {
		if lines[i] = Printable(line); !p.Markdown {
			lines[i] = "  " + lines[i]
		}
	}
	if p.Markdown {
		lines = slices.Concat([]string{"```diff"}, lines, []string{"```"})
	}
	p.block(lines...)
}

func (p *Page) sides(before, after *review.Side) {
	labels := []string{"strategy", "certainty", "consumers", "idle", "partitions", "peak load", "imbalance", "peak utilisation"}
	header, rows := []string{""}, make([][]string, len(labels))
	for i, label := range labels {
		rows[i] = []string{label}
	}
	sampled, utilised := false, false
	for i, side := range []*review.Side{before, after} {
		if side == nil {
			continue
		}
		utilisation := "unknown"
		if side.PeakUtilisation != nil {
			utilisation, utilised = words.Percent(*side.PeakUtilisation), true
		}
		header, sampled = append(header, []string{"BEFORE", "AFTER"}[i]), sampled || side.Certainty != planner.Exact
		for row, cell := range []string{
			string(side.Strategy), string(side.Certainty), fmt.Sprint(side.Consumers), fmt.Sprint(side.Idle), fmt.Sprint(side.Partitions),
			loadIn(side.PeakLoad, side.Unit), fmt.Sprintf("%.3f", side.Imbalance), utilisation,
		} {
			rows[row] = append(rows[row], cell)
		}
	}
	if !utilised {
		rows = rows[:len(rows)-1]
	}
	if len(header) > 1 {
		p.Table(header, rows)
	}
	if sampled {
		p.Paragraph("Where the owners are not exact, the figures are the bad case.")
	}
}

// loadIn words a load. Without a unit it is a number of partitions.
func loadIn(load float64, unit planner.Measure) string {
	switch {
	case unit != "":
		return fmt.Sprintf("%s %s/s", words.Figure(load), unit)
	case load == 1:
		return "1 partition"
	}
	return words.Figure(load) + " partitions"
}

func (p *Page) moves(m *review.Movement, after *review.Side, most int) {
	if m.Partitions == 0 {
		p.Paragraph("No partition moves.")
		return
	}
	count, upTo := fmt.Sprint(m.Partitions), ""
	if m.AtLeast < m.Partitions {
		count = fmt.Sprintf("%d to %d", m.AtLeast, m.Partitions)
	}
	if !m.Exact {
		upTo = "up to "
	}
	text := fmt.Sprintf("Moves: %s of %s", count, words.Plural(after.Partitions, "partition"))
	if after.Unit != "" {
		text += fmt.Sprintf(", with %s%s (%s of the traffic)", upTo, loadIn(m.Load, after.Unit), words.Percent(m.Share))
	}
	if !m.Exact {
		text += ". Which ones cannot be known beforehand"
	}
	p.Paragraph("%s.", text)

	largest := slices.SortedStableFunc(slices.Values(m.List), func(a, b diff.Move) int {
		return cmp.Compare(b.Partitions.Len(), a.Partitions.Len())
	})
	var rows [][]string
	for _, move := range largest[:min(len(largest), most)] {
		rows = append(rows, []string{Clip(move.From, 60), Clip(move.To, 60), fmt.Sprint(move.Partitions.Len()), Clip(move.Partitions.String(), 80)})
	}
	if len(rows) > 0 {
		p.Table([]string{"FROM", "TO", ">COUNT", "PARTITIONS"}, rows)
	}
	if len(largest) > most {
		p.Paragraph("… and %s of consumers.", words.Plural(len(largest)-most, "more pair"))
	}
}

// someFindings adds the first findings under a title, each cut to a few lines.
func (p *Page) someFindings(title string, findings []planner.Finding, most int) {
	if len(findings) == 0 {
		return
	}
	shown := slices.Clone(findings[:min(len(findings), most)])
	for i := range shown {
		shown[i].Message, shown[i].Fix = Clip(shown[i].Message, 400), Clip(shown[i].Fix, 300)
	}
	if len(findings) > most {
		title += fmt.Sprintf(" (the worst %d of %d)", most, len(findings))
	}
	p.Paragraph("%s:", title)
	p.Findings(shown)
}
