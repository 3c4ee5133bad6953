// Package keys answers "which partition, and which consumer, gets this key?", and shows the skew that a
// sample of keys causes.
package keys

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/routing"
)

// Limits on one sample.
const (
	MaxKeys = 1_000_000
	// MaxWork bounds the distinct keys times the partitions of their route.
	MaxWork = 500_000_000
)

// KeySample is some keys, and how their producer places them.
type KeySample struct {
	// Keys as the producer serialises them. Each counts as one record.
	Keys []string `json:"keys,omitempty"`
	// Records, or records a second, by key.
	Counts map[string]float64 `json:"counts,omitempty"`
	// How the keys are written here. The default is text, which means UTF-8.
	Encoding KeyEncoding `json:"encoding,omitempty"`
	// The route that the records name. A topic with routes needs this or partitioner.
	Route string `json:"route,omitempty"`
	// Whose default partitioner places the keys. The default is java.
	Partitioner planner.Client `json:"partitioner,omitempty"`
}

// KeyEncoding is a way of writing a key's bytes.
type KeyEncoding string

// The encodings of a key.
const (
	Text   KeyEncoding = "text"
	Hex    KeyEncoding = "hex"
	Base64 KeyEncoding = "base64"
)

func (e KeyEncoding) decode(key string) ([]byte, error) {
	switch e {
	case Hex:
		return hex.DecodeString(key)
	case Base64:
		return base64.StdEncoding.DecodeString(key)
	}
	return []byte(key), nil
}

// tally returns the distinct keys, those with the most records first.
func (s *KeySample) tally() ([]KeyPlace, error) {
	var bad planner.Invalid
	if n := len(s.Keys) + len(s.Counts); n == 0 || n > MaxKeys {
		return nil, planner.Invalidf("keys", "give from 1 to %d keys or counts, not %d", MaxKeys, n)
	}
	if !slices.Contains([]KeyEncoding{"", Text, Hex, Base64}, s.Encoding) {
		bad.Add("encoding", "must be text, hex or base64, not %.100q", s.Encoding)
	}
	counts := make(map[string]float64, len(s.Counts))
	maps.Copy(counts, s.Counts)
	for _, key := range s.Keys {
		counts[key]++
	}
	places := make([]KeyPlace, 0, len(counts))
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if count := s.Counts[key]; !(count >= 0 && count <= planner.MaxLoad) {
			bad.Add(fmt.Sprintf("counts.%.100s", key), "must be from 0 to %g records, not %g", planner.MaxLoad, count)
		}
		places = append(places, KeyPlace{Key: key, Count: counts[key]})
	}
	slices.SortFunc(places, func(a, b KeyPlace) int { return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Key, b.Key)) })
	if places[0].Count == 0 {
		bad.Add("counts", "must not all be 0")
	}
	return places, bad.Err()
}

// producer returns the sample's producer, and the client whose partitioner that is where it follows no route.
func (s *KeySample) producer(topic *planner.Topic) (routing.Producer, planner.Client, error) {
	if s.Route != "" && s.Partitioner != "" {
		return routing.Producer{}, "", planner.Invalidf("partitioner", "cannot be set together with route")
	}
	if s.Route != "" || s.Partitioner == "" && len(topic.Routes) > 0 {
		producer, err := routing.ByRoute(topic, s.Route)
		return producer, "", err
	}
	client := cmp.Or(s.Partitioner, planner.Java)
	producer, err := routing.ByClient(topic, client)
	return producer, client, err
}
