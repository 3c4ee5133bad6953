package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"planner/client"
)

// PlannerBinary builds the product from this checkout, once for each process, and returns its path.
var PlannerBinary = sync.OnceValues(func() (string, error) {
	// Beside the sources, so that the go command finds it up to date on the next run.
	binary := Path("../dist/planner")
	build := Command("go", "build", "-o", binary, "./cmd/planner")
	build.Dir = Path("..")
	return binary, run(build)
})

// Planner is the real binary, serving on loopback.
type Planner struct {
	*Process
	URL     string
	DataDir string
	Client  *client.Client
	args    []string
}

// StartPlanner runs planner serve with these flags, on a new data directory, and waits until it is ready.
func StartPlanner(flags ...string) (*Planner, error) {
	addrs, err := FreeAddrs(1)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "rig-planner-")
	if err != nil {
		return nil, err
	}
	p := &Planner{URL: "http://" + addrs[0], DataDir: filepath.Join(dir, "data")}
	p.Client, p.args = &client.Client{URL: p.URL}, append([]string{"serve", "--listen", addrs[0], "--data-dir", p.DataDir}, flags...)
	if err := p.Restart(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return p, nil
}

// Restart starts the service on the same address and data, after [Planner.Kill].
func (p *Planner) Restart() error {
	binary, err := PlannerBinary()
	if err != nil {
		return err
	}
	if p.Process, err = Start(Command(binary, p.args...)); err != nil {
		return err
	}
	return p.Await(func(ctx context.Context) error {
		_, err := p.Call(ctx, "GET /readyz", "")
		return err
	})
}

// Kill ends the service as kill -9 does, and keeps its data.
func (p *Planner) Kill() { p.Process.Stop() }

// Stop ends the service and removes its data.
func (p *Planner) Stop() {
	_ = p.cmd.Process.Signal(os.Interrupt) // It may have ended already.
	<-p.exited
	p.Process.Stop()
	os.RemoveAll(filepath.Dir(p.DataDir))
}

// Call sends a request such as "PUT /v1/…" with a YAML or JSON body. It returns the answer's body, and an error unless it is a success.
func (p *Planner) Call(ctx context.Context, request, body string) ([]byte, error) {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(ctx, method, p.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(body, "{") {
		r.Header.Set("Content-Type", "application/yaml")
	}
	answer, err := http.DefaultClient.Do(r)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if err == nil && answer.StatusCode >= http.StatusMultipleChoices {
		err = &client.Error{Status: answer.StatusCode, Detail: fmt.Sprintf("%s: %s: %s", request, answer.Status, text)}
	}
	return text, err
}

// Run runs a command of the binary against this service, with stdin as its input. It returns the output and the exit code.
func (p *Planner) Run(stdin string, args ...string) (output string, code int) {
	binary, _ := PlannerBinary() // The service is running, so the build has worked.
	cmd := Command(binary, args...)
	cmd.Env, cmd.Stdin = append(os.Environ(), "PLANNER_SERVER="+p.URL), strings.NewReader(stdin)
	text, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return err.Error(), -1
	}
	return string(text), cmd.ProcessState.ExitCode()
}

// PID is the id of the service's process.
func (p *Planner) PID() int { return p.cmd.Process.Pid }
