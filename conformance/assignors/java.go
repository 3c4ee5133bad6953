package assignors

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"planner/conformance/rig"
)

// Java is a JVM that runs the assignor classes of Kafka's clients and of its group coordinator.
type Java struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	version  string
}

type javaRequest struct {
	Group Group `json:"group"`
	// With a warm-up, the reply has the median time of a call in place of its plan.
	WarmUpNanos time.Duration `json:"warmUpNanos"`
}

type javaReply struct {
	Plan  Plan
	Nanos time.Duration
	Error string
}

// StartJava starts the JVM, with properties as for [rig.KafkaJars]. The caller stops it.
func StartJava(properties ...string) (*Java, error) {
	jars, err := rig.KafkaJars(properties...)
	if err != nil {
		return nil, err
	}
	classes, err := jars.Compile("assignors/Assignors.java", "assignors/ClientSide.java", "assignors/ServerSide.java")
	if err != nil {
		return nil, err
	}
	j := &Java{cmd: classes.TimedJava("Assignors")}
	j.cmd.Stderr = os.Stderr
	if j.requests, err = j.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := j.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := j.cmd.Start(); err != nil {
		return nil, err
	}
	j.replies = json.NewDecoder(replies)
	return j, j.replies.Decode(&j.version)
}

// Stop ends the JVM.
func (j *Java) Stop() {
	j.requests.Close()
	_ = j.cmd.Wait() // A JVM that failed has failed a call before.
}

// Version implements [Assignor].
func (j *Java) Version() string { return "Apache Kafka " + j.version }

// Assign implements [Assignor].
func (j *Java) Assign(g Group) (Plan, int, error) {
	return settle(g, func(g Group, _ int32) (Plan, error) {
		reply, err := j.call(javaRequest{Group: g})
		return reply.Plan, err
	})
}

// Time returns the median time of one call of the assignor, with its inputs built and after a warm-up.
func (j *Java) Time(g Group, warmUp time.Duration) (time.Duration, error) {
	reply, err := j.call(javaRequest{g, warmUp})
	return reply.Nanos, err
}

func (j *Java) call(request javaRequest) (reply javaReply, err error) {
	if err := json.NewEncoder(j.requests).Encode(request); err != nil {
		return reply, fmt.Errorf("write to the JVM: %w", err)
	}
	if err := j.replies.Decode(&reply); err != nil {
		return reply, fmt.Errorf("read from the JVM: %w", err)
	}
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}
