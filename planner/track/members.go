package track

import (
	"slices"
	"time"

	"planner/planner"
	"planner/planner/live"
)

// Presence is what is kept of one member.
type Presence struct {
	MemberID string `json:"member_id"`
	// Takeovers has the times, within the horizon, at which its instance id was seen under a new member id.
	Takeovers []time.Time `json:"takeovers,omitempty"`
	// Opened is when its speed measurement began, and Owned what it held then.
	Opened time.Time `json:"opened,omitzero"`
	Owned  string    `json:"owned,omitempty"`
}

func (m *Memory) observeMembers(v *live.View) (joined, left []string) {
	present := make(map[string]*Presence, len(v.Members))
	for i := range v.Members {
		member := &v.Members[i]
		p := m.Members[member.Name()]
		switch {
		case p == nil:
			p = &Presence{MemberID: member.ID}
			joined = append(joined, member.Name())
		case p.MemberID != member.ID:
			p = &Presence{MemberID: member.ID, Takeovers: append(p.Takeovers, v.At)}
		}
		p.Takeovers = slices.DeleteFunc(p.Takeovers, func(at time.Time) bool { return v.At.Sub(at) >= horizon })
		present[member.Name()] = p
	}
	for name := range m.Members {
		if present[name] == nil {
			left = append(left, name)
		}
	}
	m.Members = present
	if m.Churn.Since.Equal(v.At) {
		return nil, nil // The members of the first view did not join just now.
	}
	slices.SortFunc(joined, planner.NaturalCompare)
	slices.SortFunc(left, planner.NaturalCompare)
	return joined, left
}
