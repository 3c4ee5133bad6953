package service

import (
	"context"

	"planner/planner"
	"planner/storage"
)

// Apply stores a scenario's topics and group, all of them or none. confirmRemap is that of [Service.PutTopic].
func (s *Service) Apply(ctx context.Context, cluster string, scenario *planner.Scenario, confirmRemap bool) (*planner.Applied, error) {
	group, err := scenario.Storable()
	if err != nil {
		return nil, err
	}
	if err := s.checkEndpoint(&scenario.Group); err != nil {
		return nil, err
	}
	applied := &planner.Applied{}
	return applied, s.store.LockCluster(ctx, cluster, func(q storage.Queries) (err error) {
		for _, topic := range scenario.Topics {
			stored, err := replaceTopic(ctx, q, cluster, topic, confirmRemap)
			if err != nil {
				return err
			}
			applied.Topics = append(applied.Topics, *stored)
		}
		if group != nil {
			applied.Group, err = q.Groups().Put(ctx, storage.Key{Cluster: cluster, Name: group.Name}, *group)
		}
		return err
	})
}
