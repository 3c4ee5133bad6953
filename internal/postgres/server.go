// Package postgres runs the built-in Postgres: one server on a private Unix socket, which ends with its parent.
// It never deletes a data directory.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Options say where the server keeps its data and finds its programs.
type Options struct {
	DataDir string
	// BinDir holds postgres and initdb. When it is empty they are looked for, and at last downloaded.
	BinDir string
	// Settings are server parameters, each as name=value.
	Settings []string
}

// Server is a running Postgres.
type Server struct {
	dir, socketDir string
	lock           *flock.Flock
	process        *os.Process
	exited         chan struct{}
}

const user = "planner"

// Start starts the server, on a new database if the directory has none, and waits until it accepts connections.
func Start(ctx context.Context, o Options) (_ *Server, err error) {
	s := &Server{dir: o.DataDir, lock: flock.New(filepath.Join(o.DataDir, "lock"))}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory, which --data-dir chooses: %w", err)
	}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data directory: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the data directory %s is in use by another planner: stop that one, or choose another --data-dir", s.dir)
	}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()

	data := filepath.Join(s.dir, "postgres")
	version, err := os.ReadFile(filepath.Join(data, "PG_VERSION"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	bin, err := findPrograms(ctx, o.BinDir, strings.TrimSpace(string(version)))
	if err != nil {
		return nil, err
	}
	if version == nil {
		if err := initialise(bin, data); err != nil {
			return nil, err
		}
	}
	if err := s.makeSocketDir(); err != nil {
		return nil, err
	}
	// When a planner is killed its server takes a moment to shut down, and until then Postgres refuses a second one.
	for attempt := 0; ; attempt++ {
		err := s.launch(ctx, bin, data, o.Settings)
		if err == nil || attempt == 50 || !strings.Contains(err.Error(), "postmaster.pid") && !strings.Contains(err.Error(), "still in use") {
			return s, err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// initialise makes the database beside its place and then moves it there, so that a crash leaves no half of one.
func initialise(bin, data string) error {
	if _, err := os.Lstat(data); err == nil {
		return fmt.Errorf("%s exists and is not a Postgres data directory: move it away, or choose another --data-dir", data)
	}
	fresh, err := os.MkdirTemp(filepath.Dir(data), "initdb-")
	if err != nil {
		return err
	}
	defer os.Remove(fresh) // only succeeds when initdb failed and emptied it
	cmd, done, err := command(filepath.Join(bin, "initdb"), fresh, "--username", user, "--auth", "trust", "--encoding", "UTF8", "--locale", "C")
	if err != nil {
		return err
	}
	defer done()
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, output)
	}
	return os.Rename(fresh, data)
}

// makeSocketDir makes a private directory with a short path, as a socket's is limited to about 100 bytes.
// The link to it lets psql and pg_dump find the server.
func (s *Server) makeSocketDir() (err error) {
	if s.socketDir, err = os.MkdirTemp("/tmp", "planner-"); err != nil {
		return err
	}
	link := filepath.Join(s.dir, "socket")
	if stale, err := os.Readlink(link); err == nil {
		_, _ = os.Remove(stale), os.Remove(link) // left by a planner that was killed; Symlink reports a link that stays
	}
	return errors.Join(handOver(s.socketDir), os.Symlink(s.socketDir, link))
}

func (s *Server) launch(ctx context.Context, bin, data string, settings []string) error {
	// Statements stay out of the log, as they hold users' configs.
	args := []string{"-h", "", "-k", s.socketDir, "-p", "5432", "-c", "log_min_error_statement=panic", "-c", "log_checkpoints=off"}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	cmd, done, err := command(filepath.Join(bin, "postgres"), data, args...)
	if err != nil {
		return err
	}
	defer done()
	log, err := os.Create(filepath.Join(s.dir, "postgres.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := s.supervise(cmd); err != nil {
		return fmt.Errorf("start postgres: %w", err)
	}
	for {
		conn, err := pgx.Connect(ctx, s.URL("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		if isLasting(err) {
			return fmt.Errorf("connect to the built-in Postgres, which PG variables in the environment affect too: %w", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.exited:
			output, _ := os.ReadFile(log.Name())
			return fmt.Errorf("postgres did not start: %s", strings.TrimSpace(string(output)))
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// isLasting reports whether a connection failed for another reason than that the server is still starting.
func isLasting(err error) bool {
	const cannotConnectNow = "57P03"
	_, misconfigured := errors.AsType[*pgconn.ParseConfigError](err)
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	return misconfigured || answered && refusal.Code != cannotConnectNow
}

// supervise starts the process on a thread that lives as long as it does: the parent-death signal follows the thread.
func (s *Server) supervise(cmd *exec.Cmd) error {
	started, exited := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer close(exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // the log says why it ended
		}
	}()
	err := <-started
	s.process, s.exited = cmd.Process, exited
	return err
}

// URL is the connection string of one of the server's databases.
func (s *Server) URL(database string) string {
	return "postgres:///" + database + "?" + url.Values{"host": {s.socketDir}, "port": {"5432"}, "user": {user}}.Encode()
}

// Wait returns nil when ctx ends, or an error when the server ends first.
func (s *Server) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case <-s.exited:
		return fmt.Errorf("the built-in Postgres has stopped: see %s", filepath.Join(s.dir, "postgres.log"))
	}
}

// Stop shuts the server down cleanly and frees the data directory.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Signal(os.Interrupt) // fails only when it has already ended
		<-s.exited
	}
	if s.socketDir != "" {
		_, _ = os.RemoveAll(s.socketDir), os.Remove(filepath.Join(s.dir, "socket")) // the next start mends a leftover
	}
	_ = s.lock.Unlock() // the lock ends with the process in any case
}

// DefaultDataDir is the usual place for the current user's data.
func DefaultDataDir() (string, error) {
	if os.Geteuid() == 0 {
		return "/var/lib/planner", nil
	}
	if state := os.Getenv("XDG_STATE_HOME"); state != "" {
		return filepath.Join(state, "planner"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "planner"), err
}
