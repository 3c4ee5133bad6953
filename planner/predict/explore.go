package predict

import (
	"slices"

	"planner/planner"
)

// exploreSteps bounds the work of trying orders, counted in partitions and subscriptions visited.
const exploreSteps = 1 << 18

// A trial is what an assignor does with one order of the members.
type trial struct {
	owners []int32
	rounds int
	// open says that something besides the order had a say, so that owners is only one possibility.
	open bool
	// orderless says that the assignor never had to look at the order.
	orderless bool
}

// explore runs an assignor on the lineup, and then on every order that the ties allow, and claims what all the
// answers share. Swapping two members of one kind only swaps their partitions, so those orders need no run.
// Where the orders are too many or a trial is open, the outcome has no certainty, for the caller to argue one.
func explore(m *planner.Model, l lineup, kinds []int32, assign func(order []int32) trial) planner.Outcome {
	sample := assign(l.order)
	o := planner.Outcome{Owners: sample.owners, Rounds: sample.rounds}
	if !sample.open && (len(l.ties) == 0 || sample.orderless) {
		o.Certainty = planner.Exact
		return o
	}
	mixed := slices.DeleteFunc(slices.Clone(l.ties), func(tie []int32) bool {
		return !slices.ContainsFunc(tie, func(at int32) bool { return kinds[l.order[at]] != kinds[l.order[tie[0]]] })
	})
	if sample.open || !fewOrders(m, l.order, mixed, kinds) {
		return o
	}
	counts := m.CountsOf(sample.owners)
	certainty, worst := planner.Exact, m.LoadsOf(sample.owners, counts)
	for order, more := firstOrder(l.order, mixed, kinds), len(mixed) > 0; more; more = nextOrder(order, mixed, kinds) {
		other := assign(order)
		if other.open {
			return o
		}
		otherCounts := m.CountsOf(other.owners)
		raise(worst, m.LoadsOf(other.owners, otherCounts))
		certainty = planner.Weaker(certainty, shared(sample.owners, other.owners, counts, otherCounts))
	}
	if l.swapTwins(kinds, counts, worst) {
		certainty = planner.Weaker(certainty, planner.Sets)
	}
	if o.Certainty = certainty; certainty != planner.Exact {
		o.Worst = worst
	}
	return o
}

// swapTwins gives tied members of one kind the same worst load, and reports whether any such pair owns something.
func (l lineup) swapTwins(kinds, counts []int32, worst []float64) (matters bool) {
	type twins struct {
		members, partitions int32
		worst               float64
	}
	byKind := make([]twins, slices.Max(kinds)+1)
	for _, tie := range l.ties {
		for _, at := range tie {
			member := l.order[at]
			t := &byKind[kinds[member]]
			t.members, t.partitions = t.members+1, t.partitions+counts[member]
			if worst[member] > t.worst {
				t.worst = worst[member]
			}
		}
		for _, at := range tie {
			t := byKind[kinds[l.order[at]]]
			worst[l.order[at]], matters = t.worst, matters || t.members > 1 && t.partitions > 0
		}
		for _, at := range tie {
			byKind[kinds[l.order[at]]] = twins{}
		}
	}
	return matters
}

// passSteps is the work of one pass over the partitions and the subscriptions.
func passSteps(m *planner.Model) int {
	steps := m.Layout.Len()
	for t := range m.Topics {
		steps += len(m.Subscribers(t))
	}
	return steps
}

// fewOrders reports whether every arrangement of kinds within the ties can be tried within exploreSteps.
func fewOrders(m *planner.Model, order []int32, ties [][]int32, kinds []int32) bool {
	steps := passSteps(m)
	for _, tie := range ties {
		seen := map[int32]int{}
		for i, at := range tie {
			seen[kinds[order[at]]]++
			if steps = steps * (i + 1) / seen[kinds[order[at]]]; steps > exploreSteps {
				return false
			}
		}
	}
	return true
}

// firstOrder returns a copy of order in which each tie ascends by kind.
func firstOrder(order []int32, ties [][]int32, kinds []int32) []int32 {
	order = slices.Clone(order)
	for _, tie := range ties {
		members := make([]int32, len(tie))
		for i, at := range tie {
			members[i] = order[at]
		}
		slices.SortStableFunc(members, func(a, b int32) int { return int(kinds[a] - kinds[b]) })
		for i, at := range tie {
			order[at] = members[i]
		}
	}
	return order
}

// nextOrder steps to the next arrangement of kinds, with the ties as the wheels of an odometer. Each turns in
// lexicographic order. It returns false after the last arrangement.
func nextOrder(order []int32, ties [][]int32, kinds []int32) bool {
	for _, tie := range ties {
		kind := func(i int) int32 { return kinds[order[tie[i]]] }
		swap := func(i, j int) { order[tie[i]], order[tie[j]] = order[tie[j]], order[tie[i]] }
		pivot := len(tie) - 2
		for pivot >= 0 && kind(pivot) >= kind(pivot+1) {
			pivot--
		}
		for i, j := pivot+1, len(tie)-1; i < j; i, j = i+1, j-1 {
			swap(i, j)
		}
		if pivot >= 0 {
			larger := pivot + 1
			for kind(larger) <= kind(pivot) {
				larger++
			}
			swap(pivot, larger)
			return true
		}
	}
	return false
}

// shared returns the strongest certainty at which two assignments are the same.
func shared(a, b, countsA, countsB []int32) planner.Certainty {
	if slices.Equal(a, b) {
		return planner.Exact
	}
	if !slices.Equal(slices.Sorted(slices.Values(countsA)), slices.Sorted(slices.Values(countsB))) {
		return planner.Estimate
	}
	// Both have as many sets, so they are the same sets if none of a's is split in b.
	heir := planner.Unowned(len(countsA))
	for p, owner := range a {
		if heir[owner] != planner.NoOwner && heir[owner] != b[p] {
			return planner.Counts
		}
		heir[owner] = b[p]
	}
	return planner.Sets
}

func raise(worst, loads []float64) {
	for member, load := range loads {
		worst[member] = max(worst[member], load)
	}
}
