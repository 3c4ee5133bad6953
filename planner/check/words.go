package check

import (
	"math"
	"strconv"
	"strings"
)

// names counts things and keeps the first few of their names.
type names struct {
	first [3]string
	count int
}

func (n *names) add(name string) {
	if n.count < len(n.first) {
		n.first[n.count] = name
	}
	n.count++
}

// String gives "a", "a and b", "a, b and c" or "a, b, c and 4 more".
func (n names) String() string {
	switch {
	case n.count < 2:
		return n.first[0]
	case n.count <= len(n.first):
		return strings.Join(n.first[:n.count-1], ", ") + " and " + n.first[n.count-1]
	}
	return strings.Join(n.first[:], ", ") + " and " + strconv.Itoa(n.count-len(n.first)) + " more"
}

// subject is the name, when there is just one.
func (n names) subject() string { return pick(n.count == 1, n.first[0], "") }

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// plural gives "1 partition" or "2 partitions".
func plural(n int, noun string) string { return strconv.Itoa(n) + " " + noun + pick(n == 1, "", "s") }

// others is the tail of a message that describes the worst of n cases.
func others(n int, noun string) string {
	if n < 2 {
		return ""
	}
	return " (the worst of " + plural(n, noun) + ")"
}

// figure rounds a number to what a reader needs.
func figure(x float64) string {
	if x >= 100 && x < 1e15 {
		return strconv.FormatFloat(math.Round(x), 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

func percent(share float64) string { return figure(math.Round(share*100)) + "%" }

func duration(seconds float64) string {
	if seconds < 120 {
		return figure(seconds) + " s"
	}
	return figure(math.Round(seconds/60)) + " minutes"
}
