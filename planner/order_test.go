package planner

import (
	"cmp"
	"slices"
	"testing"
)

func TestNaturalCompare(t *testing.T) {
	ascending := []string{"", "9", "10", "Z", "c", "c-2", "c-10", "c1", "c1x", "c2", "c10", "c10-2", "c10-11", "c100", "ca"}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := NaturalCompare(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%q against %q: got %d", a, b, got)
			}
		}
	}
}

func TestNaturalCompareIsATotalOrder(t *testing.T) {
	names := []string{""}
	for i := 0; len(names[i]) < 4; i++ {
		for _, c := range "-019a" {
			names = append(names, names[i]+string(c))
		}
	}
	slices.SortFunc(names, NaturalCompare)
	for i, a := range names {
		for _, b := range names[i+1:] {
			if NaturalCompare(a, b) >= 0 || NaturalCompare(b, a) <= 0 {
				t.Fatalf("%q sorts before %q, and does not compare so", a, b)
			}
		}
	}
}
