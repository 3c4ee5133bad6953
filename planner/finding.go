package planner

import "slices"

// Severity says how much a finding matters.
type Severity string

// The severities, mildest first.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Rank orders severities: higher is worse, and 0 is no known severity.
func (s Severity) Rank() int {
	switch s {
	case Info:
		return 1
	case Warning:
		return 2
	case Error:
		return 3
	}
	return 0
}

// Finding is something about a group that its owner should know.
type Finding struct {
	// A stable name for the kind of finding.
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	// The topic, partition, consumer or setting that it is about, where it is about one.
	Subject string `json:"subject,omitempty"`
	Message string `json:"message"`
	// What would mend it.
	Fix string `json:"fix,omitempty"`
	// The figures behind it, by name.
	Numbers map[string]float64 `json:"numbers,omitempty"`
}

// WorstFirst sorts findings by severity, keeping the order of equals, and returns them.
func WorstFirst(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return findings
}
