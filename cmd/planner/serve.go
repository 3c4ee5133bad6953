package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"planner/api"
	"planner/internal/access"
	"planner/internal/postgres"
	"planner/internal/service"
	"planner/storage"
)

type serveCommand struct {
	Listen      string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where to listen (default ${default}). Any but a loopback address needs tokens."`
	DatabaseURL string `placeholder:"URL" help:"Your own Postgres. Without it a built-in one runs in the data directory."`
	DataDir     string `placeholder:"DIR" help:"Where the built-in Postgres keeps its data (default ~/.local/state/planner; for root, /var/lib/planner)."`
	PostgresBin string `placeholder:"DIR" help:"The directory of postgres and initdb, where they are not in a usual place."`
	sourceFlags
	Tokens        []string   `placeholder:"NAME:ROLE:SECRET" help:"Callers, each with the role read, write or approve. Prefer the variable: a flag shows in ps."`
	CorsOrigins   []string   `placeholder:"ORIGIN" help:"The origins of the dashboards that may call the API from a browser."`
	HeavyRequests int        `placeholder:"N" help:"How many large requests run at once (default half the processors, and at least 2)."`
	LogLevel      slog.Level `default:"info" help:"One of debug, info, warn and error."`
	watcherFlags
}

// shutdownGrace is how long requests in progress get to finish.
const shutdownGrace = 20 * time.Second

func (c *serveCommand) Run(ctx context.Context, t *terminal) error {
	log := slog.New(slog.NewJSONHandler(t.stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	slog.SetDefault(log)
	config, err := c.load(t)
	if err != nil {
		return err
	}
	tokens, err := config.tokens(c.Tokens)
	if err != nil {
		return err
	}
	listener, err := c.listen(tokens.Required())
	if err != nil {
		return err
	}
	defer listener.Close()

	var builtIn *postgres.Server
	if c.DatabaseURL == "" {
		if builtIn, err = c.startPostgres(ctx); err != nil {
			return err
		}
		defer builtIn.Stop()
		c.DatabaseURL = builtIn.URL("postgres")
	}
	store, err := storage.Open(ctx, c.DatabaseURL)
	if err != nil {
		return err
	}
	defer store.Close()
	svc, err := service.New(store, config.Sources)
	if err != nil {
		return err
	}
	defer svc.Close()
	handler, err := api.New(svc, api.Options{Tokens: tokens, Origins: c.CorsOrigins, HeavyRequests: c.HeavyRequests, Log: log})
	if err != nil {
		return err
	}

	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return serveHTTP(ctx, listener, handler, log) })
	tasks.Go(func() error { return c.watch(ctx, svc, log) })
	if builtIn != nil {
		tasks.Go(func() error { return builtIn.Wait(ctx) })
	}
	log.Info("listening", "url", "http://"+listener.Addr().String(), "version", versionText(), "data_dir", c.DataDir)
	return tasks.Wait()
}

func (c *serveCommand) listen(tokens bool) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		return nil, fmt.Errorf("--listen must have the form 127.0.0.1:8080: %w", err)
	}
	if !tokens && !access.IsLoopback(c.Listen) {
		return nil, fmt.Errorf("listening on %s would let other machines in, and so needs tokens: "+
			"set PLANNER_TOKENS=name:role:secret, or listen on 127.0.0.1", c.Listen)
	}
	return net.Listen("tcp", c.Listen)
}

func (c *serveCommand) startPostgres(ctx context.Context) (_ *postgres.Server, err error) {
	if c.DataDir == "" {
		if c.DataDir, err = postgres.DefaultDataDir(); err != nil {
			return nil, fmt.Errorf("choose a --data-dir: %w", err)
		}
	}
	if c.DataDir, err = filepath.Abs(c.DataDir); err != nil {
		return nil, err
	}
	return postgres.Start(ctx, postgres.Options{DataDir: c.DataDir, BinDir: c.PostgresBin})
}

// serveHTTP serves until ctx ends, and then lets the requests in progress finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: api.RequestTimeout + 15*time.Second,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 256 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("shutting down")
	grace, cancel := context.WithTimeout(requests, shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
