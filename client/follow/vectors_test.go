package follow

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/client/follow/wire"
	"planner/planner/routing"
)

// vectors reads a file that the Java tests read too.
func vectors[T any](t *testing.T, name string) (v T) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

type holdings = map[string][]int32

type testMember struct {
	Key, Name  string
	Instance   *string
	Topics     []string
	Owned      holdings
	Generation int32
	Version    int
	Seat       int
	Trigger    bool
}

// playRound returns what each member that gets anything is given, and makes that what it owns.
func playRound(p *plan, fresh bool, counts map[string]int32, group []testMember) map[string]holdings {
	members := make([]*member, len(group))
	for i, m := range group {
		said := wire.Member{ID: m.Name, PlanVersion: m.Version, Seat: m.Seat, Trigger: m.Trigger}
		if m.Instance == nil {
			said.ID = cmp.Or(m.Name, m.Key)
		}
		metadata := &kmsg.ConsumerMemberMetadata{Topics: m.Topics, UserData: said.Encode(), Generation: m.Generation}
		if m.Topics == nil {
			metadata.Topics = slices.Sorted(maps.Keys(counts))
		}
		members[i] = readMember(&kmsg.JoinGroupResponseMember{MemberID: m.Key, InstanceID: m.Instance}, metadata)
		members[i].owned = m.Owned
	}
	assign(p, fresh, counts, members)
	given := map[string]holdings{}
	for i, m := range members {
		group[i].Owned, group[i].Generation, group[i].Seat = m.assigned, 100, m.seat
		if len(m.assigned) > 0 {
			given[m.key] = m.assigned
		}
	}
	return given
}

type assignmentVectors struct {
	Plans map[string]*plan
	Cases []struct {
		Name, Plan string
		CutOff     bool `json:"cut_off"`
		Topics     map[string]int32
		Members    []testMember
		Rounds     []map[string]holdings
	}
}

func TestAssignmentVectors(t *testing.T) {
	file := vectors[assignmentVectors](t, "assignments.json")
	for _, c := range file.Cases {
		// One more round must change nothing.
		for round, want := range append(c.Rounds, c.Rounds[len(c.Rounds)-1]) {
			if got := playRound(file.Plans[c.Plan], !c.CutOff, c.Topics, c.Members); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, round %d: got %v, want %v", c.Name, round+1, got, want)
			}
		}
	}
}

func TestAnyGroupSettlesWithOneOwnerForEachPartition(t *testing.T) {
	plans, random := vectors[assignmentVectors](t, "assignments.json").Plans, rand.New(rand.NewPCG(3, 4))
	names := []string{"big", "mid", "small", "pod", "pod", "pod-1", "canary", "main", "a", "b", "stranger"}
	for range 4000 {
		p := plans[[]string{"tiers", "pods", "canary", "joined", "none"}[random.IntN(5)]]
		counts := map[string]int32{"t": 1 + random.Int32N(12), "u": 1 + random.Int32N(5)}
		group, equal := make([]testMember, 1+random.IntN(6)), random.IntN(2) == 0
		for i := range group {
			group[i] = testMember{Key: fmt.Sprint(i), Name: names[random.IntN(len(names))], Owned: holdings{}}
			if i > 0 && !equal {
				group[i].Topics = [][]string{{"t"}, {"u"}, nil}[random.IntN(3)]
			}
		}
		for _, topic := range []string{"t", "u"} {
			for number := range counts[topic] {
				if i := random.IntN(len(group) + 1); i < len(group) {
					group[i].Owned[topic] = append(group[i].Owned[topic], number)
				}
			}
		}
		rounds := settle(t, p, counts, group)
		sizes := make([]int, len(group))
		for i, m := range group {
			sizes[i] = len(m.Owned["t"]) + len(m.Owned["u"])
		}
		if p == nil && equal && (rounds > 2 || slices.Max(sizes)-slices.Min(sizes) > 1) {
			t.Fatalf("with no plan, %v took %d rounds", group, rounds)
		}
	}
}

// settle plays rounds until nothing is withheld, and checks that no partition is given while another member has it.
func settle(t *testing.T, p *plan, counts map[string]int32, group []testMember) (rounds int) {
	t.Helper()
	for given := 0; given < int(counts["t"]+counts["u"]); rounds++ {
		if rounds == 4 {
			t.Fatalf("%v does not settle", group)
		}
		before, taken := slices.Clone(group), map[string]bool{}
		playRound(p, true, counts, group)
		for i, m := range group {
			for topic, numbers := range m.Owned {
				for _, number := range numbers {
					holder := slices.IndexFunc(before, func(m testMember) bool { return slices.Contains(m.Owned[topic], number) })
					if holder >= 0 && holder != i || taken[fmt.Sprint(topic, number)] || m.Topics != nil && m.Topics[0] != topic {
						t.Fatalf("%s-%d must not go to %s: %v after %v", topic, number, m.Key, group, before)
					}
					taken[fmt.Sprint(topic, number)] = true
				}
			}
		}
		given = len(taken)
	}
	return rounds
}

func TestKeyVectors(t *testing.T) {
	for _, v := range vectors[[]struct {
		Key        string
		Partitions []int
		Want       int
	}](t, "keys.json") {
		if got := routing.Pick([]byte(v.Key), v.Partitions); got != v.Want {
			t.Errorf("%v: got %d", v, got)
		}
	}
}

func TestUserDataVectors(t *testing.T) {
	for _, v := range vectors[[]struct {
		ID, Hex       string
		Version, Seat int
		Digest        int64
		Trigger       bool
	}](t, "user_data.json") {
		want := wire.Member{ID: v.ID, PlanVersion: v.Version, PlanDigest: uint64(v.Digest), Seat: v.Seat, Trigger: v.Trigger}
		data := want.Encode()
		if got, err := wire.Decode(append(data, "a later field"...)); hex.EncodeToString(data) != v.Hex || got != want || err != nil {
			t.Errorf("%v: wrote %x and read %v, %v", v, data, got, err)
		}
		for n := range data {
			if _, err := wire.Decode(data[:n]); err == nil {
				t.Errorf("%x was accepted", data[:n])
			}
		}
	}
}

func TestNonsenseIsRefused(t *testing.T) {
	nonsense := vectors[struct{ Plans, Topics []string }](t, "nonsense.json")
	for _, body := range nonsense.Plans {
		if _, err := parsePlan([]byte(body), "g"); err == nil {
			t.Errorf("%s was taken for a plan", body)
		}
	}
	for _, body := range nonsense.Topics {
		if _, err := parseMapping([]byte(body), "t"); err == nil {
			t.Errorf("%s was taken for routes", body)
		}
	}
}
