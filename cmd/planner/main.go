// Command planner predicts and plans Kafka partition assignments: as a service, offline on a file, or as a client.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"planner/client"
	"planner/internal/render"
	"planner/planner"
)

type cli struct {
	Serve    serveCommand    `cmd:"" help:"Run the service."`
	Simulate simulateCommand `cmd:"" help:"Say who will read which partition. Needs no server."`
	Compare  compareCommand  `cmd:"" help:"Put every strategy side by side, best first. Needs no server."`
	Owners   ownersCommand   `cmd:"" help:"Say what a consumer or subtask owns, or who owns a partition. Needs no server."`
	Capacity capacityCommand `cmd:"" help:"Say how many consumers and partitions are needed. A file needs no server."`
	Review   reviewCommand   `cmd:"" help:"Say what a proposed scenario would change. Files need no server. Exits 0 passed, 2 failed, 3 unknown."`
	Apply    applyCommand    `cmd:"" help:"Store a file's topics and group in the service, all of them or none."`
	Plan     planCommand     `cmd:"" help:"Compute a stored group's next plan."`
	Show     showCommand     `cmd:"" help:"Print a stored plan."`
	Approve  approveCommand  `cmd:"" help:"Approve a proposed plan."`
	Reject   rejectCommand   `cmd:"" help:"Reject a proposed plan."`
	Rollback rollbackCommand `cmd:"" help:"Restore an earlier version's configs, and propose its assignment again."`
	Diff     diffCommand     `cmd:"" help:"Hold a plan against the live group or another version. Exits 0 in sync, 2 drifted, 3 unknown."`
	Live     liveCommand     `cmd:"" help:"Show a running group's members and lag. With --brokers it needs no service."`
	Import   importCommand   `cmd:"" help:"Measure and store a running group, and say what would balance it. Takes --brokers too."`
	Check    checkCommand    `cmd:"" help:"Check a group, or offline a scenario or a .properties file. Exits 0 healthy, 2 not, 3 unknown."`
	Keys     keysCommand     `cmd:"" help:"Say which partition and consumer get each key, and what skew the keys cause."`
	Export   exportCommand   `cmd:"" help:"Print a plan's owners as JSON or CSV, for assign() or Flink's setPartitions."`
	Version  versionCommand  `cmd:"" help:"Say which planner this is."`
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

// ballastBytes are allocated and never touched. Without them the live heap is so small that the collector runs several times
// in one large plan, and a higher GOGC would raise the peak of a burst as well.
const ballastBytes = 48 << 20

func main() {
	ballast := make([]byte, ballastBytes)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	code := run(ctx, os.Args[1:], &terminal{os.Stdin, os.Stdout, os.Stderr})
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

func run(ctx context.Context, args []string, t *terminal) int {
	parser := kong.Must(&cli{}, kong.Name("planner"), kong.PostBuild(nameVariables), kong.Writers(t.stdout, t.stderr),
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
	subject, endsInFaults := strings.CutSuffix(err.Error(), bad.Error())
	if len(bad) < 2 || !endsInFaults {
		fmt.Fprintln(w, "planner:", render.Printable(err.Error())+hint(err))
		return
	}
	fmt.Fprintf(w, "planner: %s%d faults:\n", render.Printable(subject), len(bad))
	for _, fault := range bad {
		fmt.Fprintln(w, " ", render.Printable(fault.String()))
	}
}

// hint names the flag that mends a failed call to the service.
func hint(err error) string {
	if refusedWith(err, http.StatusUnauthorized) {
		return "; here, check --token or PLANNER_TOKEN"
	}
	if _, calling := errors.AsType[*url.Error](err); calling && errors.Is(err, syscall.ECONNREFUSED) {
		return "; start it with planner serve, or give its address in --server"
	}
	return ""
}
