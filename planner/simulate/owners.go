package simulate

import (
	"slices"
	"strconv"
	"strings"

	"planner/planner"
	"planner/planner/words"
)

// MaxAsked bounds the consumers and partitions of one [Question].
const MaxAsked = 1000

// Question asks a result what some consumers own, and who owns some partitions.
type Question struct {
	// Consumers has member ids, or the numbers of Flink subtasks.
	Consumers []string
	// Partitions are spelled as Kafka spells them: orders-19.
	Partitions []string
}

// Validate adds the faults that can be seen without a result.
func (q Question) Validate(bad *planner.Invalid) {
	if n := len(q.Consumers) + len(q.Partitions); n == 0 {
		bad.Add("", "name a consumer or a partition to ask about")
	} else if n > MaxAsked {
		bad.Add("", "asks about %d consumers and partitions; the limit is %d", n, MaxAsked)
	}
}

// Owners is the answer to a [Question].
type Owners struct {
	Strategy   planner.Strategy  `json:"strategy"`
	Certainty  planner.Certainty `json:"certainty"`
	Consumers  []Holding         `json:"consumers,omitempty"`
	Partitions []Ownership       `json:"partitions,omitempty"`
}

// Holding is what one consumer owns.
type Holding struct {
	ID string `json:"id"`
	// Whether partitions is all that it owns.
	Certain bool `json:"certain"`
	// The partitions that it owns for sure.
	Partitions planner.Partitions `json:"partitions" swaggertype:"object"`
	// The only others that it can own. Absent where it can own any that it subscribes to.
	Possible *planner.Partitions `json:"possible,omitempty" swaggertype:"object"`
	// One set that it can own in all, where that is not certain.
	Sample *planner.Partitions `json:"sample,omitempty" swaggertype:"object"`
	// The load of what it owns, or of the sample.
	Load float64 `json:"load"`
}

// Ownership says who owns one partition.
type Ownership struct {
	planner.Partition
	Certain bool `json:"certain"`
	// The owner, where it is certain.
	Owner string `json:"owner,omitempty"`
	// The only possible owners, where it is not certain. Absent where any subscriber can own it.
	Candidates []string `json:"candidates,omitempty"`
	// The set that goes to one owner, whoever that is, where the result promises sets and this one has at most 1000 partitions.
	Set *planner.Partitions `json:"set,omitempty" swaggertype:"object"`
}

// Lookup answers a question about a result, or about its last step if it has steps. It names an owner only where the
// result promises one.
func Lookup(r *planner.Result, q Question) (*Owners, error) {
	var bad planner.Invalid
	if q.Validate(&bad); len(bad) > 0 {
		return nil, bad
	}
	if len(r.Steps) > 0 {
		last := &r.Steps[len(r.Steps)-1]
		r = &planner.Result{Strategy: last.Strategy, Certainty: last.Certainty, Consumers: last.Consumers, Candidates: last.Candidates}
	}
	index := ownerIndex{r, r.Assignment(), map[planner.Partition][]string{}}
	for _, c := range r.Candidates {
		index.open[c.Partition] = c.Owners
	}
	answer := &Owners{Strategy: r.Strategy, Certainty: r.Certainty}
	for _, id := range sortedSet(q.Consumers) {
		if c, ok := slices.BinarySearchFunc(index.owners.Consumers, id, planner.NaturalCompare); ok {
			answer.Consumers = append(answer.Consumers, index.holding(r.Consumers[c]))
		} else {
			bad.Add("consumer", "there is no %.100q: the ids are %s", id, words.List(index.owners.Consumers, 5))
		}
	}
	for _, name := range sortedSet(q.Partitions) {
		answer.Partitions = append(answer.Partitions, index.ownership(name, &bad))
	}
	if err := bad.Err(); err != nil {
		return nil, err
	}
	return answer, nil
}

func sortedSet(names []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(names), planner.NaturalCompare))
}

type ownerIndex struct {
	result *planner.Result
	owners *planner.Assignment
	open   map[planner.Partition][]string
}

// named reports whether the owners are exact, but for the open partitions.
func (x ownerIndex) named() bool { return x.result.Certainty == planner.Exact || len(x.open) > 0 }

func (x ownerIndex) holding(share planner.Share) Holding {
	h := Holding{ID: share.ID, Load: share.Load, Sample: &share.Partitions}
	if !x.named() {
		return h
	}
	var sure, possible []int32
	layout := x.owners.Layout
	add := func(set *[]int32, p planner.Partition) {
		i, _ := layout.Index(p.Topic, p.Number)
		*set = append(*set, int32(i))
	}
	for p := range share.Partitions.All() {
		if x.open[p] == nil {
			add(&sure, p)
		}
	}
	for _, c := range x.result.Candidates {
		if slices.Contains(c.Owners, share.ID) {
			add(&possible, c.Partition)
		}
	}
	if h.Partitions, h.Certain = layout.Set(sure), possible == nil; h.Certain {
		h.Sample = nil
	} else {
		h.Possible = new(layout.Set(possible))
	}
	return h
}

func (x ownerIndex) ownership(name string, bad *planner.Invalid) (o Ownership) {
	dash := strings.LastIndexByte(name, '-')
	number, err := strconv.ParseUint(name[dash+1:], 10, 31)
	if dash < 1 || err != nil {
		bad.Add("partition", "must be a topic, a dash and a number, such as orders-19, not %.300q", name)
		return o
	}
	o.Partition = planner.Partition{Topic: name[:dash], Number: int(number)}
	p, ok := x.owners.Layout.Index(o.Topic, o.Number)
	if !ok || x.owners.Owners[p] == planner.NoOwner {
		bad.Add("partition", "the group reads no partition %.300q", name)
		return o
	}
	share := &x.result.Consumers[x.owners.Owners[p]]
	if o.Candidates = x.open[o.Partition]; o.Candidates == nil && x.named() {
		o.Certain, o.Owner = true, share.ID
	} else if x.result.Certainty == planner.Sets && share.Partitions.Len() <= MaxAsked {
		o.Set = &share.Partitions
	}
	return o
}
