package web

import (
	"cmp"
	"slices"

	"planner/planner"
)

// otherColour is the index of the grey that the lightest topics share. Each index below it is one topic's colour and pattern.
const otherColour = 5

// swatch names a colour.
type swatch struct {
	Colour int
	Name   string
}

// newLegend gives colours to the heaviest topics. It also returns the colour of each of the model's topics.
func newLegend(m *planner.Model) (legend []swatch, colours []int) {
	topics := m.Layout.Topics
	loads, order := make([]float64, len(topics)), make([]int, len(topics))
	for t := range topics {
		order[t] = t
		for p, hi := m.Layout.Span(t); p < hi; p++ {
			loads[t] += m.LoadOf(p)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(loads[b], loads[a]) })
	colours = slices.Repeat([]int{otherColour}, len(topics))
	for colour, t := range order[:min(len(order), otherColour)] {
		colours[t], legend = colour, append(legend, swatch{colour, topics[t]})
	}
	if others := len(topics) - otherColour; others == 1 {
		legend = append(legend, swatch{otherColour, topics[order[otherColour]]})
	} else if others > 1 {
		legend = append(legend, swatch{otherColour, plural(others, "other topic")})
	}
	return legend, colours
}
