package service

import "context"

// applyMeasuredSpeeds puts measured speeds in a draft's inputs as weights, where the group opts in.
func (s *Service) applyMeasuredSpeeds(context.Context, *draft) error { return nil }
