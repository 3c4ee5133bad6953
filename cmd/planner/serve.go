package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"planner/api"
	"planner/internal/access"
	"planner/internal/postgres"
	"planner/internal/server"
)

type serveCommand struct {
	Listen      string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where to listen (default ${default}). Any but a loopback address needs tokens."`
	DatabaseURL string `placeholder:"URL" help:"Your own Postgres. Without it a built-in one runs in the data directory."`
	DataDir     string `placeholder:"DIR" help:"Where the built-in Postgres keeps its data (default ~/.local/state/planner; for root, /var/lib/planner)."`
	PostgresBin string `placeholder:"DIR" help:"The directory of postgres and initdb, where they are not in a usual place."`
	sourceFlags
	Tokens        []string      `placeholder:"NAME:ROLE:SECRET" help:"Callers, each with the role read, write or approve. Prefer the variable: a flag shows in ps."`
	CorsOrigins   []string      `placeholder:"ORIGIN" help:"The origins of the dashboards that may call the API from a browser."`
	HeavyRequests int           `placeholder:"N" help:"How many large requests run at once (default half the processors, and at least 2)."`
	LogLevel      slog.Level    `default:"info" help:"One of debug, info, warn and error."`
	WatchInterval time.Duration `default:"30s" help:"The time between passes over the stored groups; 0 turns the watcher off."`
}

// The watcher compares no views that are over an hour apart, so a pass must come well within that.
const minWatchInterval, maxWatchInterval = 100 * time.Millisecond, 30 * time.Minute

func (c *serveCommand) Run(ctx context.Context, t *terminal) error {
	if c.WatchInterval != 0 && (c.WatchInterval < minWatchInterval || c.WatchInterval > maxWatchInterval) {
		return fmt.Errorf("--watch-interval must be 0, or from %s to %s", minWatchInterval, maxWatchInterval)
	}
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
	if err := c.resolveDataDir(); err != nil {
		return err
	}
	return server.Run(ctx, listener, server.Options{
		DatabaseURL: c.DatabaseURL, BuiltIn: postgres.Options{DataDir: c.DataDir, BinDir: c.PostgresBin},
		Sources: config.Sources, WatchInterval: c.WatchInterval,
		API: api.Options{Tokens: tokens, Origins: c.CorsOrigins, HeavyRequests: c.HeavyRequests, Log: log},
		Ready: func() {
			log.Info("listening", "url", "http://"+listener.Addr().String(), "version", versionText(), "data_dir", c.DataDir)
		},
	})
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

// resolveDataDir gives the built-in Postgres, where it is to run, an absolute directory.
func (c *serveCommand) resolveDataDir() (err error) {
	if c.DatabaseURL != "" {
		return nil
	}
	if c.DataDir == "" {
		if c.DataDir, err = postgres.DefaultDataDir(); err != nil {
			return fmt.Errorf("choose a --data-dir: %w", err)
		}
	}
	c.DataDir, err = filepath.Abs(c.DataDir)
	return err
}
