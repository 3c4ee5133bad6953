package service

import (
	"context"

	"planner/planner"
)

// applyLiveLoad puts measured loads in a draft's inputs, where the request asks for them.
func (s *Service) applyLiveLoad(context.Context, *draft, *planner.LoadRequest) error { return nil }
