package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"planner/internal/access"
	"planner/planner"
	"planner/planner/document"
	"planner/planner/simulate"
	"planner/storage"
)

// Limits on a plan request.
const (
	maxNoteBytes = 4096
	maxKeyBytes  = 255
)

// Propose computes a group's next plan. It returns the latest one in its place, and false, when that is approved
// or approvable and has the same configs and owners.
func (s *Service) Propose(ctx context.Context, key storage.Key, request planner.PlanRequest) (_ *planner.Plan, created bool, _ error) {
	if err := cmp.Or(checkText("note", request.Note, maxNoteBytes), checkText("Idempotency-Key", request.IdempotencyKey, maxKeyBytes)); err != nil {
		return nil, false, err
	}
	entry, err := answered(ctx, s.store.Queries, key, request)
	if err != nil {
		return nil, false, err
	}
	if entry != nil {
		plan, err := s.LoadPlan(ctx, key, entry)
		return plan, false, err
	}
	d, err := s.newDraft(ctx, key)
	if err != nil {
		return nil, false, err
	}
	if err := s.applyLiveLoad(ctx, d, request.Load); err != nil {
		return nil, false, err
	}
	if err := s.complete(ctx, d); err != nil {
		return nil, false, err
	}
	return s.submit(ctx, d, request)
}

// complete computes the result of a draft whose loads are final.
func (s *Service) complete(ctx context.Context, d *draft) error {
	if err := s.applyMeasuredSpeeds(ctx, d); err != nil {
		return err
	}
	if err := s.findPrevious(ctx, d); err != nil {
		return err
	}
	result, err := simulate.Run(ctx, &d.Inputs)
	if err != nil {
		return err
	}
	d.finish(result)
	return nil
}

// submit stores a computed draft, unless it repeats the latest plan or an answered request.
func (s *Service) submit(ctx context.Context, d *draft, request planner.PlanRequest) (_ *planner.Plan, created bool, err error) {
	var entry *storage.PlanEntry
	err = s.lockToSave(ctx, d.key, request.Load, func(q storage.Queries) error {
		if entry, err = answered(ctx, q, d.key, request); entry != nil || err != nil {
			return err
		}
		if err := d.storeLoad(ctx, q, request.Load); err != nil {
			return err
		}
		if entry, created, err = d.save(ctx, q, request.Note); err != nil || request.IdempotencyKey == "" {
			return err
		}
		return q.AddPlanRequest(ctx, d.key, request.IdempotencyKey, hashRequest(request), entry.Version)
	})
	if err != nil {
		return nil, false, err
	}
	return s.saved(ctx, d, entry, created)
}

func (s *Service) saved(ctx context.Context, d *draft, entry *storage.PlanEntry, created bool) (*planner.Plan, bool, error) {
	if created {
		return &planner.Plan{PlanHeader: entry.PlanHeader, Computation: d.Computation}, true, nil
	}
	plan, err := s.LoadPlan(ctx, d.key, entry)
	return plan, false, err
}

func hashRequest(r planner.PlanRequest) []byte {
	text, _ := document.JSON(r) // it holds only text and finite numbers
	hash := sha256.Sum256(text)
	return hash[:]
}

// answered returns the plan that this request's idempotency key got before, or nil.
func answered(ctx context.Context, q storage.Queries, key storage.Key, request planner.PlanRequest) (*storage.PlanEntry, error) {
	if request.IdempotencyKey == "" {
		return nil, nil
	}
	hash, version, err := q.PlanRequest(ctx, key, request.IdempotencyKey)
	if err != nil {
		return optional[storage.PlanEntry](nil, err)
	}
	if !bytes.Equal(hash, hashRequest(request)) {
		return nil, fmt.Errorf("%w: this Idempotency-Key was used for a different request, which got version %d", ErrConflict, version)
	}
	return q.PlanEntry(ctx, key, version)
}

// save adds the draft as the next version, or returns the latest one where that can stand for it. It needs the group's lock.
func (d *draft) save(ctx context.Context, q storage.Queries, note string) (_ *storage.PlanEntry, created bool, _ error) {
	entry := storage.PlanEntry{Fingerprint: d.fingerprint()}
	entry.Author, entry.Note = access.From(ctx).Name, note
	if d.approved != nil {
		entry.Replaces = d.approved.Version
	}
	latest, err := optional(q.PlanEntry(ctx, d.key, storage.Latest))
	if err != nil {
		return nil, false, err
	}
	if latest != nil && bytes.Equal(latest.Fingerprint, entry.Fingerprint) {
		approved, err := approvedVersion(ctx, q, d.key)
		if err != nil || latest.State == planner.Approved || latest.State == planner.Proposed && latest.Replaces == approved {
			return latest, false, err
		}
	}
	added, err := q.AddPlan(ctx, d.key, entry, &d.Computation)
	return added, true, err
}

// fingerprint is equal for drafts that have the same config revisions, topic sizes and owners.
func (d *draft) fingerprint() []byte {
	hash, a := sha256.New(), d.Assignment()
	fmt.Fprintf(hash, "%d %q %q %d", d.Configs.Group.Revision, a.Consumers, a.Layout.Topics, a.Layout.Starts)
	for _, topic := range d.Configs.Topics {
		fmt.Fprintf(hash, " config %s %d", topic.Name, topic.Revision)
	}
	for _, topic := range d.Inputs.Topics {
		fmt.Fprintf(hash, " size %s %d", topic.Name, topic.Partitions)
	}
	_ = binary.Write(hash, binary.LittleEndian, a.Owners) // a hash takes every write
	return hash.Sum(nil)
}

// approvedVersion returns the number of the group's approved plan, or 0.
func approvedVersion(ctx context.Context, q storage.Queries, key storage.Key) (int, error) {
	entry, err := optional(q.PlanEntry(ctx, key, storage.Approved))
	if entry == nil {
		return 0, err
	}
	return entry.Version, nil
}
