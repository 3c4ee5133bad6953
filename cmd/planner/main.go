// Command planner predicts and plans Kafka partition assignments: as a service, offline on a file, or as a client.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"planner/client"
	"planner/internal/render"
	"planner/planner"
)

// cli lists the commands. A feature's file holds its own.
type cli struct {
	Serve    serveCommand     `cmd:"" help:"Run the service."`
	Simulate simulateCommands `embed:""`
	Capacity capacityCommands `embed:""`
	Review   reviewCommands   `embed:""`
	Apply    applyCommand     `cmd:"" help:"Store a file's topics and group in the service."`
	Plans    planCommands     `embed:""`
	Diff     diffCommand      `cmd:"" help:"Hold a plan against the live group or another version. Exits 0 in sync, 2 drifted, 3 unknown."`
	Live     liveCommands     `embed:""`
	Watch    watchCommands    `embed:""`
	Follow   followCommands   `embed:""`
	Version  versionCommand   `cmd:"" help:"Say which planner this is."`
}

// exitCode is the error of a command that has printed its answer, and whose answer is not "fine".
type exitCode int

const (
	exitError   exitCode = 1
	exitFailed  exitCode = 2 // drift, or a failed gate
	exitUnknown exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// terminal is what a command's Run method is given.
type terminal struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], &terminal{os.Stdin, os.Stdout, os.Stderr}))
}

func run(ctx context.Context, args []string, t *terminal) int {
	parser := kong.Must(&cli{}, kong.Name("planner"), kong.DefaultEnvars("PLANNER"), kong.Writers(t.stdout, t.stderr),
		kong.Description("Says who will read which Kafka partition, whether that is good enough, and whether that is what is running."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(t))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err == nil {
		err = command.Run()
	}
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	report(t.stderr, err)
	return int(exitError)
}

// report prints an error, with a line for each bad field.
func report(w io.Writer, err error) {
	bad, _ := errors.AsType[planner.Invalid](err)
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		bad = refusal.Fields
	}
	if len(bad) < 2 {
		fmt.Fprintln(w, "planner:", render.Printable(err.Error()))
		return
	}
	fmt.Fprintf(w, "planner: %s%d faults:\n", render.Printable(err.Error()[:max(0, len(err.Error())-len(bad.Error()))]), len(bad))
	for _, fault := range bad {
		fmt.Fprintln(w, " ", render.Printable(fault.String()))
	}
}
