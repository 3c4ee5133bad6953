package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Command is [exec.Command] for a process that the kernel kills when this one ends, however it ends.
func Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// run waits for a command, and puts its output in the error if it fails.
func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// Process is a command that runs in the background.
type Process struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Start starts a command. Whichever of its output streams the caller has not taken goes to [Process.Log].
func Start(cmd *exec.Cmd) (*Process, error) {
	log, err := os.CreateTemp("", "rig-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	if cmd.Stderr == nil {
		cmd.Stderr = log
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, os.Remove(log.Name()))
	}
	p := &Process{cmd, log.Name(), make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Await reports an early end, with the log.
		close(p.exited)
	}()
	return p, nil
}

// Log returns what the process has printed so far.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Await is [Eventually], but gives up as soon as the process ends, and adds its log to the error.
func (p *Process) Await(check func(context.Context) error) error {
	if err := poll(p.exited, check); err != nil {
		return fmt.Errorf("%w\n%s", err, p.Log())
	}
	return nil
}

// Stop kills the process and waits for it.
func (p *Process) Stop() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.exited
	os.Remove(p.log)
}

// patience is long enough for a JVM to start on a busy machine.
const patience = 2 * time.Minute

// Eventually calls check until it returns nil. After two minutes it returns check's last error.
func Eventually(check func(context.Context) error) error { return poll(nil, check) }

func poll(exited <-chan struct{}, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-exited:
			return fmt.Errorf("the process ended: %w", err)
		case <-ctx.Done():
			return fmt.Errorf("still after %s: %w", patience, err)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// FreeAddrs returns n different loopback addresses that nothing listens on.
func FreeAddrs(n int) ([]string, error) {
	addrs := make([]string, n)
	for i := range addrs {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addrs[i] = listener.Addr().String()
	}
	return addrs, nil
}
