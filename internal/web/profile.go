package web

import (
	"fmt"
	"slices"
	"strings"
)

// mostColumns bounds a profile's detail. Past it a column stands for several consumers, and shows the busiest of them.
const mostColumns = 200

// profile is the outline of a whole group: each consumer's load as a multiple of its fair share, busiest first.
// It is drawn in a square of 100 by 100.
type profile struct {
	Highest, Median, Lowest float64

	columns []float64
	top     float64
}

func newProfile(multiples []float64) *profile {
	slices.Sort(multiples)
	slices.Reverse(multiples)
	n := len(multiples)
	p := &profile{Highest: multiples[0], Median: (multiples[(n-1)/2] + multiples[n/2]) / 2, Lowest: multiples[n-1]}
	p.columns = make([]float64, min(n, mostColumns))
	for i := range p.columns {
		p.columns[i] = multiples[i*n/len(p.columns)]
	}
	return p
}

// alignProfiles puts profiles on one scale.
func alignProfiles(profiles []*profile) {
	top := 1.25
	for _, p := range profiles {
		top = max(top, p.Highest)
	}
	for _, p := range profiles {
		p.top = top
	}
}

func (p *profile) y(multiple float64) float64 { return 100 * (1 - multiple/p.top) }

// FairY is the height of the line of a fair share.
func (p *profile) FairY() string { return fmt.Sprintf("%.1f", p.y(1)) }

// Path outlines the columns, with gaps between them where they are few.
func (p *profile) Path() string {
	var path strings.Builder
	width := 100 / float64(len(p.columns))
	if len(p.columns) <= smallGroup {
		for i, multiple := range p.columns {
			fmt.Fprintf(&path, "M%.1f 100V%.1fh%.1fV100", (float64(i)+0.08)*width, p.y(multiple), 0.84*width)
		}
		return path.String()
	}
	path.WriteString("M0 100")
	for i, multiple := range p.columns {
		fmt.Fprintf(&path, "V%.1fH%.1f", p.y(multiple), float64(i+1)*width)
	}
	return path.String() + "V100"
}
