package check

import (
	"slices"
	"strconv"

	"planner/planner/words"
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
	shown := slices.Clone(n.first[:min(n.count, len(n.first))])
	if more := n.count - len(shown); more > 0 {
		shown = append(shown, strconv.Itoa(more)+" more")
	}
	return words.List(shown, len(shown))
}

// subject is the name, when there is just one.
func (n names) subject() string { return pick(n.count == 1, n.first[0], "") }

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// others is the tail of a message that describes the worst of n cases.
func others(n int, noun string) string {
	if n < 2 {
		return ""
	}
	return " (the worst of " + words.Plural(n, noun) + ")"
}
