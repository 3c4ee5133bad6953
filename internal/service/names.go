package service

import (
	"planner/planner"
	"planner/storage"
)

// GroupKey checks a cluster's name and a group's id. Every use case takes a key that was checked.
func (s *Service) GroupKey(cluster, id string) (storage.Key, error) {
	if err := planner.CheckGroupID(id); err != nil {
		return storage.Key{}, planner.Invalidf("group", "%v", err)
	}
	return storage.Key{Cluster: cluster, Name: id}, s.CheckCluster(cluster)
}

// TopicKey checks a cluster's name and a topic's.
func (s *Service) TopicKey(cluster, name string) (storage.Key, error) {
	if err := planner.CheckTopicName(name); err != nil {
		return storage.Key{}, planner.Invalidf("topic", "%v", err)
	}
	return storage.Key{Cluster: cluster, Name: name}, s.CheckCluster(cluster)
}

// nameFrom fills in the name that a config's body may leave out, and refuses another.
func nameFrom(key storage.Key, name *string) error {
	if *name != "" && *name != key.Name {
		return planner.Invalidf("name", "is %q, and the URL names %q", *name, key.Name)
	}
	*name = key.Name
	return nil
}

// checkText refuses free text that Postgres could not hold.
func checkText(field, text string, limit int) error {
	if len(text) > limit || !planner.IsText(text) {
		return planner.Invalidf(field, "must be UTF-8 text of at most %d bytes, with no NUL", limit)
	}
	return nil
}
