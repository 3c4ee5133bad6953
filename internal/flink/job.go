package flink

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"planner/planner"
)

const running = "RUNNING"

type job struct {
	ID    string `json:"jid"`
	Name  string `json:"name"`
	State string `json:"state"`
}

// vertex is a chain of operators that starts with a source.
type vertex struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Subtasks []subtask `json:"subtasks"`

	job job
}

type subtask struct {
	Index       int    `json:"subtask"`
	Status      string `json:"status"`
	Attempt     int    `json:"attempt"`
	StartMillis int64  `json:"start-time"`
	AgeMillis   int64  `json:"duration"`
	TaskManager string `json:"taskmanager-id"`
	Address     string `json:"endpoint"`
}

func (v *vertex) path() string {
	return "/jobs/" + url.PathEscape(v.job.ID) + "/vertices/" + url.PathEscape(v.ID)
}

// run names one deployment of the vertex. While it lasts, no partition changes its owner.
func (v *vertex) run() string {
	var run strings.Builder
	run.WriteString(v.job.ID)
	for _, s := range v.Subtasks {
		fmt.Fprintf(&run, " %d@%d", s.Attempt, s.StartMillis)
	}
	return run.String()
}

// findJob returns the one running job with this name or id.
func (e *Endpoint) findJob(ctx context.Context, name string) (job, error) {
	var overview struct {
		Jobs []job `json:"jobs"`
	}
	if err := e.get(ctx, "/jobs/overview", &overview); err != nil {
		return job{}, err
	}
	named := slices.DeleteFunc(overview.Jobs, func(j job) bool { return j.ID != name && j.Name != name })
	unended := slices.DeleteFunc(slices.Clone(named), func(j job) bool {
		return j.State == "FINISHED" || j.State == "CANCELED" || j.State == "FAILED"
	})
	switch {
	case len(named) == 0:
		return job{}, errors.New("the endpoint lists no job with this name or id")
	case len(unended) == 0:
		return job{}, fmt.Errorf("it has ended (%s)", named[0].State)
	case len(unended) > 1:
		return job{}, fmt.Errorf("%d jobs have this name: set flink.job to the id of one", len(unended))
	case unended[0].State != running:
		return job{}, fmt.Errorf("it is %s", unended[0].State)
	}
	return unended[0], nil
}

// findSources returns the job's source vertices, or those that wanted.Vertex names, without their subtasks.
func (e *Endpoint) findSources(ctx context.Context, wanted planner.FlinkJob) ([]*vertex, error) {
	j, err := e.findJob(ctx, wanted.Job)
	if err != nil {
		return nil, err
	}
	var details struct {
		Vertices []*vertex `json:"vertices"`
		Plan     struct {
			Nodes []struct {
				ID     string     `json:"id"`
				Inputs []struct{} `json:"inputs"`
			} `json:"nodes"`
		} `json:"plan"`
	}
	if err := e.get(ctx, "/jobs/"+url.PathEscape(j.ID), &details); err != nil {
		return nil, err
	}
	hasInputs := map[string]bool{}
	for _, node := range details.Plan.Nodes {
		hasInputs[node.ID] = len(node.Inputs) > 0
	}
	var sources []*vertex
	for _, v := range details.Vertices {
		if v != nil && (wanted.Vertex == "" && !hasInputs[v.ID] || v.isNamed(wanted.Vertex)) {
			v.job, sources = j, append(sources, v)
		}
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("it has no source vertex %q", wanted.Vertex)
	}
	return sources, nil
}

// isNamed accepts the id, the whole name ("Source: orders -> Map"), or the name of the source alone ("orders").
func (v *vertex) isNamed(name string) bool {
	source, _, _ := strings.Cut(v.Name, " -> ")
	return name != "" && (name == v.ID || name == v.Name || name == source || "Source: "+name == source)
}

// readSubtasks fills in the subtasks, all of which must be running.
func (e *Endpoint) readSubtasks(ctx context.Context, v *vertex) error {
	v.Subtasks = nil
	if err := e.get(ctx, v.path(), v); err != nil {
		return err
	}
	slices.SortFunc(v.Subtasks, func(a, b subtask) int { return a.Index - b.Index })
	for i, s := range v.Subtasks {
		if s.Index != i {
			return fmt.Errorf("vertex %q lists no subtask %d", v.Name, i)
		}
		if s.Status != running {
			return unsure(fmt.Sprintf("subtask %d is %s", i, s.Status))
		}
	}
	return nil
}
