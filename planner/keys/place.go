package keys

import (
	"context"
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/routing"
	"planner/planner/simulate"
	"planner/planner/words"
)

// KeyReport says where a sample's keys go.
type KeyReport struct {
	Topic string `json:"topic"`
	// The route that placed the keys, or else the client whose default partitioner did.
	Route       string         `json:"route,omitempty"`
	Partitioner planner.Client `json:"partitioner,omitempty"`
	// How sure the owners are, where a group was given.
	Certainty planner.Certainty `json:"certainty,omitempty"`
	// The 1000 keys with the most records.
	Keys     []KeyPlace        `json:"keys"`
	Skew     KeySkew           `json:"skew"`
	Findings []planner.Finding `json:"findings"`
}

// KeyPlace is where one key goes.
type KeyPlace struct {
	Key   string  `json:"key"`
	Count float64 `json:"count"`
	// Null for a key that the producer spreads at random.
	Partition *int `json:"partition" extensions:"x-nullable"`
	// The partition's owner, where that is certain.
	Consumer string `json:"consumer,omitempty"`
	// The only possible owners, where they are known and there are several.
	Candidates []string `json:"candidates,omitempty"`
}

// KeySkew is how evenly a sample spreads.
type KeySkew struct {
	// The number of distinct keys.
	Keys int `json:"keys"`
	// The records of each of the topic's partitions. It can serve as the topic's load.
	Load []float64 `json:"load"`
	// The records of the fullest partition, divided by the mean of those that the producer writes to. 1 is even.
	Imbalance float64 `json:"imbalance"`
	// The partitions that the producer writes to, but that get none of the sample.
	Empty int `json:"empty"`
	// The records of each consumer that gets any, where the owners are exact.
	Consumers map[string]float64 `json:"consumers,omitempty"`
}

// Place follows a sample's keys to the partitions of a valid topic and, unless group is nil, on to their owners.
func Place(ctx context.Context, topic *planner.Topic, group *planner.Result, sample *KeySample) (*KeyReport, error) {
	places, err := sample.tally()
	if err != nil {
		return nil, err
	}
	producer, client, err := sample.producer(topic)
	if err != nil {
		return nil, err
	}
	if client == "" && len(places)*len(producer.Partitions) > MaxWork {
		return nil, planner.Invalidf("keys", "a route of %d partitions allows %d distinct keys, not %d",
			len(producer.Partitions), MaxWork/len(producer.Partitions), len(places))
	}
	report := &KeyReport{Topic: topic.Name, Route: sample.Route, Partitioner: client, Findings: []planner.Finding{}}
	report.Skew = KeySkew{Keys: len(places), Load: make([]float64, topic.Partitions)}
	for i := range places {
		key, err := sample.Encoding.decode(places[i].Key)
		if err != nil {
			return nil, planner.Invalidf("keys", "%.100q is not %s", places[i].Key, sample.Encoding)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		places[i].Partition = report.Skew.add(producer, key, places[i].Count)
	}
	report.Keys = places[:min(len(places), simulate.MaxAsked)]
	report.measure(producer.Partitions)
	if group != nil {
		err = report.nameOwners(group)
	}
	return report, err
}

func (s *KeySkew) add(producer routing.Producer, key []byte, count float64) *int {
	if partition, ok := producer.Place(key); ok {
		s.Load[partition] += count
		return &partition
	}
	for _, partition := range producer.Partitions {
		s.Load[partition] += count / float64(len(producer.Partitions))
	}
	return nil
}

func (r *KeyReport) measure(partitions []int) {
	total := 0.0
	for _, partition := range partitions {
		if total += r.Skew.Load[partition]; r.Skew.Load[partition] == 0 {
			r.Skew.Empty++
		}
	}
	n := float64(len(partitions))
	r.Skew.Imbalance = slices.Max(r.Skew.Load) / total * n
	// A list that names each key once says nothing of hot ones.
	top := r.Keys[0]
	counted := top.Count != 1 || r.Keys[len(r.Keys)-1].Count != 1
	if share := top.Count / total; counted && share*n > 1+1e-9 && top.Partition != nil {
		r.Findings = append(r.Findings, planner.Finding{
			Code: "hot-key", Severity: planner.Warning, Subject: top.Key,
			Message: fmt.Sprintf("key %.100q alone has %s of the records, and an even share for a partition is %s",
				top.Key, words.Percent(share), words.Percent(1/n)),
			Fix:     "more partitions cannot split one key: use a finer key, or give this one a route and a fast consumer",
			Numbers: map[string]float64{"share": share},
		})
	}
}

func (r *KeyReport) nameOwners(group *planner.Result) error {
	owners := group.Assignment()
	if _, ok := owners.Layout.Find(r.Topic); !ok {
		return planner.Invalidf("topic", "no consumer of the group reads %s", r.Topic)
	}
	r.Certainty = group.Certainty
	if group.Certainty == planner.Exact {
		r.Skew.Consumers = map[string]float64{}
		for partition, count := range r.Skew.Load {
			if id, ok := owners.Owner(r.Topic, partition); ok && count > 0 {
				r.Skew.Consumers[id] += count
			}
		}
	}
	var question simulate.Question
	placesOf := map[int][]*KeyPlace{}
	for i, place := range r.Keys {
		if place.Partition == nil {
			continue
		}
		if _, owned := owners.Owner(r.Topic, *place.Partition); owned {
			question.Partitions = append(question.Partitions, planner.Partition{Topic: r.Topic, Number: *place.Partition}.String())
			placesOf[*place.Partition] = append(placesOf[*place.Partition], &r.Keys[i])
		}
	}
	if len(placesOf) == 0 {
		return nil
	}
	answer, err := simulate.Lookup(group, question)
	if err != nil {
		return err
	}
	for _, ownership := range answer.Partitions {
		for _, place := range placesOf[ownership.Number] {
			place.Consumer, place.Candidates = ownership.Owner, ownership.Candidates
		}
	}
	return nil
}
