package follow

import (
	"slices"
	"testing"
)

func FuzzAnyPlanGivesEachPartitionOneOwner(f *testing.F) {
	f.Add([]byte(`{"group":"g","version":3,"consumers":[{"id":"a","weight":1,"routes":["r"]},{"id":"b-0","entry":"b","weight":2}],` +
		`"topics":[{"name":"t","owners":[0,1,1],"loads":[1,5,9],"copartition":1,"routes":[{"name":"r","weight":1,"partitions":[0]}]},` +
		`{"name":"u","owners":[1,0,1],"loads":[2,2,2],"copartition":1}]}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		p, err := parsePlan(body, "g")
		if err != nil {
			return
		}
		var owned []int32
		for _, given := range playRound(p, true, map[string]int32{"t": 4, "u": 2}, []testMember{{Key: "a"}, {Key: "b"}, {Key: "c"}}) {
			owned = append(owned, given["t"]...)
			for _, number := range given["u"] {
				owned = append(owned, 4+number)
			}
		}
		if slices.Sort(owned); !slices.Equal(owned, []int32{0, 1, 2, 3, 4, 5}) {
			t.Errorf("the members own %v", owned)
		}
	})
}

func FuzzAnyRoutesAreApart(f *testing.F) {
	f.Add([]byte(`{"name":"t","partitions":3,"routes":[{"name":"p","weight":2,"partitions":[0,1]},{"name":"q","weight":1,"partitions":[2]}]}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		m, err := parseMapping(body, "t")
		if err != nil {
			return
		}
		taken := map[int]bool{}
		for _, partitions := range m.routes {
			for _, p := range partitions {
				if p < 0 || p >= m.needs || taken[p] {
					t.Errorf("accepted %v", m.routes)
				}
				taken[p] = true
			}
		}
	})
}
