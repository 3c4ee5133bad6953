package render

import (
	"fmt"
	"strings"

	"planner/planner"
	"planner/planner/diff"
)

// mostMoves is how many lines of moves a plan shows.
const mostMoves = 50

// Plan adds a stored plan: who made it, its assignment and its moves.
func (p *Page) Plan(plan *planner.Plan) {
	p.Heading("Group %s, version %d: %s", plan.Inputs.Name, plan.Version, plan.State)
	about := fmt.Sprintf("Made by %s at %s. %s", plan.Author, plan.CreatedAt.Format("2006-01-02 15:04 MST"), plan.Start())
	if plan.Note != "" {
		about += " Note: " + plan.Note
	}
	p.Paragraph("%s", about)
	if plan.Load != nil {
		p.Measurement(plan.Load, plan.Inputs.BalanceOn)
	}
	p.Result(&plan.Result)
	if plan.Inputs.Previous != nil {
		p.Moves(diff.Moves(plan.Inputs.Previous, plan.Assignment()), mostMoves)
	}
}

// Moves adds a table of up to most moves. It adds nothing for none.
func (p *Page) Moves(moves []diff.Move, most int) {
	var rows [][]string
	for _, move := range moves[:min(len(moves), most)] {
		rows = append(rows, []string{move.From, move.To, Clip(move.Partitions.String(), 100)})
	}
	if len(moves) > most {
		rows = append(rows, []string{"…", "…", fmt.Sprintf("and those between %d more pairs of consumers", len(moves)-most)})
	}
	if len(rows) > 0 {
		p.Table([]string{"FROM", "TO", "MOVES"}, rows)
	}
}

// Diff adds a verdict with its differences and reasons.
func (p *Page) Diff(r *diff.Report) {
	if r.ComparedAt == "" {
		p.Heading("%s", r.Verdict)
	} else {
		p.Heading("%s (compared at certainty %s)", r.Verdict, r.ComparedAt)
	}
	var lines []string
	for _, d := range r.Differences {
		lines = append(lines, strings.ReplaceAll(string(d.Kind), "-", " ")+": "+d.Message)
	}
	if r.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more differences", r.Omitted))
	}
	p.List(append(lines, r.Reasons...))
}
