// Package server puts the running service together: its database, the API, the pages and the watcher.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"planner/api"
	"planner/internal/postgres"
	"planner/internal/service"
	"planner/internal/web"
	"planner/storage"
)

// Options are the operator's choices.
type Options struct {
	// DatabaseURL names a Postgres. Without it, the built-in one runs as BuiltIn says.
	DatabaseURL string
	BuiltIn     postgres.Options
	Sources     service.Sources
	// API must have a Log. Its Pages are set here.
	API api.Options
	// WatchInterval is the time between the watcher's passes, or 0 for none.
	WatchInterval time.Duration
	// Ready, where set, is called once requests are being served.
	Ready func()
}

// shutdownGrace is how long requests in progress get to finish.
const shutdownGrace = 20 * time.Second

// Run serves on a listener until ctx ends or a part fails. It returns when every part has stopped.
func Run(ctx context.Context, listener net.Listener, o Options) (err error) {
	var builtIn *postgres.Server
	if o.DatabaseURL == "" {
		if builtIn, err = postgres.Start(ctx, o.BuiltIn); err != nil {
			return err
		}
		defer builtIn.Stop()
		o.DatabaseURL = builtIn.URL("postgres")
	}
	store, err := storage.Open(ctx, o.DatabaseURL)
	if err != nil {
		return err
	}
	defer store.Close()
	svc, err := service.New(store, o.Sources)
	if err != nil {
		return err
	}
	defer svc.Close()
	o.API.Pages = web.New(svc, o.API.Tokens, o.API.Log)
	handler, err := api.New(svc, o.API)
	if err != nil {
		return err
	}

	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return serveHTTP(ctx, listener, handler, o.API.Log) })
	if o.WatchInterval > 0 {
		tasks.Go(func() error {
			service.Watcher{Service: svc, Interval: o.WatchInterval, Log: o.API.Log}.Run(ctx)
			return nil
		})
	}
	if builtIn != nil {
		tasks.Go(func() error { return builtIn.Wait(ctx) })
	}
	if o.Ready != nil {
		o.Ready()
	}
	return tasks.Wait()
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
