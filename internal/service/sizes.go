package service

import (
	"context"
	"slices"

	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/health"
	"planner/planner/live"
	"planner/storage"
)

// storedSizes returns the weights and capacities that a group's stored config gives its live members, who read these topics.
// A capacity in another unit is left out.
func (s *Service) storedSizes(ctx context.Context, key storage.Key, group *live.Group, topics []planner.Topic, unit planner.Measure) (adopt.Sizes, error) {
	if s.store == nil {
		return nil, nil
	}
	config, err := optional(s.store.Groups().Get(ctx, key))
	if config == nil || !slices.ContainsFunc(config.Consumers, func(c planner.Consumer) bool { return c.Weight != nil || c.Capacity != nil }) {
		return nil, err
	}
	approved, err := optional(s.Plan(ctx, key, storage.Approved))
	if err != nil {
		return nil, err
	}
	sizes := adopt.Sizes{}
	if m, err := planner.Compile(&planner.Scenario{Group: config.Group, Topics: topics}); err == nil {
		for memberID, id := range health.Consumers(m, approved, group) {
			c, _ := m.FindMember(id)
			size := adopt.Size{Weight: m.Members[c].Weight}
			if capacity := m.Members[c].Entry.Capacity; capacity != nil && (unit == planner.Bytes) == (config.BalanceOn == planner.Bytes) {
				size.Capacity = *capacity
			}
			sizes[memberID] = size
		}
	}
	return sizes, nil
}
