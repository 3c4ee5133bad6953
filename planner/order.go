package planner

import (
	"cmp"
	"strings"
)

// NaturalCompare orders names as people do, with each run of digits as a number: c2 comes before c10.
// It is a total order, and returns 0 only for equal strings. Kafka does not sort this way.
func NaturalCompare(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	// The names first differ at i. If that is inside a number in both, the longer number is the larger.
	restA, restB := digits(a[i:]), digits(b[i:])
	inNumber := i > 0 && isDigit(a[i-1]) || restA > 0 && restB > 0
	if inNumber && restA != restB {
		return cmp.Compare(restA, restB)
	}
	return strings.Compare(a[i:], b[i:])
}

func digits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
