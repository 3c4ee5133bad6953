package live

import (
	"math"
	"time"

	"planner/planner"
)

// Record is the place and timestamp of a record. A negative offset means that there is no such record.
type Record struct {
	Offset int64
	Stamp  time.Time
}

// Lookup finds, in each partition, the first record stamped at or after that partition's time.
// It leaves out the partitions that it could not ask.
type Lookup func(map[planner.Partition]time.Time) map[planner.Partition]Record

// clockSkew is how far ahead of our clock a record may be stamped before its stamp is called false.
const clockSkew = 5 * time.Second

// Nine halvings of this range, on a logarithmic scale, leave an error of 2%.
const (
	youngestAge = 0.1
	oldestAge   = 365 * 24 * 60 * 60.0
	ageRounds   = 9
)

// ageSearch brackets the age, in seconds, of the record at an offset.
type ageSearch struct {
	lag       *PartitionLag
	offset    int64
	low, high float64
}

func (s *ageSearch) middle() float64 { return math.Sqrt(s.low * s.high) }

// EstimateSeconds fills in the age of each partition's oldest unread record. Reading the record would need the
// Read ACL, so it bisects on time instead: each round is one lookup for all the partitions that lag.
func (v *View) EstimateSeconds(lookup Lookup) {
	searches := map[planner.Partition]*ageSearch{}
	for i := range v.Partitions {
		switch lag := &v.Partitions[i]; {
		case lag.Lag == nil || lag.mayBeMarker():
		case *lag.Lag == 0:
			lag.Seconds = new(0.0)
		default:
			searches[lag.Partition] = &ageSearch{lag, *lag.End - *lag.Lag, youngestAge, oldestAge}
		}
	}
	for round := 0; round < ageRounds && len(searches) > 0; round++ {
		times := make(map[planner.Partition]time.Time, len(searches))
		for p, search := range searches {
			times[p] = v.At.Add(-time.Duration(search.middle() * float64(time.Second)))
		}
		records := lookup(times)
		for p, search := range searches {
			if record, ok := records[p]; !ok || search.narrow(record, v.At) {
				delete(searches, p)
			}
		}
	}
	for _, search := range searches {
		if search.high < oldestAge {
			search.lag.Seconds = new(search.middle())
		}
	}
	v.attribute()
}

// narrow takes the first record no older than the middle of the bracket, and reports whether the search is over.
func (s *ageSearch) narrow(record Record, now time.Time) (over bool) {
	age := now.Sub(record.Stamp).Seconds()
	switch {
	case record.Offset < 0 || record.Offset > s.offset:
		s.low = s.middle()
	case record.Offset == s.offset && age >= -clockSkew.Seconds():
		s.lag.Seconds = new(max(age, 0))
		return true
	case age < -clockSkew.Seconds() || age < s.low-1:
		// A stamp in the future, or out of order, hides the records behind it.
		return true
	default:
		s.high = max(age, s.low)
	}
	return false
}
