// Package service holds the use cases that the API, the pages and the watcher share.
//
// No transaction is held across a broker call or a computation: a use case reads, computes, and then checks
// under the group's lock that what it read still holds. Callers check roles; the context's caller gives a name.
package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"planner/internal/flink"
	"planner/internal/kafka"
	"planner/storage"
)

// The errors that callers can act on, beside [planner.Invalid] and those of package storage.
var (
	// ErrConflict says that the request does not fit the present state.
	ErrConflict = errors.New("conflict")
	// ErrStale says that the caller's copy of a config is out of date.
	ErrStale = errors.New("precondition failed")
	// ErrUnreadable says that a broker or a Flink endpoint that the request needs could not be read.
	ErrUnreadable = errors.New("the cluster could not be read")
)

// DefaultCluster always exists, with brokers or without.
const DefaultCluster = "default"

// Sources are the systems that the operator lets the service read, by name.
type Sources struct {
	Clusters map[string]kafka.Config `yaml:"clusters"`
	Flink    map[string]flink.Config `yaml:"flink"`
}

// Service runs the use cases.
type Service struct {
	store *storage.Store
	// brokers has every cluster, with nil for one that has no brokers.
	brokers map[string]*kafka.Cluster
	flink   map[string]*flink.Endpoint
}

var clusterName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$`)

// New checks the sources' configuration. It contacts none of them.
func New(store *storage.Store, sources Sources) (_ *Service, err error) {
	s := &Service{store: store, brokers: map[string]*kafka.Cluster{DefaultCluster: nil}, flink: map[string]*flink.Endpoint{}}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	for name, config := range sources.Clusters {
		if !clusterName.MatchString(name) {
			return nil, fmt.Errorf("cluster %q: a name has up to 63 letters, digits, '.', '_' and '-'", name)
		}
		if s.brokers[name] = nil; len(config.Brokers) == 0 {
			continue
		}
		if s.brokers[name], err = kafka.Open(config); err != nil {
			return nil, fmt.Errorf("cluster %s: %w", name, err)
		}
	}
	for name, config := range sources.Flink {
		if s.flink[name], err = flink.Open(config); err != nil {
			return nil, fmt.Errorf("flink endpoint %s: %w", name, err)
		}
	}
	return s, nil
}

// Close drops the connections to the brokers.
func (s *Service) Close() {
	for _, broker := range s.brokers {
		if broker != nil {
			broker.Close()
		}
	}
}

// Ready reports whether stored calls can be served. Brokers play no part: without them the answer is "unknown".
func (s *Service) Ready(ctx context.Context) error { return s.store.Ping(ctx) }

// Cluster is a cluster that callers can name.
type Cluster struct {
	Name string `json:"name"`
	// Whether it has brokers to read.
	Live bool `json:"live"`
}

// Clusters lists the clusters by name.
func (s *Service) Clusters() []Cluster {
	var clusters []Cluster
	for _, name := range slices.Sorted(maps.Keys(s.brokers)) {
		clusters = append(clusters, Cluster{name, s.brokers[name] != nil})
	}
	return clusters
}

// CheckCluster returns an error unless the cluster exists.
func (s *Service) CheckCluster(name string) error {
	if _, ok := s.brokers[name]; !ok {
		return fmt.Errorf("%w: there is no cluster %q; there is %s", storage.ErrNotFound, name, strings.Join(slices.Sorted(maps.Keys(s.brokers)), ", "))
	}
	return nil
}

// broker returns a cluster's reader, for a use case that cannot do without one.
func (s *Service) broker(cluster string) (*kafka.Cluster, error) {
	if s.brokers[cluster] == nil {
		return nil, fmt.Errorf("%w: cluster %s has no brokers; start the service with --brokers, or list them in its --config", ErrConflict, cluster)
	}
	return s.brokers[cluster], nil
}

// unreadable marks a reader's error.
func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnreadable, err)
}

// optional turns "not found" into nil.
func optional[T any](value *T, err error) (*T, error) {
	if errors.Is(err, storage.ErrNotFound) {
		return nil, nil
	}
	return value, err
}
